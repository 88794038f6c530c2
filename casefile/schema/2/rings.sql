-- Mentions give grounds, grounds give links, and links give rings. Triggers note what each change leaves to
-- be worked out again, in the tables named stale_*, and ringtrace/linking.py works those off.

-- A ring that has lost its members keeps its row, so that it has the same id if it comes back.
CREATE TABLE rings (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    calls INTEGER NOT NULL DEFAULT 0,
    reports INTEGER NOT NULL DEFAULT 0,
    victims INTEGER NOT NULL DEFAULT 0,
    accounts INTEGER NOT NULL DEFAULT 0,
    phones INTEGER NOT NULL DEFAULT 0,
    loss INTEGER NOT NULL DEFAULT 0,
    first TEXT,
    last TEXT
);

-- Every call, and every victim's report, in the order of arrival.
CREATE TABLE members (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    call INTEGER UNIQUE REFERENCES calls ON DELETE CASCADE,  -- null for a report
    name TEXT NOT NULL,
    at TEXT,
    amount INTEGER,
    level INTEGER,  -- a records.grounds.Level; null until it is linked
    ring INTEGER REFERENCES rings,
    home INTEGER REFERENCES rings,  -- the ring that it was in before any merge
    raised TEXT,  -- the link for which it is raised for review
    graph TEXT,  -- the id of the graph that holds its ties as they stand here, if one does
    changes INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX members_by_ring ON members (ring) WHERE ring IS NOT NULL;
CREATE INDEX members_by_home ON members (home) WHERE home IS NOT NULL;
CREATE INDEX members_raised ON members (call) WHERE raised IS NOT NULL;
CREATE INDEX members_by_graph ON members (graph);

-- records/links.py describes the columns. An account's `thing` is null until it is looked up in the ledger.
CREATE TABLE mentions (
    member TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    thing TEXT,
    common INTEGER NOT NULL,
    weight REAL NOT NULL,
    role TEXT NOT NULL,
    bank TEXT,
    holder TEXT,
    office TEXT,
    start INTEGER,
    "end" INTEGER,
    quote TEXT
);
CREATE INDEX mentions_by_member ON mentions (member);
CREATE INDEX mentions_by_thing ON mentions (kind, thing);
CREATE INDEX mentions_by_value ON mentions (value, kind);

CREATE TABLE grounds (
    a TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    b TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    basis TEXT NOT NULL,
    thing TEXT NOT NULL,
    strength REAL NOT NULL,
    value TEXT,
    role_a TEXT,
    role_b TEXT,
    quote_a TEXT,
    quote_b TEXT,
    note TEXT,
    UNIQUE (a, b, basis, thing)
);
CREATE INDEX grounds_by_b ON grounds (b);
CREATE INDEX grounds_by_thing ON grounds (basis, thing);

-- A link shows its strongest ground. One that has been decided stays when its grounds are gone.
CREATE TABLE links (
    id TEXT NOT NULL UNIQUE,
    a TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    b TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    basis TEXT NOT NULL,
    thing TEXT NOT NULL,
    strength REAL NOT NULL,
    value TEXT,
    role_a TEXT,
    role_b TEXT,
    quote_a TEXT,
    quote_b TEXT,
    note TEXT,
    standing TEXT NOT NULL,  -- before the rings are drawn
    raises TEXT,  -- the end that it raises for review
    hub INTEGER NOT NULL DEFAULT 0  -- 1 if it is strong, but joins nothing because its thing is a hub
);
CREATE INDEX links_by_a ON links (a, b);
CREATE INDEX links_by_b ON links (b);
CREATE INDEX links_by_standing ON links (iif(hub, 'suggested', standing), strength DESC, kind);

-- A link's latest decision stands, and null undoes the one before. `members` is the number of the last
-- member that had arrived. No reference: people's work never goes as a side effect.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    link TEXT NOT NULL,
    a TEXT NOT NULL,
    b TEXT NOT NULL,
    kind TEXT NOT NULL,
    decision TEXT,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    members INTEGER NOT NULL
);
CREATE INDEX decisions_by_link ON decisions (link);
CREATE TRIGGER decisions_are_superseded BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'a decision is superseded, never changed'); END;

-- One row: the revision of the ledger that reports and accounts were last taken from, and a digest of
-- all that the money links rest on.
CREATE TABLE linking (revision INTEGER NOT NULL, money TEXT);
INSERT INTO linking VALUES (0, NULL);

CREATE TABLE stale_calls (call INTEGER PRIMARY KEY REFERENCES calls ON DELETE CASCADE);
CREATE TABLE stale_things (kind TEXT, thing TEXT, PRIMARY KEY (kind, thing)) WITHOUT ROWID;
CREATE TABLE stale_pairs (a TEXT, b TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID;
CREATE TABLE stale_rings (ring INTEGER PRIMARY KEY);
-- Members that are gone from here, until the graph has lost them too.
CREATE TABLE stale_members (id TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TRIGGER a_score_is_linked AFTER INSERT ON scores WHEN new.model IS NOT NULL
BEGIN INSERT INTO stale_calls VALUES (new.call) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER a_verdict_is_linked AFTER INSERT ON verdicts
BEGIN INSERT INTO stale_calls VALUES (new.call) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER a_level_changes AFTER UPDATE OF level ON members WHEN new.level IS NOT old.level BEGIN
    INSERT INTO stale_things SELECT kind, thing FROM mentions
    WHERE member = new.id AND NOT common AND thing IS NOT NULL ON CONFLICT DO NOTHING;
    INSERT INTO stale_pairs SELECT a, b FROM links WHERE a = new.id OR b = new.id ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER a_member_goes AFTER DELETE ON members BEGIN
    INSERT INTO stale_members VALUES (old.id) ON CONFLICT DO NOTHING;
    INSERT INTO stale_rings SELECT old.ring WHERE old.ring IS NOT NULL ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER a_member_comes_back AFTER INSERT ON members
BEGIN DELETE FROM stale_members WHERE id = new.id; END;

CREATE TRIGGER a_mention_goes AFTER DELETE ON mentions WHEN NOT old.common AND old.thing IS NOT NULL
BEGIN INSERT INTO stale_things VALUES (old.kind, old.thing) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER a_mention_is_looked_up AFTER UPDATE OF thing ON mentions BEGIN
    INSERT INTO stale_things SELECT new.kind, value FROM json_each(json_array(old.thing, new.thing))
    WHERE value IS NOT NULL AND NOT new.common ON CONFLICT DO NOTHING;
    UPDATE members SET graph = NULL, changes = changes + 1 WHERE id = new.member;
END;

CREATE TRIGGER a_ground_comes AFTER INSERT ON grounds
BEGIN INSERT INTO stale_pairs VALUES (new.a, new.b) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER a_ground_goes AFTER DELETE ON grounds
BEGIN INSERT INTO stale_pairs VALUES (old.a, old.b) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER a_link_is_decided AFTER INSERT ON decisions BEGIN
    INSERT INTO stale_pairs VALUES (new.a, new.b) ON CONFLICT DO NOTHING;
    INSERT INTO stale_things SELECT m.kind, m.thing FROM grounds g
    JOIN mentions m ON m.member = g.a AND m.kind = g.basis AND m.thing = g.thing
    WHERE g.a = new.a AND g.b = new.b ON CONFLICT DO NOTHING;
    UPDATE linking SET money = NULL WHERE new.kind = 'money';
END;

-- Calls stored in format 1 are read again for their mentions, by the model that scored them.
UPDATE calls SET cues = NULL;
INSERT INTO waiting SELECT s.call, m.folder FROM scores s JOIN models m ON m.version = s.model
WHERE true ON CONFLICT DO NOTHING;
