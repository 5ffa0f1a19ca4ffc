-- A role is 0 for viewer, 1 for member and 2 for admin.

CREATE TABLE members (
    workspace BIGINT NOT NULL REFERENCES workspaces,
    -- An email address in lower case, a person's id, or their subject alone.
    member {bytewise} NOT NULL,
    role BIGINT NOT NULL,
    changed_by TEXT NOT NULL,
    changed_at BIGINT NOT NULL,
    PRIMARY KEY (workspace, member)
) {compact};
CREATE INDEX members_by_member ON members (member);

-- Revoking one deletes its row.
CREATE TABLE api_tokens (
    workspace BIGINT NOT NULL REFERENCES workspaces,
    number BIGINT NOT NULL,
    -- SHA-256 of the secret.
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role BIGINT NOT NULL,
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires BIGINT NOT NULL,
    last_used BIGINT,
    -- Each way in which `members` may name its maker. All are null if nobody was signed in.
    maker_id TEXT,
    maker_subject TEXT,
    maker_email TEXT,
    PRIMARY KEY (workspace, number)
);

CREATE TABLE sessions (
    -- SHA-256 of the secret.
    digest TEXT NOT NULL PRIMARY KEY,
    -- JSON: who signed in, and with what grants.
    caller TEXT NOT NULL,
    expires BIGINT NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires);

-- The answers to recent writes that came with a request key.
CREATE TABLE requests (
    -- Of the identity, the key, the operation and its arguments.
    digest {bytewise} NOT NULL PRIMARY KEY,
    created_at BIGINT NOT NULL,
    -- JSON, or null if it was too long to keep.
    answer TEXT,
    text TEXT,
    -- 1 if `answer` is encrypted, because it holds a secret.
    sealed BIGINT NOT NULL
);
CREATE INDEX requests_by_age ON requests (created_at);

-- The identity that took `lease`, or null if nobody was signed in.
ALTER TABLE todos ADD COLUMN lease_owner TEXT;
