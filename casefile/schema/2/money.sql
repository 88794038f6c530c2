-- How many entries were ever numbered. A transfer's id is an entry, and people's work refers to it, so the
-- entries of an undone import are never given out again.
ALTER TABLE ledger ADD COLUMN entries INTEGER NOT NULL DEFAULT 0;
UPDATE ledger SET entries = (SELECT ifnull(max(first + count), 0) FROM readings);

-- A transfer's latest verdict stands. `transfer` is its id at the time, which is one of its entries: if two
-- transfers turn out to be one, the verdicts on both are its history.
CREATE TABLE transfer_verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    transfer INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX transfer_verdicts_by_transfer ON transfer_verdicts (transfer);
CREATE TRIGGER transfer_verdicts_are_superseded BEFORE UPDATE ON transfer_verdicts
BEGIN SELECT RAISE(ABORT, 'a verdict is superseded, never changed'); END;

-- Who is to look at a call or a transfer. `item` is its id. The latest stands, and '' is nobody.
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    item TEXT NOT NULL,
    assignee TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX assignments_by_item ON assignments (kind, item);
CREATE TRIGGER assignments_are_superseded BEFORE UPDATE ON assignments
BEGIN SELECT RAISE(ABORT, 'an assignment is superseded, never changed'); END;

-- The steps of an account's freeze (지급정지). `day` is when the step was taken, and `at` when it was recorded.
CREATE TABLE freezes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account TEXT NOT NULL,
    status TEXT NOT NULL,
    day TEXT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX freezes_by_account ON freezes (account);
CREATE TRIGGER freezes_are_superseded BEFORE UPDATE ON freezes
BEGIN SELECT RAISE(ABORT, 'a step of a freeze is superseded, never changed'); END;
