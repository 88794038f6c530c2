-- Null in an ordinary workspace. In a minimal one, a keyed hash by which its key is known.
ALTER TABLE workspace ADD COLUMN key_check TEXT;

-- An erasure is `finished` once no file of the workspace holds the bytes of what it removed.
CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT, finished INTEGER NOT NULL);

-- The graphs that have been emptied since the last erasure. Any other is emptied before it is used.
CREATE TABLE purged_graphs (id TEXT PRIMARY KEY) WITHOUT ROWID;
