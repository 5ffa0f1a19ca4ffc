CREATE TABLE api_tokens (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    digest text NOT NULL,
    name text NOT NULL,
    role bigint NOT NULL,
    created_by text NOT NULL,
    created_at bigint NOT NULL,
    expires bigint NOT NULL,
    last_used bigint,
    maker_id text,
    maker_subject text,
    maker_email text
);

CREATE TABLE counters (
    workspace bigint NOT NULL,
    name text NOT NULL,
    value bigint NOT NULL
);

CREATE TABLE dayshift_schema (
    version bigint NOT NULL
);

ALTER TABLE ONLY dayshift_schema REPLICA IDENTITY FULL;

CREATE TABLE events (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    at bigint NOT NULL,
    type text NOT NULL,
    subject text NOT NULL,
    title text NOT NULL,
    actor text NOT NULL,
    agent text,
    details text NOT NULL,
    actor_id text
);

CREATE TABLE idempotency_keys (
    workspace bigint NOT NULL,
    operation text NOT NULL,
    key text NOT NULL,
    digest text NOT NULL,
    outcome text NOT NULL,
    created_at bigint NOT NULL
);

CREATE TABLE members (
    workspace bigint NOT NULL,
    member text NOT NULL COLLATE pg_catalog."C",
    role bigint NOT NULL,
    changed_by text NOT NULL,
    changed_at bigint NOT NULL,
    holder text
);

CREATE TABLE people (
    id text NOT NULL,
    person text NOT NULL,
    issued bigint NOT NULL
);

CREATE TABLE repositories (
    folder text NOT NULL,
    file_id text NOT NULL,
    workspace bigint NOT NULL,
    origin text,
    first_commit text
);

CREATE TABLE requests (
    digest text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    answer text,
    text text,
    sealed bigint NOT NULL
);

CREATE TABLE requirement_digests (
    workspace bigint NOT NULL,
    requirement bigint NOT NULL,
    digest text NOT NULL
);

CREATE TABLE requirement_links (
    workspace bigint NOT NULL,
    requirement bigint NOT NULL,
    target bigint NOT NULL,
    linked bigint NOT NULL
);

CREATE TABLE requirements (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    id text NOT NULL,
    id_key text NOT NULL COLLATE pg_catalog."C",
    place text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    version bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    deleted_at bigint,
    title text NOT NULL,
    scope text,
    criteria text NOT NULL,
    body text NOT NULL
);

CREATE TABLE search (
    rowid bigint NOT NULL,
    words tsvector NOT NULL
);

CREATE TABLE sessions (
    digest text NOT NULL,
    caller text NOT NULL,
    expires bigint NOT NULL
);

CREATE TABLE similar_postings (
    workspace bigint NOT NULL,
    term bigint NOT NULL,
    report bigint NOT NULL,
    weight bigint NOT NULL,
    length bigint NOT NULL
);

CREATE TABLE similar_reports (
    workspace bigint NOT NULL,
    report bigint NOT NULL,
    weights text NOT NULL
);

CREATE TABLE similar_terms (
    workspace bigint NOT NULL,
    term bigint NOT NULL,
    reports bigint NOT NULL
);

CREATE TABLE similar_vectors (
    workspace bigint NOT NULL,
    model text NOT NULL,
    report bigint NOT NULL,
    vector text NOT NULL
);

CREATE TABLE todo_comments (
    workspace bigint NOT NULL,
    todo bigint NOT NULL,
    number bigint NOT NULL,
    at bigint NOT NULL,
    author text NOT NULL,
    text text NOT NULL
);

CREATE TABLE todo_flow (
    workspace bigint NOT NULL,
    quarter bigint NOT NULL,
    opened bigint NOT NULL,
    finished bigint NOT NULL
);

CREATE TABLE todo_labels (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    label text NOT NULL,
    lane text NOT NULL,
    place text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE todo_links (
    workspace bigint NOT NULL,
    todo bigint NOT NULL,
    kind text NOT NULL,
    target bigint NOT NULL
);

CREATE TABLE todo_requirements (
    workspace bigint NOT NULL,
    requirement text NOT NULL COLLATE pg_catalog."C",
    todo bigint NOT NULL
);

CREATE TABLE todos (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    lane text NOT NULL,
    place text NOT NULL COLLATE pg_catalog."C",
    blockers bigint NOT NULL,
    status text NOT NULL,
    priority bigint NOT NULL,
    title text NOT NULL,
    labels text NOT NULL,
    parent bigint,
    assignee text,
    due bigint,
    due_all_day bigint NOT NULL,
    alarm bigint,
    holder text,
    lease text,
    lease_expires bigint,
    version bigint NOT NULL,
    created_at bigint NOT NULL,
    created_by text NOT NULL,
    updated_at bigint NOT NULL,
    finished_at bigint,
    deleted_at bigint,
    successor bigint,
    moved_to text,
    source text,
    schedule text,
    requirements text NOT NULL,
    checklist text NOT NULL,
    summary text,
    body text NOT NULL,
    lease_owner text
);

CREATE TABLE triage_decisions (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL,
    undone_at bigint,
    changes text NOT NULL
);

CREATE TABLE triage_groups (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    status text NOT NULL,
    todo bigint,
    merged_into bigint,
    reports bigint NOT NULL,
    severity bigint NOT NULL,
    last_report_at bigint NOT NULL,
    created_at bigint NOT NULL,
    waiting_since bigint,
    run_at bigint,
    run bigint,
    decision bigint,
    crashes bigint NOT NULL,
    reason text,
    title text NOT NULL
);

CREATE TABLE triage_keys (
    workspace bigint NOT NULL,
    report bigint NOT NULL,
    key text NOT NULL,
    grp bigint NOT NULL
);

CREATE TABLE triage_members (
    workspace bigint NOT NULL,
    report bigint NOT NULL,
    grp bigint NOT NULL,
    matched bigint,
    decision bigint,
    severity bigint NOT NULL,
    created_at bigint NOT NULL
);

CREATE TABLE triage_reports (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    created_at bigint NOT NULL,
    severity bigint NOT NULL,
    reporter text NOT NULL,
    title text NOT NULL,
    reason text,
    alike text NOT NULL,
    component text,
    fingerprint text,
    todo text,
    paths text NOT NULL,
    error_signature text,
    steps text,
    body text NOT NULL
);

CREATE TABLE triage_runs (
    workspace bigint NOT NULL,
    number bigint NOT NULL,
    grp bigint NOT NULL,
    status text NOT NULL,
    result text,
    todo bigint,
    reports bigint NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint,
    expires bigint,
    reason text,
    output text,
    input text NOT NULL
);

CREATE TABLE triage_settings (
    workspace bigint NOT NULL,
    settings text NOT NULL
);

CREATE TABLE workspace_folders (
    folder text NOT NULL,
    workspace bigint NOT NULL
);

CREATE TABLE workspaces (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL,
    timezone text NOT NULL,
    working_time text NOT NULL,
    created_at bigint NOT NULL,
    last_event bigint DEFAULT 0 NOT NULL
);

ALTER TABLE workspaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME workspaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

INSERT INTO api_tokens VALUES (1, 1, 'a7e0a47d361ff72bb0bc6bd8f03e31e91311330574223d54f190b7290f50eff3', 'nightly', 1, 'local', 1798772244208, 1801436399000, NULL, NULL, NULL, NULL);

INSERT INTO counters VALUES (1, 'last requirement', 2);
INSERT INTO counters VALUES (1, 'bytes of requirements', 128);
INSERT INTO counters VALUES (1, 'requirements', 2);
INSERT INTO counters VALUES (1, 'links between requirements', 1);
INSERT INTO counters VALUES (1, 'todos ready labelled auth', 1);
INSERT INTO counters VALUES (1, 'todos ready labelled büro', 1);
INSERT INTO counters VALUES (1, 'todos blocked', 1);
INSERT INTO counters VALUES (1, 'todos done', 1);
INSERT INTO counters VALUES (1, 'todos claimed', 1);
INSERT INTO counters VALUES (2, 'last todo', 1);
INSERT INTO counters VALUES (1, 'todos deleted', 2);
INSERT INTO counters VALUES (2, 'todos ready', 1);
INSERT INTO counters VALUES (3, 'last todo', 1);
INSERT INTO counters VALUES (3, 'todos ready', 1);
INSERT INTO counters VALUES (4, 'last todo', 1);
INSERT INTO counters VALUES (4, 'todos ready', 1);
INSERT INTO counters VALUES (1, 'last group', 3);
INSERT INTO counters VALUES (1, 'triage reports', 3);
INSERT INTO counters VALUES (1, 'triage groups', 2);
INSERT INTO counters VALUES (1, 'triage groups merged', 1);
INSERT INTO counters VALUES (1, 'last run', 1);
INSERT INTO counters VALUES (1, 'last todo', 8);
INSERT INTO counters VALUES (1, 'todos ready', 3);
INSERT INTO counters VALUES (1, 'todos ready labelled from-triage', 1);
INSERT INTO counters VALUES (1, 'triage groups triaged', 1);
INSERT INTO counters VALUES (1, 'triage reports triaged', 2);
INSERT INTO counters VALUES (1, 'triage runs', 1);
INSERT INTO counters VALUES (1, 'last report', 3);
INSERT INTO counters VALUES (1, 'last decision', 2);
INSERT INTO counters VALUES (1, 'triage groups dismissed', 1);
INSERT INTO counters VALUES (1, 'triage groups waiting', 0);
INSERT INTO counters VALUES (1, 'triage reports dismissed', 1);
INSERT INTO counters VALUES (1, 'triage reports waiting', 0);
INSERT INTO counters VALUES (1, 'last token', 1);

INSERT INTO dayshift_schema VALUES (10);

INSERT INTO events VALUES (1, 1, 1798772240807, 'workspace.updated', 'workspace', 'shop', 'local', NULL, '{"timezone":{"from":"UTC","to":"Europe/Berlin"},"holiday_calendar":{"from":null,"to":"DE-BY"}}', NULL);
INSERT INTO events VALUES (1, 2, 1798772240948, 'requirement.created', 'FR-1', 'Sign in', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 3, 1798772241081, 'requirement.created', 'TEST-1', 'Sign in twice', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 4, 1798772241081, 'requirement.linked', 'TEST-1', 'Sign in twice', 'local', NULL, '{"links":["FR-1"]}', NULL);
INSERT INTO events VALUES (1, 5, 1798772241372, 'todo.created', 'T-1', 'Fix the login ✓', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 6, 1798772241509, 'todo.created', 'T-2', 'Test the login', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 7, 1798772241669, 'todo.created', 'T-3', 'Ask 東京', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 8, 1798772241808, 'todo.created', 'T-4', 'Water the plants', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 9, 1798772241978, 'todo.updated', 'T-1', 'Fix the login ✓', 'local', NULL, '{"priority":{"from":"medium","to":"high"}}', NULL);
INSERT INTO events VALUES (1, 10, 1798772241978, 'todo.commented', 'T-1', 'Fix the login ✓', 'local', NULL, '{"comment":"Users are locked out"}', NULL);
INSERT INTO events VALUES (1, 11, 1798772242107, 'todo.claimed', 'T-4', 'Water the plants', 'local', 'gardener', '{"until":"2027-01-01T04:27:22.107+01:00"}', NULL);
INSERT INTO events VALUES (1, 12, 1798772242208, 'todo.completed', 'T-4', 'Water the plants', 'local', 'gardener', '{}', NULL);
INSERT INTO events VALUES (1, 13, 1798772242208, 'todo.created', 'T-5', 'Water the plants', 'local', NULL, '{"repeats":"T-4"}', NULL);
INSERT INTO events VALUES (1, 14, 1798772242304, 'todo.claimed', 'T-3', 'Ask 東京', 'local', 'asker', '{"until":"2027-01-08T03:57:22.304+01:00"}', NULL);
INSERT INTO events VALUES (1, 15, 1798772242442, 'todo.created', 'T-6', 'Mistake', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 16, 1798772242581, 'todo.deleted', 'T-6', 'Mistake', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 17, 1798772242708, 'todo.created', 'T-7', 'Post', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 18, 1798772242853, 'todo.moved', 'T-7', 'Post', 'local', NULL, '{"to":"T-1 in blog"}', NULL);
INSERT INTO events VALUES (2, 1, 1798772242853, 'todo.moved', 'T-1', 'Post', 'local', NULL, '{"from":"T-7 in shop"}', NULL);
INSERT INTO events VALUES (3, 1, 1798772243012, 'todo.created', 'T-1', 'Tidy', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (4, 1, 1798772243120, 'todo.created', 'T-1', 'Ship', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 19, 1798772243219, 'triage.configured', 'workspace', 'shop', 'local', NULL, '{"critical":{"from":"4 business hours","to":"2 business hours"},"automatic":{"from":true,"to":false}}', NULL);
INSERT INTO events VALUES (1, 20, 1798772243327, 'triage.reported', 'R-1', 'Checkout crashes', 'local', NULL, '{"group":"G-1","merged":false}', NULL);
INSERT INTO events VALUES (1, 21, 1798772243477, 'triage.reported', 'R-2', 'Blank checkout', 'local', NULL, '{"group":"G-2","merged":false}', NULL);
INSERT INTO events VALUES (1, 22, 1798772243604, 'triage.reported', 'R-3', 'Wrong year', 'local', NULL, '{"group":"G-3","merged":false}', NULL);
INSERT INTO events VALUES (1, 23, 1798772243702, 'triage.grouped', 'G-1', 'Checkout crashes', 'local', NULL, '{"decision":"D-1","moved":1,"from":["G-2"]}', NULL);
INSERT INTO events VALUES (1, 24, 1798772243848, 'triage.run_started', 'RUN-1', 'Checkout crashes', 'local', NULL, '{"group":"G-1"}', NULL);
INSERT INTO events VALUES (1, 25, 1798772243848, 'todo.created', 'T-8', 'Checkout crashes', 'local', NULL, '{}', NULL);
INSERT INTO events VALUES (1, 26, 1798772243848, 'triage.run_ended', 'RUN-1', 'Checkout crashes', 'local', NULL, '{"group":"G-1","status":"finished","result":"todo","todo":"T-8"}', NULL);
INSERT INTO events VALUES (1, 27, 1798772243997, 'triage.dismissed', 'G-3', 'Wrong year', 'local', NULL, '{"decision":"D-2","reason":"Known"}', NULL);
INSERT INTO events VALUES (1, 28, 1798772244121, 'member.set', 'member', 'reader@example.com', 'local', NULL, '{"role":"viewer"}', NULL);
INSERT INTO events VALUES (1, 29, 1798772244208, 'token.created', 'K-1', 'nightly', 'local', NULL, '{"role":"member","expires":"2027-01-31T23:59:59+01:00"}', NULL);

INSERT INTO idempotency_keys VALUES (1, 'todo_create', 'one', '4cb56b3f60b4da2bc8a862697f2173aa', '"T-2"', 1798772241509);

INSERT INTO members VALUES (1, 'reader@example.com', 0, 'local', 1798772244121, NULL);

INSERT INTO repositories VALUES ('repo://git.example/acme/site', '', 4, 'repo://git.example/acme/site', NULL);

INSERT INTO requirement_digests VALUES (1, 1, '6850c81b13f7');
INSERT INTO requirement_digests VALUES (1, 2, 'd46d263f6c4a');

INSERT INTO requirement_links VALUES (1, 1, 2, 1);
INSERT INTO requirement_links VALUES (1, 2, 1, 1);

INSERT INTO requirements VALUES (1, 1, 'FR-1', 'FR-1', 'FR-011 FR-1', 'functional', 1, 1798772240948, 1798772240948, NULL, 'Sign in', NULL, '[{"text":"It works","evidence":null,"met":false}]', '');
INSERT INTO requirements VALUES (1, 2, 'TEST-1', 'TEST-1', 'TEST-011 TEST-1', 'testing', 1, 1798772241081, 1798772241081, NULL, 'Sign in twice', NULL, '[]', '');

INSERT INTO search VALUES (343597383681, '''1'' ''fr'' ''in'' ''it'' ''sign'' ''works''');
INSERT INTO search VALUES (343597383682, '''1'' ''in'' ''sign'' ''test'' ''twice''');
INSERT INTO search VALUES (287762808833, '''auth'' ''buro'' ''fix'' ''login'' ''the''');
INSERT INTO search VALUES (287762808834, '''draft'' ''login'' ''test'' ''the''');
INSERT INTO search VALUES (287762808835, '''ask'' ''bold'' ''it'' ''n'' ''s'' ''京'' ''東''');
INSERT INTO search VALUES (287762808837, '''plants'' ''the'' ''water''');
INSERT INTO search VALUES (283467841540, '''plants'' ''the'' ''water''');
INSERT INTO search VALUES (274877906950, '''mistake''');
INSERT INTO search VALUES (562640715777, '''post''');
INSERT INTO search VALUES (274877906951, '''post''');
INSERT INTO search VALUES (837518622721, '''tidy''');
INSERT INTO search VALUES (1112396529665, '''ship''');
INSERT INTO search VALUES (287762808840, '''1'' ''2'' ''4'' ''8'' ''basket'' ''blank'' ''by'' ''call'' ''checkout'' ''crashes'' ''currency'' ''dayshift'' ''file'' ''from'' ''g'' ''get'' ''group'' ''in'' ''index'' ''indexerror'' ''last'' ''latest'' ''line'' ''list'' ''medium'' ''money'' ''most'' ''of'' ''out'' ''py'' ''r'' ''range'' ''recent'' ''reports'' ''severity'' ''shows'' ''tester'' ''the'' ''total'' ''traceback'' ''triage'' ''views''');

INSERT INTO similar_postings VALUES (1, 266384161, 1, 3, 36);
INSERT INTO similar_postings VALUES (1, 323930116, 1, 2, 36);
INSERT INTO similar_postings VALUES (1, 576180140, 1, 3, 36);
INSERT INTO similar_postings VALUES (1, 694292313, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 694296331, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 694303919, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 944526566, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 956207704, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 1392419334, 1, 3, 36);
INSERT INTO similar_postings VALUES (1, 2046071168, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 2154927728, 1, 4, 36);
INSERT INTO similar_postings VALUES (1, 2322451695, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 2483983732, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 2617130908, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 2705781970, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 3159898108, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 3181395813, 1, 3, 36);
INSERT INTO similar_postings VALUES (1, 3471200336, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 3590527980, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 3597394387, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 3707620478, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 3936428012, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 4177958214, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 4239339405, 1, 1, 36);
INSERT INTO similar_postings VALUES (1, 2154927728, 2, 3, 6);
INSERT INTO similar_postings VALUES (1, 4152051562, 2, 3, 6);
INSERT INTO similar_postings VALUES (1, 187055509, 3, 3, 6);
INSERT INTO similar_postings VALUES (1, 1633490086, 3, 3, 6);

INSERT INTO similar_reports VALUES (1, 1, '0fe0b32103134ec804022257cfac0329620f590129621f0b0129623caf01384c54e60138fe92580152fea2060379f491800180719670048a6dccef01940e9574019bfe3f9c01a146f4d201bc5837fc01bda03f6503cee6505001d6031bec01d66be1d301dcfdcc7e01eaa11fec01f906954601fcaf2f8d01');
INSERT INTO similar_reports VALUES (1, 2, '8071967003f77b476a03');
INSERT INTO similar_reports VALUES (1, 3, '0b263d9503615d14a603');

INSERT INTO similar_terms VALUES (1, 266384161, 1);
INSERT INTO similar_terms VALUES (1, 323930116, 1);
INSERT INTO similar_terms VALUES (1, 576180140, 1);
INSERT INTO similar_terms VALUES (1, 694292313, 1);
INSERT INTO similar_terms VALUES (1, 694296331, 1);
INSERT INTO similar_terms VALUES (1, 694303919, 1);
INSERT INTO similar_terms VALUES (1, 944526566, 1);
INSERT INTO similar_terms VALUES (1, 956207704, 1);
INSERT INTO similar_terms VALUES (1, 1392419334, 1);
INSERT INTO similar_terms VALUES (1, 2046071168, 1);
INSERT INTO similar_terms VALUES (1, 2322451695, 1);
INSERT INTO similar_terms VALUES (1, 2483983732, 1);
INSERT INTO similar_terms VALUES (1, 2617130908, 1);
INSERT INTO similar_terms VALUES (1, 2705781970, 1);
INSERT INTO similar_terms VALUES (1, 3159898108, 1);
INSERT INTO similar_terms VALUES (1, 3181395813, 1);
INSERT INTO similar_terms VALUES (1, 3471200336, 1);
INSERT INTO similar_terms VALUES (1, 3590527980, 1);
INSERT INTO similar_terms VALUES (1, 3597394387, 1);
INSERT INTO similar_terms VALUES (1, 3707620478, 1);
INSERT INTO similar_terms VALUES (1, 3936428012, 1);
INSERT INTO similar_terms VALUES (1, 4177958214, 1);
INSERT INTO similar_terms VALUES (1, 4239339405, 1);
INSERT INTO similar_terms VALUES (1, 2154927728, 2);
INSERT INTO similar_terms VALUES (1, 4152051562, 1);
INSERT INTO similar_terms VALUES (1, -2, 48);
INSERT INTO similar_terms VALUES (1, -1, 3);
INSERT INTO similar_terms VALUES (1, 187055509, 1);
INSERT INTO similar_terms VALUES (1, 1633490086, 1);

INSERT INTO todo_comments VALUES (1, 1, 1, 1798772241978, 'local', 'Users are locked out');

INSERT INTO todo_flow VALUES (2, 1998635, 1, 0);
INSERT INTO todo_flow VALUES (3, 1998635, 1, 0);
INSERT INTO todo_flow VALUES (4, 1998635, 1, 0);
INSERT INTO todo_flow VALUES (1, 1998635, 6, 1);

INSERT INTO todo_labels VALUES (1, 1, 'auth', 'ready', '140372ea520598401a2cf2e33dc00000001');
INSERT INTO todo_labels VALUES (1, 1, 'büro', 'ready', '140372ea520598401a2cf2e33dc00000001');
INSERT INTO todo_labels VALUES (1, 8, 'from-triage', 'ready', '2401a306fad598401a2cf2e3d8800000008');

INSERT INTO todo_links VALUES (1, 2, 'depends_on', 1);
INSERT INTO todo_links VALUES (1, 3, 'related', 2);

INSERT INTO todo_requirements VALUES (1, 'FR-1', 1);

INSERT INTO todos VALUES (1, 2, 'blocked', '2fffffffffffff401a2cf2e346500000002', 1, 'open', 2, 'Test the login', '[]', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 1, 1798772241509, 'local', 1798772241509, NULL, NULL, NULL, NULL, NULL, NULL, '[]', '[{"text":"Draft","done":false}]', NULL, '', NULL);
INSERT INTO todos VALUES (1, 1, 'ready', '140372ea520598401a2cf2e33dc00000001', 0, 'open', 1, 'Fix the login ✓', '["auth","Büro"]', NULL, NULL, 3792092399000, 1, 3792092399000, NULL, NULL, NULL, 2, 1798772241372, 'local', 1798772241978, NULL, NULL, NULL, NULL, NULL, NULL, '["FR-1"]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (1, 5, 'ready', '240371e075bc00401a2cf2e372000000005', 0, 'open', 2, 'Water the plants', '[]', NULL, NULL, 3787632000000, 0, 3787632000000, NULL, NULL, NULL, 1, 1798772242208, 'local', 1798772242208, NULL, NULL, NULL, NULL, NULL, '{"rule":"0 9 * * 1","start":"2090-01-02T09:00:00","zone":"Europe/Berlin"}', '[]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (1, 4, 'done', '9bfe5d30d1c8dffffffffb', 0, 'done', 2, 'Water the plants', '[]', NULL, NULL, 3787027200000, 0, NULL, 'gardener', 'L-681683325c648a55', NULL, 3, 1798772241808, 'local', 1798772242208, 1798772242208, NULL, 5, NULL, NULL, '{"rule":"0 9 * * 1","start":"2090-01-02T09:00:00","zone":"Europe/Berlin"}', '[]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (1, 3, 'claimed', '2fffffffffffff401a2cf2e350500000003', 0, 'claimed', 2, 'Ask 東京', '[]', 1, NULL, NULL, 0, NULL, 'asker', 'L-3ed2b83899d594c1', 1799377042304, 2, 1798772241669, 'local', 1798772242304, NULL, NULL, NULL, NULL, NULL, NULL, '[]', '[]', NULL, 'It''s **bold**
\N;', NULL);
INSERT INTO todos VALUES (1, 6, 'deleted', '9bfe5d30d1c76afffffff9', 0, 'open', 2, 'Mistake', '[]', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 2, 1798772242442, 'local', 1798772242581, NULL, 1798772242581, NULL, NULL, NULL, NULL, '[]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (2, 1, 'ready', '2fffffffffffff401a2cf2e391400000001', 0, 'open', 2, 'Post', '[]', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 1, 1798772242708, 'local', 1798772242853, NULL, NULL, NULL, NULL, NULL, NULL, '[]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (1, 7, 'deleted', '9bfe5d30d1c65afffffff8', 0, 'open', 2, 'Post', '[]', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 2, 1798772242708, 'local', 1798772242853, NULL, 1798772242853, NULL, 'T-1 in blog', NULL, NULL, '[]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (3, 1, 'ready', '2fffffffffffff401a2cf2e3a4400000001', 0, 'open', 2, 'Tidy', '[]', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 1, 1798772243012, 'local', 1798772243012, NULL, NULL, NULL, NULL, NULL, NULL, '[]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (4, 1, 'ready', '2fffffffffffff401a2cf2e3ab000000001', 0, 'open', 2, 'Ship', '[]', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 1, 1798772243120, 'local', 1798772243120, NULL, NULL, NULL, NULL, NULL, NULL, '[]', '[]', NULL, '', NULL);
INSERT INTO todos VALUES (1, 8, 'ready', '2401a306fad598401a2cf2e3d8800000008', 0, 'open', 2, 'Checkout crashes', '["from-triage"]', NULL, NULL, 1799708399000, 1, 1799708399000, NULL, NULL, NULL, 1, 1798772243848, 'local', 1798772243848, NULL, NULL, NULL, NULL, NULL, NULL, '[]', '[]', NULL, 'From triage group G-1: 2 reports, severity medium. `dayshift triage get G-1` shows the latest.

## R-1: Checkout crashes (by tester)

Traceback (most recent call last):
  File "views.py", line 8, in checkout
  File "basket.py", line 4, in total
  File "money.py", line 2, in currency
IndexError: list index out of range

## R-2: Blank checkout (by tester)', NULL);

INSERT INTO triage_decisions VALUES (1, 1, 1798772243702, 'local', NULL, '{"target":1,"last_report":3,"moves":[{"from":2,"decision":null,"reports":[2]}],"groups":[{"number":2,"decision":null,"before":{"status":"waiting","todo":null,"merged_into":null,"reason":null},"after":{"status":"merged","todo":null,"merged_into":1,"reason":null}},{"number":1,"decision":null,"before":{"status":"waiting","todo":null,"merged_into":null,"reason":null},"after":{"status":"waiting","todo":null,"merged_into":null,"reason":null}}],"todos":[]}');
INSERT INTO triage_decisions VALUES (1, 2, 1798772243997, 'local', NULL, '{"target":null,"last_report":3,"moves":[],"groups":[{"number":3,"decision":null,"before":{"status":"waiting","todo":null,"merged_into":null,"reason":null},"after":{"status":"dismissed","todo":null,"merged_into":null,"reason":"Known"}}],"todos":[]}');

INSERT INTO triage_groups VALUES (1, 2, 'merged', NULL, 1, 0, 2, 1798772243477, 1798772243477, NULL, NULL, NULL, 1, 0, NULL, 'Blank checkout');
INSERT INTO triage_groups VALUES (1, 1, 'triaged', 8, NULL, 2, 2, 1798772243477, 1798772243327, NULL, NULL, 1, 1, 0, NULL, 'Checkout crashes');
INSERT INTO triage_groups VALUES (1, 3, 'dismissed', NULL, NULL, 1, 2, 1798772243604, 1798772243604, NULL, NULL, NULL, 2, 0, 'Known', 'Wrong year');

INSERT INTO triage_keys VALUES (1, 1, '102ee35d08f69c54', 1);
INSERT INTO triage_keys VALUES (1, 1, '2c86fc728b541ceb136a1bdf', 1);
INSERT INTO triage_keys VALUES (1, 1, 'a5b98ffb667b9b5c', 1);
INSERT INTO triage_keys VALUES (1, 1, 'dda4b24334950e6f', 1);
INSERT INTO triage_keys VALUES (1, 1, 'f652d9c7e160902c', 1);
INSERT INTO triage_keys VALUES (1, 3, '81e1470dcb954e0a', 3);
INSERT INTO triage_keys VALUES (1, 3, 'ab07094ea406bb3543084a4d', 3);
INSERT INTO triage_keys VALUES (1, 2, '36f5ad7fe1694b2d0b6df85d', 1);
INSERT INTO triage_keys VALUES (1, 2, 'ec76664a0034713e', 1);

INSERT INTO triage_members VALUES (1, 1, 1, NULL, NULL, 2, 1798772243327);
INSERT INTO triage_members VALUES (1, 3, 3, NULL, NULL, 2, 1798772243604);
INSERT INTO triage_members VALUES (1, 2, 1, NULL, 1, 2, 1798772243477);

INSERT INTO triage_reports VALUES (1, 1, 1798772243327, 2, 'tester', 'Checkout crashes', NULL, '[]', NULL, NULL, NULL, '[]', NULL, NULL, 'Traceback (most recent call last):
  File "views.py", line 8, in checkout
  File "basket.py", line 4, in total
  File "money.py", line 2, in currency
IndexError: list index out of range');
INSERT INTO triage_reports VALUES (1, 2, 1798772243477, 2, 'tester', 'Blank checkout', NULL, '[{"report":1,"score":0.5,"reason":"Both mention checkout."}]', NULL, NULL, NULL, '[]', NULL, NULL, '');
INSERT INTO triage_reports VALUES (1, 3, 1798772243604, 2, 'tester', 'Wrong year', NULL, '[]', NULL, NULL, NULL, '[]', NULL, NULL, '');

INSERT INTO triage_runs VALUES (1, 1, 1, 'finished', 'todo', 8, 2, 1798772243848, 1798772243848, NULL, NULL, '{"result":"todo","priority":"medium"}', '{"version":1,"workspace":"shop","run":"RUN-1","group":{"id":"G-1","title":"Checkout crashes","severity":"medium","priority":"medium","report_count":2},"reports":[{"id":"R-1","group":"G-1","title":"Checkout crashes","body":"Traceback (most recent call last):\n  File \"views.py\", line 8, in checkout\n  File \"basket.py\", line 4, in total\n  File \"money.py\", line 2, in currency\nIndexError: list index out of range","severity":"medium","reporter":"tester","created_at":"2027-01-01T03:57:23.327+01:00"},{"id":"R-2","group":"G-1","reason":"Decision D-1 moved it here.","title":"Blank checkout","body":"","severity":"medium","reporter":"tester","created_at":"2027-01-01T03:57:23.477+01:00"}]}');

INSERT INTO triage_settings VALUES (1, '{"deadlines":[{"hours":2},{"days":2},{"days":5},{"days":20}],"automatic":false,"quiet_seconds":300,"max_wait_seconds":1800}');

INSERT INTO workspace_folders VALUES ('/', 3);
INSERT INTO workspace_folders VALUES ('repo://git.example/acme/site', 4);

INSERT INTO workspaces OVERRIDING SYSTEM VALUE VALUES (2, 'blog', 'blog', 'UTC', '{}', 1798772242852, 1);
INSERT INTO workspaces OVERRIDING SYSTEM VALUE VALUES (3, 'workspace', 'workspace', 'UTC', '{}', 1798772243010, 1);
INSERT INTO workspaces OVERRIDING SYSTEM VALUE VALUES (4, 'site', 'site', 'UTC', '{}', 1798772243118, 1);
INSERT INTO workspaces OVERRIDING SYSTEM VALUE VALUES (1, 'shop', 'shop', 'Europe/Berlin', '{"holiday_calendar":"DE-BY"}', 1798772240807, 29);

SELECT pg_catalog.setval('workspaces_id_seq', 4, true);

ALTER TABLE ONLY api_tokens
    ADD CONSTRAINT api_tokens_digest_key UNIQUE (digest);

ALTER TABLE ONLY api_tokens
    ADD CONSTRAINT api_tokens_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (workspace, name);

ALTER TABLE ONLY events
    ADD CONSTRAINT events_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (workspace, operation, key);

ALTER TABLE ONLY members
    ADD CONSTRAINT members_pkey PRIMARY KEY (workspace, member);

ALTER TABLE ONLY people
    ADD CONSTRAINT people_pkey PRIMARY KEY (id);

ALTER TABLE ONLY repositories
    ADD CONSTRAINT repositories_pkey PRIMARY KEY (folder, file_id);

ALTER TABLE ONLY requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (digest);

ALTER TABLE ONLY requirement_digests
    ADD CONSTRAINT requirement_digests_pkey PRIMARY KEY (workspace, requirement, digest);

ALTER TABLE ONLY requirement_links
    ADD CONSTRAINT requirement_links_pkey PRIMARY KEY (workspace, requirement, target);

ALTER TABLE ONLY requirements
    ADD CONSTRAINT requirements_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY search
    ADD CONSTRAINT search_pkey PRIMARY KEY (rowid);

ALTER TABLE ONLY sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (digest);

ALTER TABLE ONLY similar_postings
    ADD CONSTRAINT similar_postings_pkey PRIMARY KEY (workspace, term, report);

ALTER TABLE ONLY similar_reports
    ADD CONSTRAINT similar_reports_pkey PRIMARY KEY (workspace, report);

ALTER TABLE ONLY similar_terms
    ADD CONSTRAINT similar_terms_pkey PRIMARY KEY (workspace, term);

ALTER TABLE ONLY similar_vectors
    ADD CONSTRAINT similar_vectors_pkey PRIMARY KEY (workspace, model, report);

ALTER TABLE ONLY todo_comments
    ADD CONSTRAINT todo_comments_pkey PRIMARY KEY (workspace, todo, number);

ALTER TABLE ONLY todo_flow
    ADD CONSTRAINT todo_flow_pkey PRIMARY KEY (workspace, quarter);

ALTER TABLE ONLY todo_labels
    ADD CONSTRAINT todo_labels_pkey PRIMARY KEY (workspace, number, label);

ALTER TABLE ONLY todo_links
    ADD CONSTRAINT todo_links_pkey PRIMARY KEY (workspace, todo, kind, target);

ALTER TABLE ONLY todo_requirements
    ADD CONSTRAINT todo_requirements_pkey PRIMARY KEY (workspace, requirement, todo);

ALTER TABLE ONLY todos
    ADD CONSTRAINT todos_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY triage_decisions
    ADD CONSTRAINT triage_decisions_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY triage_groups
    ADD CONSTRAINT triage_groups_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY triage_keys
    ADD CONSTRAINT triage_keys_pkey PRIMARY KEY (workspace, report, key);

ALTER TABLE ONLY triage_members
    ADD CONSTRAINT triage_members_pkey PRIMARY KEY (workspace, report);

ALTER TABLE ONLY triage_reports
    ADD CONSTRAINT triage_reports_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY triage_runs
    ADD CONSTRAINT triage_runs_pkey PRIMARY KEY (workspace, number);

ALTER TABLE ONLY triage_settings
    ADD CONSTRAINT triage_settings_pkey PRIMARY KEY (workspace);

ALTER TABLE ONLY workspace_folders
    ADD CONSTRAINT workspace_folders_pkey PRIMARY KEY (folder);

ALTER TABLE ONLY workspaces
    ADD CONSTRAINT workspaces_name_key_key UNIQUE (name_key);

ALTER TABLE ONLY workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);

CREATE INDEX api_tokens_by_maker ON api_tokens USING btree (maker_id);

CREATE INDEX events_by_subject ON events USING btree (subject, workspace, number);

CREATE INDEX members_by_holder ON members USING btree (holder);

CREATE INDEX members_by_member ON members USING btree (member);

CREATE INDEX repositories_by_file_id ON repositories USING btree (file_id);

CREATE INDEX repositories_by_first_commit ON repositories USING btree (first_commit);

CREATE INDEX repositories_by_origin ON repositories USING btree (origin);

CREATE INDEX requests_by_age ON requests USING btree (created_at);

CREATE UNIQUE INDEX requirements_by_id ON requirements USING btree (id_key, workspace);

CREATE INDEX search_by_word ON search USING gin (words) WITH (gin_pending_list_limit='256');

CREATE INDEX sessions_by_expiry ON sessions USING btree (expires);

CREATE INDEX todo_labels_by_place ON todo_labels USING btree (label, lane, workspace, place, number);

CREATE INDEX todo_links_by_target ON todo_links USING btree (target, workspace, kind, todo);

CREATE INDEX todos_by_alarm ON todos USING btree (workspace, alarm) WHERE (alarm IS NOT NULL);

CREATE INDEX todos_by_assignee ON todos USING btree (assignee, workspace) WHERE (assignee IS NOT NULL);

CREATE INDEX todos_by_due ON todos USING btree (lane, workspace, due, place, number) WHERE (due IS NOT NULL);

CREATE INDEX todos_by_expiry ON todos USING btree (workspace, lease_expires) WHERE (lease_expires IS NOT NULL);

CREATE INDEX todos_by_parent ON todos USING btree (parent, workspace, number) WHERE (parent IS NOT NULL);

CREATE INDEX todos_by_place ON todos USING btree (lane, workspace, place, number);

CREATE UNIQUE INDEX todos_by_source ON todos USING btree (source, workspace) WHERE (source IS NOT NULL);

CREATE INDEX triage_groups_by_run_at ON triage_groups USING btree (workspace, run_at, number) WHERE (run_at IS NOT NULL);

CREATE INDEX triage_groups_by_status ON triage_groups USING btree (status, workspace, number);

CREATE INDEX triage_groups_by_todo ON triage_groups USING btree (todo, workspace) WHERE (todo IS NOT NULL);

CREATE INDEX triage_keys_by_key ON triage_keys USING btree (key, workspace, grp, report);

CREATE INDEX triage_members_by_group ON triage_members USING btree (grp, workspace, report, severity, created_at);

CREATE INDEX triage_runs_by_expiry ON triage_runs USING btree (workspace, expires) WHERE (expires IS NOT NULL);

CREATE INDEX triage_runs_by_group ON triage_runs USING btree (grp, workspace, number);

ALTER TABLE ONLY api_tokens
    ADD CONSTRAINT api_tokens_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY members
    ADD CONSTRAINT members_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY repositories
    ADD CONSTRAINT repositories_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY requirements
    ADD CONSTRAINT requirements_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY todo_comments
    ADD CONSTRAINT todo_comments_workspace_todo_fkey FOREIGN KEY (workspace, todo) REFERENCES todos(workspace, number);

ALTER TABLE ONLY todo_links
    ADD CONSTRAINT todo_links_workspace_target_fkey FOREIGN KEY (workspace, target) REFERENCES todos(workspace, number);

ALTER TABLE ONLY todo_links
    ADD CONSTRAINT todo_links_workspace_todo_fkey FOREIGN KEY (workspace, todo) REFERENCES todos(workspace, number);

ALTER TABLE ONLY todos
    ADD CONSTRAINT todos_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY triage_decisions
    ADD CONSTRAINT triage_decisions_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY triage_groups
    ADD CONSTRAINT triage_groups_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY triage_members
    ADD CONSTRAINT triage_members_workspace_grp_fkey FOREIGN KEY (workspace, grp) REFERENCES triage_groups(workspace, number);

ALTER TABLE ONLY triage_members
    ADD CONSTRAINT triage_members_workspace_report_fkey FOREIGN KEY (workspace, report) REFERENCES triage_reports(workspace, number);

ALTER TABLE ONLY triage_reports
    ADD CONSTRAINT triage_reports_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY triage_runs
    ADD CONSTRAINT triage_runs_workspace_grp_fkey FOREIGN KEY (workspace, grp) REFERENCES triage_groups(workspace, number);

ALTER TABLE ONLY triage_settings
    ADD CONSTRAINT triage_settings_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);

ALTER TABLE ONLY workspace_folders
    ADD CONSTRAINT workspace_folders_workspace_fkey FOREIGN KEY (workspace) REFERENCES workspaces(id);
