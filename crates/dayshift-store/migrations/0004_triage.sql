-- Reports, the groups that they gather in, and the runs that turn a group into a TODO.
-- `grp` is a group's number. A severity is stored as a TODO's priority is.

CREATE TABLE triage_settings (
    workspace BIGINT NOT NULL PRIMARY KEY REFERENCES workspaces,
    -- JSON: the deadlines and the quiet period.
    settings TEXT NOT NULL
);

CREATE TABLE triage_groups (
    workspace BIGINT NOT NULL REFERENCES workspaces,
    number BIGINT NOT NULL,
    status TEXT NOT NULL,
    todo BIGINT,
    merged_into BIGINT,
    -- Derived from its members.
    reports BIGINT NOT NULL,
    severity BIGINT NOT NULL,
    last_report_at BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- Set only while it waits. `run_at` is null where groups do not run by themselves.
    waiting_since BIGINT,
    run_at BIGINT,
    -- Its latest run, and its latest decision that stands.
    run BIGINT,
    decision BIGINT,
    -- How many runs in a row ended with their process.
    crashes BIGINT NOT NULL,
    reason TEXT,
    title TEXT NOT NULL,
    PRIMARY KEY (workspace, number)
);
CREATE INDEX triage_groups_by_status ON triage_groups (status, workspace, number);
CREATE INDEX triage_groups_by_run_at ON triage_groups (workspace, run_at, number) WHERE run_at IS NOT NULL;
CREATE INDEX triage_groups_by_todo ON triage_groups (todo, workspace) WHERE todo IS NOT NULL;

-- A report as it was filed. It never changes.
CREATE TABLE triage_reports (
    workspace BIGINT NOT NULL REFERENCES workspaces,
    number BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    severity BIGINT NOT NULL,
    reporter TEXT NOT NULL,
    title TEXT NOT NULL,
    -- Why it joined an earlier report.
    reason TEXT,
    -- JSON: the earlier reports that it looked like.
    alike TEXT NOT NULL,
    component TEXT,
    fingerprint TEXT,
    -- The TODO during which it was found, as the reporter named it.
    todo TEXT,
    -- A JSON list.
    paths TEXT NOT NULL,
    error_signature TEXT,
    steps TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (workspace, number)
);

-- Where each report is now. These rows are short, so that moving or counting many is quick.
CREATE TABLE triage_members (
    workspace BIGINT NOT NULL,
    report BIGINT NOT NULL,
    grp BIGINT NOT NULL,
    -- The earlier report that it joined, and the decision that has moved it since.
    matched BIGINT,
    decision BIGINT,
    severity BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (workspace, report),
    FOREIGN KEY (workspace, report) REFERENCES triage_reports,
    FOREIGN KEY (workspace, grp) REFERENCES triage_groups
) {compact};
CREATE INDEX triage_members_by_group ON triage_members (grp, workspace, report, severity, created_at);

-- Digests of the evidence on which reports merge. They move with their report.
CREATE TABLE triage_keys (
    workspace BIGINT NOT NULL,
    report BIGINT NOT NULL,
    key TEXT NOT NULL,
    grp BIGINT NOT NULL,
    PRIMARY KEY (workspace, report, key)
) {compact};
CREATE INDEX triage_keys_by_key ON triage_keys (key, workspace, grp, report);

CREATE TABLE triage_decisions (
    workspace BIGINT NOT NULL REFERENCES workspaces,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    undone_at BIGINT,
    -- JSON: all that it changed, before and after.
    changes TEXT NOT NULL,
    PRIMARY KEY (workspace, number)
);

CREATE TABLE triage_runs (
    workspace BIGINT NOT NULL,
    number BIGINT NOT NULL,
    grp BIGINT NOT NULL,
    status TEXT NOT NULL,
    result TEXT,
    todo BIGINT,
    -- How many reports it was told of.
    reports BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    -- Set only while it runs. Its process keeps putting it off; if it passes, that process died.
    expires BIGINT,
    reason TEXT,
    output TEXT,
    input TEXT NOT NULL,
    PRIMARY KEY (workspace, number),
    FOREIGN KEY (workspace, grp) REFERENCES triage_groups
);
CREATE INDEX triage_runs_by_group ON triage_runs (grp, workspace, number);
CREATE INDEX triage_runs_by_expiry ON triage_runs (workspace, expires) WHERE expires IS NOT NULL;
