-- One table for both kinds of idempotency key, each row with its own expiry.
CREATE TABLE idempotency_keys_new (
    -- For the argument idempotency_key. An Idempotency-Key header has 0 and '' here, and as its key
    -- a digest of the identity, the header, the operation and its arguments.
    workspace BIGINT NOT NULL,
    operation {bytewise} NOT NULL,
    key {bytewise} NOT NULL,
    -- Of the first call's arguments. For a header it is '', since the key covers them.
    digest TEXT NOT NULL,
    -- JSON from which the answer can be given again. Null if that was too long to keep.
    outcome TEXT,
    created_at BIGINT NOT NULL,
    -- Null for a key from before this migration, until it is next used.
    expires BIGINT,
    -- For a header: the answer's text form, and 1 if the outcome is encrypted.
    text TEXT,
    sealed BIGINT NOT NULL DEFAULT 0,
    CONSTRAINT idempotency_keys_key PRIMARY KEY (workspace, operation, key)
);

INSERT INTO idempotency_keys_new (workspace, operation, key, digest, outcome, created_at)
SELECT workspace, operation, key, digest, outcome, created_at FROM idempotency_keys;

INSERT INTO idempotency_keys_new
SELECT 0, '', digest, '', answer, created_at, created_at + 86400000, text, sealed FROM requests;

DROP TABLE idempotency_keys;
DROP TABLE requests;
ALTER TABLE idempotency_keys_new RENAME TO idempotency_keys;
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires);
