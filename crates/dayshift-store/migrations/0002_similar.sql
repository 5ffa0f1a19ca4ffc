-- The index that suggests duplicates. All of it is derived from the reports.

CREATE TABLE similar_reports (
    workspace BIGINT NOT NULL,
    report BIGINT NOT NULL,
    -- Every term of the report, with its weight.
    weights TEXT NOT NULL,
    PRIMARY KEY (workspace, report)
);

CREATE TABLE similar_postings (
    workspace BIGINT NOT NULL,
    term BIGINT NOT NULL,
    report BIGINT NOT NULL,
    weight BIGINT NOT NULL,
    -- The sum of the report's weights.
    length BIGINT NOT NULL,
    PRIMARY KEY (workspace, term, report)
) {compact};

-- How many reports have each term. Term -1 counts the reports, and term -2 adds up their lengths.
CREATE TABLE similar_terms (
    workspace BIGINT NOT NULL,
    term BIGINT NOT NULL,
    reports BIGINT NOT NULL,
    PRIMARY KEY (workspace, term)
) {compact};

-- What the optional embedding model made of each report.
CREATE TABLE similar_vectors (
    workspace BIGINT NOT NULL,
    -- A digest of the model's files.
    model TEXT NOT NULL,
    report BIGINT NOT NULL,
    vector TEXT NOT NULL,
    PRIMARY KEY (workspace, model, report)
);
