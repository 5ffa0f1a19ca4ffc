-- Instants are milliseconds since 1970. `db/schema.rs` explains the words in braces.

CREATE TABLE workspaces (
    id {serial},
    name TEXT NOT NULL,
    -- The name in lower case.
    name_key TEXT NOT NULL UNIQUE,
    timezone TEXT NOT NULL,
    -- JSON: the holiday calendar, working hours, weekend and days off.
    working_time TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- Taken under this row's lock, so that events are numbered in commit order with no gap.
    last_event BIGINT NOT NULL DEFAULT 0
);

-- The repositories that use each workspace.
CREATE TABLE workspace_folders (
    folder TEXT NOT NULL PRIMARY KEY,
    workspace BIGINT NOT NULL REFERENCES workspaces
) {compact};

-- The last id given out of each kind, and kept counts.
CREATE TABLE counters (
    workspace BIGINT NOT NULL,
    name TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (workspace, name)
) {compact};

CREATE TABLE events (
    workspace BIGINT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    type TEXT NOT NULL,
    -- The id and title of what it happened to.
    subject TEXT NOT NULL,
    title TEXT NOT NULL,
    actor TEXT NOT NULL,
    agent TEXT,
    -- A JSON object.
    details TEXT NOT NULL,
    PRIMARY KEY (workspace, number)
);
CREATE INDEX events_by_subject ON events (subject, workspace, number);

CREATE TABLE idempotency_keys (
    workspace BIGINT NOT NULL,
    operation TEXT NOT NULL,
    key TEXT NOT NULL,
    -- A digest of the first call's arguments, and JSON from which its answer can be given again.
    digest TEXT NOT NULL,
    outcome TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (workspace, operation, key)
) {compact};

CREATE TABLE todos (
    workspace BIGINT NOT NULL REFERENCES workspaces,
    number BIGINT NOT NULL,
    -- Derived: ready, blocked, claimed, done, cancelled or deleted, and the order within that.
    lane TEXT NOT NULL,
    place {bytewise} NOT NULL,
    -- Derived: how many unfinished TODOs it depends on.
    blockers BIGINT NOT NULL,
    status TEXT NOT NULL,
    -- 0 is critical and 3 is low.
    priority BIGINT NOT NULL,
    title TEXT NOT NULL,
    -- A JSON list, as spelt.
    labels TEXT NOT NULL,
    parent BIGINT,
    assignee TEXT,
    due BIGINT,
    -- 1 if `due` was given as a day, and so is that day's last second.
    due_all_day BIGINT NOT NULL,
    -- The `due` whose passing has yet to become an event.
    alarm BIGINT,
    -- The last claim. Its token outlives its expiry, until someone else claims.
    holder TEXT,
    lease TEXT,
    lease_expires BIGINT,
    version BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    created_by TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    finished_at BIGINT,
    deleted_at BIGINT,
    -- The TODO that completing this repeating one made.
    successor BIGINT,
    -- Where it went, in words, if it was deleted by a move.
    moved_to TEXT,
    -- Where an imported one came from, such as `jira:APP-12`.
    source TEXT,
    -- JSON: the rule, and the wall time and zone at which it starts.
    schedule TEXT,
    -- JSON lists.
    requirements TEXT NOT NULL,
    checklist TEXT NOT NULL,
    summary TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (workspace, number)
);
CREATE INDEX todos_by_place ON todos (lane, workspace, place, number);
CREATE INDEX todos_by_due ON todos (lane, workspace, due, place, number) WHERE due IS NOT NULL;
CREATE INDEX todos_by_parent ON todos (parent, workspace, number) WHERE parent IS NOT NULL;
CREATE INDEX todos_by_assignee ON todos (assignee, workspace) WHERE assignee IS NOT NULL;
CREATE INDEX todos_by_alarm ON todos (workspace, alarm) WHERE alarm IS NOT NULL;
CREATE INDEX todos_by_expiry ON todos (workspace, lease_expires) WHERE lease_expires IS NOT NULL;
CREATE UNIQUE INDEX todos_by_source ON todos (source, workspace) WHERE source IS NOT NULL;

-- Derived: each label in lower case, with its TODO's lane and place.
CREATE TABLE todo_labels (
    workspace BIGINT NOT NULL,
    number BIGINT NOT NULL,
    label TEXT NOT NULL,
    lane TEXT NOT NULL,
    place {bytewise} NOT NULL,
    PRIMARY KEY (workspace, number, label)
) {compact};
CREATE INDEX todo_labels_by_place ON todo_labels (label, lane, workspace, place, number);

-- Only the kind `depends_on` blocks.
CREATE TABLE todo_links (
    workspace BIGINT NOT NULL,
    todo BIGINT NOT NULL,
    kind TEXT NOT NULL,
    target BIGINT NOT NULL,
    PRIMARY KEY (workspace, todo, kind, target),
    FOREIGN KEY (workspace, todo) REFERENCES todos,
    FOREIGN KEY (workspace, target) REFERENCES todos
) {compact};
CREATE INDEX todo_links_by_target ON todo_links (target, workspace, kind, todo);

CREATE TABLE todo_comments (
    workspace BIGINT NOT NULL,
    todo BIGINT NOT NULL,
    -- From 1, within the TODO.
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (workspace, todo, number),
    FOREIGN KEY (workspace, todo) REFERENCES todos
);

-- Derived: the words of everything searchable.
{search};
