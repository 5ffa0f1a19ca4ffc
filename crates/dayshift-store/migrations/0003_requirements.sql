CREATE TABLE requirements (
    workspace BIGINT NOT NULL REFERENCES workspaces,
    -- Never shown: it keys the links and the word index.
    number BIGINT NOT NULL,
    id TEXT NOT NULL,
    -- Derived: the id in upper case, and text that sorts FR-2 before FR-10.
    id_key {bytewise} NOT NULL,
    place {bytewise} NOT NULL,
    kind TEXT NOT NULL,
    version BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    deleted_at BIGINT,
    title TEXT NOT NULL,
    scope TEXT,
    -- A JSON list, each with its text, evidence and met.
    criteria TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (workspace, number)
);
CREATE UNIQUE INDEX requirements_by_id ON requirements (id_key, workspace);

-- Each link from both its ends. A removed one stays, so that an old document cannot revive it.
CREATE TABLE requirement_links (
    workspace BIGINT NOT NULL,
    requirement BIGINT NOT NULL,
    target BIGINT NOT NULL,
    linked BIGINT NOT NULL,
    PRIMARY KEY (workspace, requirement, target)
) {compact};

-- A digest of all that each requirement has said, which tells an old document from an edited one.
CREATE TABLE requirement_digests (
    workspace BIGINT NOT NULL,
    requirement BIGINT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (workspace, requirement, digest)
) {compact};

-- Derived: each id in `todos.requirements`, in upper case.
CREATE TABLE todo_requirements (
    workspace BIGINT NOT NULL,
    requirement {bytewise} NOT NULL,
    todo BIGINT NOT NULL,
    PRIMARY KEY (workspace, requirement, todo)
) {compact};
