-- What tells one repository from another, for each that has written to a workspace. A row stays
-- when its folder is reused, so that the repository is still known wherever it has gone.
CREATE TABLE repositories (
    -- Its folder, or the address by which a client of a server named it.
    folder TEXT NOT NULL,
    -- The file system's own id for its git folder, which a move keeps. Empty if there is none.
    file_id TEXT NOT NULL,
    workspace BIGINT NOT NULL REFERENCES workspaces,
    -- The address of its origin, in lower case.
    origin TEXT,
    -- Known only for one that had no origin.
    first_commit TEXT,
    PRIMARY KEY (folder, file_id)
) {compact};
CREATE INDEX repositories_by_file_id ON repositories (file_id);
CREATE INDEX repositories_by_origin ON repositories (origin);
CREATE INDEX repositories_by_first_commit ON repositories (first_commit);
