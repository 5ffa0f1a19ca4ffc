-- The workspaces that a long write is changing in slices, or was when its process ended.
-- Only SQLite has rows here. `sqlite/long/mod.rs` explains them.

CREATE TABLE long_writes (
    workspace BIGINT NOT NULL PRIMARY KEY,
    -- The write's first workspace, which names its lock and its tables.
    id BIGINT NOT NULL,
    -- The last numbers from before the write. Null if the write made the workspace.
    last_todo BIGINT,
    last_event BIGINT,
    -- 1 once it stands, and only the word index has yet to follow.
    committed BIGINT NOT NULL DEFAULT 0
) {compact};
