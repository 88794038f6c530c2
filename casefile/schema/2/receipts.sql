-- Files that came together: one `ingest`, or one upload. Giving a refused file a password or a layout opens
-- its delivery again. The last four columns let a job that was cut short count as if it had not been.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    way TEXT NOT NULL,  -- command, upload, transcript or report
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    job TEXT UNIQUE,
    finished INTEGER NOT NULL,
    last_call INTEGER NOT NULL,  -- the highest call number, and the next entry, when its run began
    next_entry INTEGER NOT NULL
);

-- What became of one file. read = stored + duplicates + refused, and all four are null until it is counted.
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    delivery INTEGER NOT NULL REFERENCES deliveries,
    path TEXT NOT NULL,
    status TEXT NOT NULL,  -- read, refused, skipped or undone
    cause TEXT,  -- of a whole file's refusal or skipping
    import INTEGER,  -- no reference, so that an undone import keeps its place in the history
    first INTEGER NOT NULL DEFAULT 0,  -- 1 if the import began here
    reading INTEGER,
    sha256 TEXT,
    size INTEGER,
    form TEXT,
    holds TEXT,
    read INTEGER,
    stored INTEGER,
    duplicates INTEGER,
    refused INTEGER,
    passed_over INTEGER,
    calls INTEGER,  -- new ones
    transfers INTEGER,
    flagged_transfers INTEGER,
    undone_by TEXT,
    undone_at TEXT
);
CREATE INDEX receipts_by_delivery ON receipts (delivery);
CREATE INDEX receipts_by_import ON receipts (import);

-- Rows that were refused, and notices of rows that were kept.
CREATE TABLE receipt_lines (
    receipt INTEGER NOT NULL REFERENCES receipts ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- refused or notice
    sheet TEXT,
    "row" INTEGER,
    "rows" INTEGER NOT NULL,
    cause TEXT NOT NULL
);
CREATE INDEX receipt_lines_by_receipt ON receipt_lines (receipt);

-- A refused upload that a password or a layout would open. It lies in evidence/held, under `sha256`.
CREATE TABLE holds (
    receipt INTEGER PRIMARY KEY REFERENCES receipts ON DELETE CASCADE,
    sha256 TEXT NOT NULL,  -- of what was uploaded, which may be a zip around the file
    name TEXT NOT NULL,
    needs TEXT NOT NULL,  -- password or columns
    locked INTEGER NOT NULL,
    preview TEXT  -- JSON: an ingest.readers.Unmapped
);

-- Originals that no import needs, until they are gone from evidence/ too.
CREATE TABLE discarded (sha256 TEXT PRIMARY KEY) WITHOUT ROWID;

-- People's work on what an undo removed. It goes back, under its old id, when the same thing is imported.
CREATE TABLE shelved_verdicts (
    id INTEGER PRIMARY KEY,
    call TEXT NOT NULL,  -- the call's id
    verdict TEXT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX shelved_verdicts_by_call ON shelved_verdicts (call);
CREATE TRIGGER a_call_comes_back AFTER INSERT ON calls BEGIN
    INSERT INTO verdicts (id, call, verdict, note, author, at)
    SELECT id, new.number, verdict, note, author, at FROM shelved_verdicts WHERE call = new.id;
    DELETE FROM shelved_verdicts WHERE call = new.id;
END;

-- The entries that undone readings had. Work on a transfer stays under its old entry meanwhile.
CREATE TABLE shelved_readings (sha256 TEXT NOT NULL, first INTEGER NOT NULL, count INTEGER NOT NULL);

-- How many entries there were when the mixture in force was fitted: it may have learnt from any of them.
ALTER TABLE ledger ADD COLUMN fitted INTEGER NOT NULL DEFAULT 0;
UPDATE ledger SET fitted = entries;
CREATE TRIGGER a_mixture_is_fitted AFTER UPDATE OF mixture ON ledger
BEGIN UPDATE ledger SET fitted = entries; END;

-- Format 1 counted no rows. Each person's imports of one day are taken as one delivery.
INSERT INTO deliveries SELECT NULL, 'command', author, min(at), NULL, 1, 0, 0 FROM imports
GROUP BY author, date(at) ORDER BY min(id);
INSERT INTO receipts (delivery, path, status, import, first, sha256, size)
SELECT d.id, i.path, 'read', i.id, 1, i.sha256, i.size
FROM imports i JOIN deliveries d ON d.author = i.author AND date(d.at) = date(i.at) ORDER BY i.id;
