-- Indexes for the sorts and filters that read every match. The program then counts TODOs anew.

DELETE FROM counters WHERE name LIKE 'todos %';

-- None of these has the lane, so that a claim rewrites only the last. Their condition always
-- holds. It keeps PostgreSQL from taking one for the primary key while the table is small.
CREATE INDEX todos_by_priority ON todos (workspace, priority, number) WHERE priority >= 0;
CREATE INDEX todos_by_creation ON todos (workspace, created_at, number) WHERE priority >= 0;
CREATE INDEX todos_by_update ON todos (workspace, updated_at, number) WHERE priority >= 0;

-- Those whose place may be among a higher priority's.
CREATE INDEX todos_raised ON todos (lane, workspace, priority, place, number)
    WHERE inherited_urgency IS NOT NULL;

-- Each now holds all that a list of an agent's TODOs asks.
DROP INDEX todos_by_assignee;
CREATE INDEX todos_by_assignee ON todos (assignee, workspace, lane, place, number, holder, in_review)
    WHERE assignee IS NOT NULL;
DROP INDEX todos_by_holder;
CREATE INDEX todos_by_holder ON todos (holder, workspace, lane, place, number, in_review)
    WHERE holder IS NOT NULL;

CREATE INDEX requirements_by_place ON requirements (workspace, place, number, kind, deleted_at)
    WHERE place <> '';
