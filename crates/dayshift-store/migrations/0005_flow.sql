-- Derived: how many TODOs were made and finished in each quarter of an hour since 1970. Every
-- zone's days are made of whole quarters, so a chart by day need not count TODOs.
CREATE TABLE todo_flow (
    workspace BIGINT NOT NULL,
    quarter BIGINT NOT NULL,
    opened BIGINT NOT NULL,
    finished BIGINT NOT NULL,
    PRIMARY KEY (workspace, quarter)
) {compact};

INSERT INTO todo_flow (workspace, quarter, opened, finished)
SELECT workspace, quarter, SUM(opened), SUM(finished) FROM (
    SELECT workspace, created_at / 900000 AS quarter, 1 AS opened, 0 AS finished
    FROM todos WHERE deleted_at IS NULL
    UNION ALL
    SELECT workspace, finished_at / 900000, 0, 1
    FROM todos WHERE deleted_at IS NULL AND finished_at IS NOT NULL
) AS moments GROUP BY workspace, quarter;
