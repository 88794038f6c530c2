"""How widely one thing is named, without listing all that name it."""

from sqlite3 import Connection

from casefile.members import RING


def tally(db: Connection, kind: str, thing: str) -> tuple[int, list[str]]:
    """The number of rows that `namings.of_thing` has, and their rings, with the most namings first."""
    sql = f"""
        SELECT {RING}, count(*) FROM mentions n JOIN members m ON m.id = n.member
        WHERE n.kind = ? AND n.thing = ? GROUP BY 1 ORDER BY 2 DESC, 1
    """
    counts = dict(db.execute(sql, (kind, thing)))
    return sum(counts.values()), [ring for ring in counts if ring]
