-- Format 1. A change to this file is a new format, and needs a migration from the one before.
-- Columns are named as in records/frames.py, except that `call` holds calls.number: rows are then
-- appended in key order, which a hashed id would not allow.
-- A call's `at` is Korean time with no zone. Every other `at` is UTC. Both are ISO 8601.

CREATE TABLE workspace (
    id TEXT NOT NULL,
    at TEXT NOT NULL,
    invented INTEGER NOT NULL,  -- 1 for a demo, which holds no real call
    model TEXT  -- the folder of the call model in force; null for the shipped one
);

-- One file, at one path. Its bytes are in evidence/, under their hash.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT NOT NULL,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    UNIQUE (sha256, path)
);

CREATE TABLE calls (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    at TEXT,
    caller TEXT,
    callee TEXT,
    cues TEXT,  -- the fingerprint of the cues that found its facts
    graph TEXT  -- the id of the graph that holds it exactly as it stands here, if one does
);
CREATE INDEX calls_by_graph ON calls (graph);

-- Apart from `calls`, so that listing and marking calls never pages through their words.
CREATE TABLE texts (
    call INTEGER PRIMARY KEY REFERENCES calls ON DELETE CASCADE,
    text TEXT NOT NULL
);

CREATE TABLE sources (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    "row" INTEGER  -- null when the whole file is the call
);
CREATE UNIQUE INDEX sources_by_call ON sources (call, import, ifnull("row", 0));
CREATE INDEX sources_by_import ON sources (import);

CREATE TABLE turns (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    speaker TEXT,
    role TEXT NOT NULL,
    PRIMARY KEY (call, turn)
) WITHOUT ROWID;

CREATE TABLE entities (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    entity INTEGER NOT NULL,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (call, entity)
) WITHOUT ROWID;

CREATE TABLE facts (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    fact INTEGER NOT NULL,
    relation TEXT NOT NULL,
    act TEXT NOT NULL,
    subject INTEGER NOT NULL,
    object INTEGER NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    role TEXT NOT NULL,
    quote TEXT NOT NULL,
    PRIMARY KEY (call, fact)
) WITHOUT ROWID;

CREATE TABLE qualifiers (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    fact INTEGER NOT NULL,
    family TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (call, fact, family, value)
) WITHOUT ROWID;

CREATE TABLE models (
    version TEXT PRIMARY KEY,
    folder TEXT,  -- where it was last loaded from; null for the shipped model
    at TEXT NOT NULL  -- when it first scored a call here
);

-- Calls that a model has yet to score. A run that stops is finished from here, with the same model.
CREATE TABLE waiting (
    call INTEGER PRIMARY KEY REFERENCES calls ON DELETE CASCADE,
    folder TEXT  -- null for the shipped model
);

-- A row for every call. Until a model has seen the call, it is "not scored" and `model` is null.
CREATE TABLE scores (
    call INTEGER PRIMARY KEY REFERENCES calls ON DELETE CASCADE,
    score REAL,
    flagged INTEGER NOT NULL,
    scam_type TEXT,
    status TEXT NOT NULL,
    reason TEXT,
    weight_structure REAL,
    weight_lexical REAL,
    weight_entity REAL,
    model TEXT REFERENCES models
);
CREATE INDEX scores_by_status ON scores (status, score DESC);
CREATE INDEX scores_by_score ON scores (score DESC);

CREATE TABLE fact_attention (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    fact INTEGER NOT NULL,
    attention REAL NOT NULL,
    PRIMARY KEY (call, fact)
) WITHOUT ROWID;

CREATE TABLE qualifier_attention (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    fact INTEGER NOT NULL,
    family TEXT NOT NULL,
    value TEXT NOT NULL,
    attention REAL NOT NULL,
    PRIMARY KEY (call, fact, family, value)
) WITHOUT ROWID;

CREATE TABLE passages (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    attention REAL NOT NULL
);
CREATE INDEX passages_by_call ON passages (call);

-- A call's latest verdict stands. No cascade: people's work never goes as a side effect.
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    call INTEGER NOT NULL REFERENCES calls,
    verdict TEXT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX verdicts_by_call ON verdicts (call);
CREATE TRIGGER verdicts_are_superseded BEFORE UPDATE ON verdicts
BEGIN SELECT RAISE(ABORT, 'a verdict is superseded, never changed'); END;

-- `detail` is JSON, and holds ids and hashes but no words of a call or a note. `digest` is the SHA-256 of
-- the previous digest, at, author, action and detail, joined by line feeds.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT NOT NULL,
    digest TEXT NOT NULL
);
CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log only grows'); END;
CREATE TRIGGER audit_is_never_cut BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log only grows'); END;

-- What was read about money from one file's bytes: the entries from `first`, rows and then reports.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT NOT NULL,
    first INTEGER NOT NULL,
    count INTEGER NOT NULL,
    superseded INTEGER NOT NULL  -- 1 once the same bytes have been read differently
);
CREATE UNIQUE INDEX readings_by_file ON readings (sha256) WHERE NOT superseded;

-- What a reader said of a file whose rows it kept, such as a gap in the balance.
CREATE TABLE notices (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    sheet TEXT,
    "row" INTEGER,
    message TEXT NOT NULL
);

-- Rows, reports, transfers and accounts, column-wise. readings.py and ledger.py declare each frame.
CREATE TABLE pages (
    frame TEXT NOT NULL,
    page INTEGER NOT NULL,
    parquet BLOB NOT NULL,
    UNIQUE (frame, page)
);

CREATE TABLE mixtures (
    version TEXT PRIMARY KEY,
    model BLOB NOT NULL,
    at TEXT NOT NULL
);

-- One row. `mixture` gave every transfer's score; `given` is 1 if the user supplied it.
CREATE TABLE ledger (
    revision INTEGER NOT NULL,
    mixture TEXT REFERENCES mixtures,
    given INTEGER NOT NULL
);
INSERT INTO ledger VALUES (0, NULL, 0);

-- The revision of the ledger that each graph is known to hold.
CREATE TABLE graphs (
    id TEXT PRIMARY KEY,
    revision INTEGER NOT NULL
);
