-- What the identity provider last granted each person.
CREATE TABLE people (
    -- The issuer and the subject.
    id TEXT NOT NULL PRIMARY KEY,
    -- JSON: their address and their grants.
    person TEXT NOT NULL,
    -- When the provider issued the token that said so.
    issued BIGINT NOT NULL
);

-- The identity of `actor`, or null if nobody was signed in.
ALTER TABLE events ADD COLUMN actor_id TEXT;
