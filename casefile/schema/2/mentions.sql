-- What each call names: records/links.py describes the columns.
CREATE TABLE mentions (
    call INTEGER NOT NULL REFERENCES calls ON DELETE CASCADE,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    "key" TEXT,
    weight REAL NOT NULL,
    role TEXT NOT NULL,
    bank TEXT,
    holder TEXT,
    office TEXT,
    start INTEGER,
    "end" INTEGER,
    quote TEXT
);
CREATE INDEX mentions_by_call ON mentions (call);
CREATE INDEX mentions_by_value ON mentions (value, kind);
