-- What a TODO may wait for, and its attempts. The program then derives lanes and places anew,
-- and adds comments to the word index.

-- 1 if all completed work waits for a person's approval.
ALTER TABLE workspaces ADD COLUMN review BIGINT NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN deleted_at BIGINT;

ALTER TABLE todos ADD COLUMN not_before BIGINT;
-- The `not_before` that is yet to come.
ALTER TABLE todos ADD COLUMN wakes BIGINT;
-- 1 if `not_before` follows from its repetition, and nobody gave it.
ALTER TABLE todos ADD COLUMN start_is_implied BIGINT NOT NULL DEFAULT 0;
-- A JSON list.
ALTER TABLE todos ADD COLUMN paths TEXT NOT NULL DEFAULT '[]';
-- JSON: what a person has yet to answer.
ALTER TABLE todos ADD COLUMN question TEXT;
ALTER TABLE todos ADD COLUMN in_review BIGINT NOT NULL DEFAULT 0;
-- 1 if the work that was handed in has yet to land.
ALTER TABLE todos ADD COLUMN unlanded BIGINT NOT NULL DEFAULT 0;
-- Why it is parked.
ALTER TABLE todos ADD COLUMN parked TEXT;
-- The last claim's connection, and the length that it asked for.
ALTER TABLE todos ADD COLUMN lease_connection TEXT;
ALTER TABLE todos ADD COLUMN lease_seconds BIGINT;
-- The number of its last attempt; how many have failed since it was resumed; when the last one did.
ALTER TABLE todos ADD COLUMN attempts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE todos ADD COLUMN failures BIGINT NOT NULL DEFAULT 0;
ALTER TABLE todos ADD COLUMN failed_at BIGINT;

-- Derived from other TODOs. `Derived`, in the work crate, explains each.
ALTER TABLE todos ADD COLUMN looping_blockers BIGINT NOT NULL DEFAULT 0;
ALTER TABLE todos ADD COLUMN subtasks BIGINT NOT NULL DEFAULT 0;
ALTER TABLE todos ADD COLUMN open_subtasks BIGINT NOT NULL DEFAULT 0;
ALTER TABLE todos ADD COLUMN held_by_parent BIGINT NOT NULL DEFAULT 0;
ALTER TABLE todos ADD COLUMN follows_parent BIGINT NOT NULL DEFAULT 0;
ALTER TABLE todos ADD COLUMN inherited_urgency BIGINT;
ALTER TABLE todos ADD COLUMN subtasks_urgency BIGINT;
ALTER TABLE todos ADD COLUMN aside {bytewise};

CREATE INDEX todos_by_start ON todos (workspace, wakes) WHERE wakes IS NOT NULL;
CREATE INDEX todos_by_aside ON todos (workspace, aside, place) WHERE aside IS NOT NULL;
CREATE INDEX todos_by_holder ON todos (holder, workspace, lane, place, number) WHERE holder IS NOT NULL;
CREATE INDEX todos_with_subtasks ON todos (workspace, place, number)
    WHERE subtasks > 0 AND finished_at IS NULL AND deleted_at IS NULL;
CREATE INDEX todos_holding_subtasks ON todos (workspace, place, number)
    WHERE lane = 'cancelled' AND open_subtasks > 0;
CREATE INDEX todos_not_awaited ON todos (parent, workspace, lane)
    WHERE parent IS NOT NULL AND (lane IN ('cancelled', 'deleted') OR follows_parent = 1);

-- Derived: 1 if the TODO's subtasks do not wait for this dependency, since it waits for them.
ALTER TABLE todo_links ADD COLUMN loops BIGINT NOT NULL DEFAULT 0;

-- Null for a plain comment.
ALTER TABLE todo_comments ADD COLUMN kind TEXT;

CREATE TABLE todo_attempts (
    workspace BIGINT NOT NULL,
    todo BIGINT NOT NULL,
    -- From 1, within the TODO.
    number BIGINT NOT NULL,
    agent TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    outcome TEXT,
    failed BIGINT NOT NULL DEFAULT 0,
    branch TEXT,
    -- Whether the claim named that branch, so that it is not only what was checked out.
    branch_given BIGINT NOT NULL DEFAULT 0,
    commit_id TEXT,
    base TEXT,
    tokens BIGINT,
    -- In US dollars.
    cost DOUBLE PRECISION,
    note TEXT,
    PRIMARY KEY (workspace, todo, number),
    FOREIGN KEY (workspace, todo) REFERENCES todos
);

-- How far each destination of notifications has been told of each workspace's events.
CREATE TABLE notifications (
    -- A digest of the destination.
    subscription TEXT NOT NULL,
    -- The row for 0 says that the subscription has started, and its `not_before` says when.
    workspace BIGINT NOT NULL,
    last_event BIGINT NOT NULL,
    -- Nothing is sent before this: a message is on its way, was just sent, or failed.
    not_before BIGINT,
    -- How many tries have failed in a row, and why the last one did.
    failures BIGINT NOT NULL DEFAULT 0,
    error TEXT,
    sent_at BIGINT,
    PRIMARY KEY (subscription, workspace)
) {compact};
CREATE INDEX events_for_people ON events (workspace, number)
    WHERE type IN ('todo.asked', 'todo.submitted', 'todo.parked');
