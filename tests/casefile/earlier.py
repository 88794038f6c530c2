"""Workspaces as earlier releases left them. formats/N holds the rows and originals of format N."""

import sqlite3
from contextlib import closing
from pathlib import Path

from casefile import imports
from casefile.folder import DATABASE
from casefile.migrations import APPLICATION, FORMAT, statements

EARLIER = range(1, FORMAT)


def build(number, folder):
    fixture = Path(__file__).parent / "formats" / str(number)
    folder.mkdir(mode=0o700)
    (folder / DATABASE).touch(mode=0o600)
    schema = "\n".join(statements(earlier) for earlier in range(1, number + 1))
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        db.executescript(
            f"BEGIN; PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {number};\n{schema}\n"
            f"{(fixture / 'rows.sql').read_text(encoding='utf-8')} COMMIT; PRAGMA journal_mode = WAL"
        )
    for original in (fixture / "originals").iterdir():
        imports.keep(folder / "evidence", original, original.read_text(encoding="utf-8").encode())
    return folder


def tables(path):
    """For each table, its rows as dicts."""
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        return {name: [dict(row) for row in db.execute(f"SELECT * FROM {name}")] for name in names}
