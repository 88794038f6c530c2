"""Every place in the casefile where people's own work can repeat a name or a number."""

import re
from collections.abc import Callable, Iterator
from sqlite3 import Connection
from urllib.parse import quote, unquote_plus

from casefile.amendments import amending
from casefile.erased import ERASED

_NOTED = ("verdicts", "shelved_verdicts", "transfer_verdicts", "decisions", "freezes")
# Table, column of free text, and which rows. A case's number and officer are the office's own.
_TEXTS = (
    *((table, "note", "note != ''") for table in _NOTED),
    ("case_texts", "text", "field NOT IN ('number', 'agency', 'officer', 'status')"),
    ("case_views", "title", "true"),
)
_HELD_ACCOUNTS = "SELECT item, min(id) FROM case_steps WHERE kind = 'account' GROUP BY item"
_FROZEN = "SELECT DISTINCT account FROM freezes"
_URL_PART = re.compile(r"[^/?&=#]+")


def texts(db: Connection) -> Iterator[str]:
    """With the texts that have been superseded."""
    for table, column, which in _TEXTS:
        yield from (text for (text,) in db.execute(f"SELECT {column} FROM {table} WHERE {which}"))
    yield from (unquote_plus(url) for (url,) in db.execute("SELECT url FROM case_views"))
    yield from (account for sql in (_HELD_ACCOUNTS, _FROZEN) for account, *_ in db.execute(sql))


def rewrite(db: Connection, blank: Callable[[str], str]) -> None:
    """Authors, times and the order of each history stay."""
    _views(db, blank)
    _accounts(db, blank)
    for table, column, which in _TEXTS:
        written = db.execute(f"SELECT id, {column} FROM {table} WHERE {which}")
        changed = [(new, row) for row, text in written if (new := blank(text)) != text]
        with amending(db, table):
            db.executemany(f"UPDATE {table} SET {column} = ? WHERE id = ?", changed)


def _views(db: Connection, blank: Callable[[str], str]) -> None:
    """The picture of a view shows what its address or title names."""

    def blank_part(part: re.Match[str]) -> str:
        said = unquote_plus(part[0])
        return part[0] if blank(said) == said else quote(blank(said), safe="")

    for view, title, url in db.execute("SELECT id, title, url FROM case_views").fetchall():
        if (new := _URL_PART.sub(blank_part, url)) != url or blank(title) != title:
            db.execute("UPDATE case_views SET url = ?, image = NULL WHERE id = ?", (new, view))


def _accounts(db: Connection, blank: Callable[[str], str]) -> None:
    """An account's id is its number. A case shows it as gone, under a name of its own."""
    for (account,) in db.execute(_FROZEN).fetchall():
        if blank(account) != account:
            db.execute("DELETE FROM freezes WHERE account = ?", (account,))
    held = db.execute(_HELD_ACCOUNTS)
    renamed = [(f"{ERASED} {step}", account) for account, step in held if blank(account) != account]
    holding = """SELECT "case" FROM case_steps WHERE kind = 'account' AND item = ?2"""
    db.executemany(f'UPDATE case_views SET image = NULL WHERE "case" IN ({holding})', renamed)
    for table in ("case_steps", "case_rings"):
        with amending(db, table):
            db.executemany(f"UPDATE {table} SET item = ? WHERE kind = 'account' AND item = ?", renamed)
