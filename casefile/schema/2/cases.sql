-- Cases are people's work, so nothing here has a foreign key to evidence, and nothing holds a call's words.

CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    opened_by TEXT NOT NULL,
    opened_at TEXT NOT NULL,
    changed_at TEXT NOT NULL
);

-- All that is typed into a case. A field's latest text stands, and an id is a revision of its case.
-- `subject` is a note's id for a note, a transfer's for the place and deceit of an offence, and else 0.
CREATE TABLE case_texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    "case" INTEGER NOT NULL REFERENCES cases,
    field TEXT NOT NULL,
    subject INTEGER NOT NULL,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX case_texts_by_field ON case_texts ("case", field, subject);
CREATE TRIGGER case_texts_are_superseded BEFORE UPDATE ON case_texts
BEGIN SELECT RAISE(ABORT, 'a text of a case is superseded, never changed'); END;

-- An item is added (`held` is 1) or removed. Its latest step stands. `ring` brought or took it, if one did.
CREATE TABLE case_steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    "case" INTEGER NOT NULL REFERENCES cases,
    kind TEXT NOT NULL,
    item TEXT NOT NULL,
    held INTEGER NOT NULL,
    ring TEXT,
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX case_steps_by_case ON case_steps ("case", kind, item);
CREATE INDEX case_steps_by_item ON case_steps (item, kind);
CREATE TRIGGER case_steps_are_superseded BEFORE UPDATE ON case_steps
BEGIN SELECT RAISE(ABORT, 'a step of a case is superseded, never changed'); END;

-- What a ring was made of when a case last took it in.
CREATE TABLE case_rings (
    "case" INTEGER NOT NULL REFERENCES cases,
    ring TEXT NOT NULL,
    kind TEXT NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY ("case", ring, kind, item)
) WITHOUT ROWID;

CREATE TABLE case_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    "case" INTEGER NOT NULL REFERENCES cases,
    happened TEXT,  -- in Korean time, if it tells of another time than that of its writing
    author TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX case_notes_by_case ON case_notes ("case");

CREATE TABLE case_views (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    "case" INTEGER NOT NULL REFERENCES cases,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    image BLOB  -- PNG
);
CREATE INDEX case_views_by_case ON case_views ("case");

-- A picture may show a call's words. The view itself stays, and can be opened and saved again.
CREATE TRIGGER a_pictured_call_goes AFTER DELETE ON calls BEGIN
    UPDATE case_views SET image = NULL WHERE length(image) AND (
        instr(url, old.id) OR "case" IN (SELECT "case" FROM case_steps WHERE item = old.id AND kind = 'call'));
END;
