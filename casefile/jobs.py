"""Long writes, from when they are asked for until they are done.

They have a SQLite file to themselves, because an import holds the casefile's write transaction while it
reports its progress and while others queue. A job never holds a password.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from filelock import FileLock

from casefile import audit
from casefile.connections import connected
from casefile.migrations import refuse_newer
from casefile.tables import AMONG, listed

DATABASE = "jobs.sqlite"
KEPT = 200  # jobs that have ended. What they did is in the casefile.
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS jobs (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, title TEXT NOT NULL,
        detail TEXT NOT NULL, author TEXT NOT NULL, at TEXT NOT NULL, state TEXT NOT NULL,
        stages TEXT NOT NULL DEFAULT '[]', error TEXT, delivery INTEGER
    );
    PRAGMA user_version = 2;
    COMMIT;
"""
_COLUMNS = "id, kind, title, detail, author, at, state, stages, error, delivery"


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"  # or cut short, and to be taken up again
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


_PENDING = f"state IN ('{State.QUEUED}', '{State.RUNNING}')"


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    title: str
    detail: dict[str, Any]
    author: str
    at: str
    state: State
    stages: list[tuple[str, int, int | None]]  # name, done, total; the last is the one in hand
    error: str | None
    delivery: int | None

    @property
    def pending(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)


def new_id() -> str:
    return secrets.token_hex(12)


class Jobs:
    """Holds no connection, so threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / DATABASE
        self.lock = FileLock(folder / "jobs.lock", mode=0o600)  # held by the worker that runs a job
        with FileLock(folder / "create.lock", mode=0o600):
            self._path.touch(mode=0o600)
            with connected(self._path) as db:
                refuse_newer(db.execute("PRAGMA user_version").fetchone()[0], self._path)
                db.executescript(_SCHEMA)

    def queue(self, job: str, kind: str, title: str, detail: dict[str, Any], delivery: int | None) -> None:
        row = (job, kind, title, json.dumps(detail), audit.current_user(), audit.now(), State.QUEUED.value)
        with self._writing() as db:
            db.execute("INSERT INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, '[]', NULL, ?)", (*row, delivery))
            old = "number <= (SELECT max(number) FROM jobs) - ?"
            db.execute(f"DELETE FROM jobs WHERE NOT {_PENDING} AND {old}", (KEPT,))

    def get(self, job: str) -> Job | None:
        return next(iter(self._where("id = ?", job)), None)

    def pending(self) -> list[Job]:
        """In the order that they will run."""
        return self._where(_PENDING)

    def failed_since(self, at: str) -> list[Job]:
        return self._where("state = ? AND at > ?", State.FAILED.value, at)

    def claim(self, job: str) -> bool:
        """False if it was cancelled, or another server's worker has done it. The caller holds `lock`."""
        return self._set(job, _PENDING, state=State.RUNNING.value, stages="[]")

    def cancel(self, job: str) -> bool:
        """False once it has started."""
        return self._set(job, f"state = '{State.QUEUED}'", state=State.CANCELLED.value, detail="{}")

    def report(self, job: str, stages: list[tuple[str, int, int | None]]) -> None:
        self._set(job, _PENDING, flush=False, stages=json.dumps(stages))

    def note_delivery(self, job: str, delivery: int | None) -> None:
        self._set(job, _PENDING, delivery=delivery)

    def end(self, job: str, error: str | None = None) -> None:
        self._set(job, _PENDING, state=(State.FAILED if error else State.DONE).value, error=error)

    def forget(self, deliveries: list[int], jobs: list[str]) -> list[str]:
        """Delete these jobs and those of these deliveries, even if they wait. Returns their ids."""
        sql = f"DELETE FROM jobs WHERE delivery IN {AMONG} OR id IN {AMONG} RETURNING id"
        with self._writing() as db:
            return [job for (job,) in db.execute(sql, (str(deliveries), *listed(jobs))).fetchall()]

    def _set(self, job: str, condition: str, flush: bool = True, **values: object) -> bool:
        sql = f"UPDATE jobs SET {', '.join(f'{name} = ?' for name in values)} WHERE id = ? AND {condition}"
        with self._writing(flush) as db:
            return bool(db.execute(sql, (*values.values(), job)).rowcount)

    def _where(self, condition: str, *parameters: object) -> list[Job]:
        with connected(self._path) as db:
            sql = f"SELECT {_COLUMNS} FROM jobs WHERE {condition} ORDER BY number"
            rows = db.execute(sql, parameters).fetchall()
        return [
            Job(job, kind, title, json.loads(detail), author, at, State(state), json.loads(stages), error, of)
            for job, kind, title, detail, author, at, state, stages, error, of in rows
        ]

    @contextmanager
    def _writing(self, flush: bool = True) -> Iterator[Connection]:
        with connected(self._path) as db:
            db.executescript(
                f"PRAGMA secure_delete = ON; PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}"
            )
            yield db
