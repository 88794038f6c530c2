"""What some calls say and name, or else what all the others do. An erasure compares the two."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection

from casefile.tables import NUMBERS, listed
from records.links import Mention

_WHOLE = f"'{Mention.PHONE}', '{Mention.ACCOUNT}', '{Mention.WEBSITE}', '{Mention.MESSENGER}'"
_PEOPLE = f"'{Mention.PERSONA}', '{Mention.SUSPECT}'"


def texts(db: Connection, calls: Sequence[str]) -> Iterator[str]:
    return _values(db, f"SELECT text FROM texts WHERE call IN {NUMBERS}", calls)


def names(db: Connection, calls: Sequence[str], inside: bool) -> Iterator[str]:
    return _values(db, f"SELECT name FROM calls WHERE number {_among(inside)}", calls)


def identifiers(db: Connection, calls: Sequence[str], inside: bool) -> Iterator[str]:
    """A displayed number is a mention too. One that everyone has, such as a bank's, is no identifier."""
    mentioned = f"{_mentions(inside)} AND NOT common"
    for sql in (
        f"SELECT value FROM {mentioned} AND kind IN ({_WHOLE}, '{Mention.CASE}', {_PEOPLE})",
        f"SELECT thing FROM {mentioned} AND kind = '{Mention.WEBSITE}'",
        f"SELECT holder FROM {mentioned} AND holder IS NOT NULL",
    ):
        yield from _values(db, sql, calls)


def people(db: Connection, calls: Sequence[str], inside: bool) -> Iterator[str]:
    """Common or not. A persona is written as its office, if any, its name and its rank."""
    sql = f"SELECT DISTINCT value FROM {_mentions(inside)} AND kind IN ({_PEOPLE})"
    return (person.split()[-2:][0] for person in _values(db, sql, calls))


def by_another(db: Connection, word: str, calls: Sequence[str]) -> bool:
    """As it is written, with no space inside."""
    sql = f"SELECT 1 FROM texts WHERE instr(text, ?) AND call NOT IN {NUMBERS}"
    return bool(db.execute(sql, (word, *listed(calls))).fetchone())


def _among(inside: bool) -> str:
    return f"{'IN' if inside else 'NOT IN'} {NUMBERS}"


def _mentions(inside: bool) -> str:
    return f"mentions JOIN members m ON m.id = member WHERE m.call {_among(inside)}"


def _values(db: Connection, sql: str, calls: Sequence[str]) -> Iterator[str]:
    return (value for (value,) in db.execute(sql, listed(calls)))
