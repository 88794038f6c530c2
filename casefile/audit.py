"""Who did what and when. Each entry's digest covers all before it, so an edit in the middle shows."""

import getpass
import hashlib
import json
from datetime import UTC, datetime
from sqlite3 import Connection


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def current_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def log(db: Connection, action: str, detail: dict[str, object]) -> None:
    (previous,) = db.execute("SELECT digest FROM audit ORDER BY id DESC LIMIT 1").fetchone() or ("",)
    entry = (now(), current_user(), action, json.dumps(detail, sort_keys=True))
    digest = hashlib.sha256("\n".join((previous, *entry)).encode()).hexdigest()
    db.execute("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?)", (*entry, digest))
