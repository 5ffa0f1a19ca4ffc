-- What `dayshift run` publishes, and how people steer it.

-- JSON: who paused the crew, when and why.
ALTER TABLE workspaces ADD COLUMN crew_pause TEXT;

-- JSON: the last check of its work.
ALTER TABLE todo_attempts ADD COLUMN last_check TEXT;
CREATE INDEX attempts_by_start ON todo_attempts (workspace, started_at, todo, number);

-- Each run's latest report.
CREATE TABLE crew_runs (
    workspace BIGINT NOT NULL,
    run TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    seen_at BIGINT NOT NULL,
    -- JSON.
    report TEXT NOT NULL,
    PRIMARY KEY (workspace, run)
);

-- The usage limits that a person has cleared, until they would have reset.
CREATE TABLE crew_cleared_limits (
    workspace BIGINT NOT NULL,
    limit_key TEXT NOT NULL,
    resets_at BIGINT NOT NULL,
    PRIMARY KEY (workspace, limit_key)
) {compact};

-- An attempt's log, diff or check output.
CREATE TABLE attempt_outputs (
    workspace BIGINT NOT NULL,
    todo BIGINT NOT NULL,
    attempt BIGINT NOT NULL,
    kind TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    complete BIGINT NOT NULL,
    written_at BIGINT NOT NULL,
    PRIMARY KEY (workspace, todo, attempt, kind)
) {compact};
CREATE INDEX outputs_by_age ON attempt_outputs (workspace, written_at);

-- Its text, in the pieces in which it came.
CREATE TABLE attempt_output_pieces (
    workspace BIGINT NOT NULL,
    todo BIGINT NOT NULL,
    attempt BIGINT NOT NULL,
    kind TEXT NOT NULL,
    -- The offset after its last byte.
    end_offset BIGINT NOT NULL,
    piece TEXT NOT NULL,
    PRIMARY KEY (workspace, todo, attempt, kind, end_offset)
);
