"""Every model that has scored transfers here, and the one in force."""

from dataclasses import dataclass
from sqlite3 import Connection

from casefile import audit


@dataclass(frozen=True)
class StoredMixture:
    version: str
    model: bytes
    given: bool  # by the user, and not fitted on this workspace


def in_force(db: Connection) -> StoredMixture | None:
    sql = "SELECT version, model, given FROM ledger JOIN mixtures ON version = mixture"
    found = db.execute(sql).fetchone()
    return StoredMixture(found[0], found[1], bool(found[2])) if found else None


def enforce(db: Connection, mixture: StoredMixture | None) -> None:
    if mixture == in_force(db):
        return
    version, given = (mixture.version, mixture.given) if mixture else (None, False)
    if mixture:
        db.execute("INSERT OR IGNORE INTO mixtures VALUES (?, ?, ?)", (version, mixture.model, audit.now()))
    db.execute("UPDATE ledger SET mixture = ?, given = ?", (version, given))
    audit.log(db, "mixture", {"version": version, "given": given})
