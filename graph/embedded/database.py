"""The Ladybug file in the current folder. Only the owner opens it."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import ladybug

from graph.cypher import statement
from graph.embedded import calls, ledger, ties
from graph.embedded.files import GRAPH, SUSPECT, WRITE_AHEAD
from graph.embedded.memory import hand_back, held_bytes
from graph.embedded.seal import Seal
from graph.embedded.tables import declaration, execute
from graph.schema import LAYOUT, NODES, RELATIONSHIPS
from records.errors import RingtraceError

BUFFER_BYTES = 2**30  # what one query may use
HELD_BYTES = 450 * 2**20  # what the owner may hold before and after a write
# A checkpoint moves the log into the file. It rewrites the end of each table that changed, however little.
CHECKPOINT_BYTES = 2**26
KEPT_LOG_BYTES = 2**20
ALL_THREADS = 0

Files = Mapping[str, bytes]  # Parquet, by label or relationship type


class Database:
    def __init__(self, workspace_id: str) -> None:
        self._workspace_id = workspace_id
        self._engine: ladybug.Database | None = None
        self.id = ""
        self.seal = Seal()
        if not Path(SUSPECT).exists() and self.seal.was_kept():
            Path(SUSPECT).touch()  # stays behind if opening the file crashes this process
            with suppress(RuntimeError, IndexError, ValueError, MemoryError):
                self._open()
        if not self.id:
            self.clear()
        self.seal.set()
        Path(SUSPECT).unlink(missing_ok=True)

    def connect(self, threads: int = ALL_THREADS) -> ladybug.Connection:
        assert self._engine
        return ladybug.Connection(self._engine, threads)

    def clear(self) -> None:
        Path(SUSPECT).touch()
        self.close()
        for path in [*Path().glob(f"{GRAPH}*"), *Path().glob("*.parquet")]:
            path.unlink()
        self._engine = _engine()
        marker = {"workspace": self._workspace_id, "layout": LAYOUT, "graph": uuid.uuid4().hex}
        with self._writing({}) as connection:
            for name in (*NODES, *RELATIONSHIPS):
                connection.execute(declaration(name))
            connection.execute(statement("ladybug/mark"), marker)
        self.id = marker["graph"]
        Path(SUSPECT).unlink()

    def write_calls(self, ids: list[str], files: Files, rows: Mapping[str, int]) -> None:
        with self._writing(files, afresh=calls.is_copied(rows)) as connection:
            calls.write(connection, ids, rows)

    def read(self, ids: list[str], queries: Mapping[str, dict[str, Any]]) -> list[Any]:
        """An Arrow table for each query."""
        with self.connect(threads=1) as connection:
            stored = calls.Selection(connection, ids)
            return [stored.run(name, **parameters).get_as_arrow() for name, parameters in queries.items()]

    def write_scores(self, ids: list[str], files: Files) -> None:
        with self._writing(files) as connection:
            calls.score(connection, ids, files.keys())

    def write_ledger(self, files: Files) -> None:
        with self._writing(files, ALL_THREADS) as connection:
            ledger.write(connection, files.keys())

    def write_ties(self, members: ties.Ids, files: Files) -> None:
        with self._writing(files) as connection:
            ties.write(connection, members, files.keys())

    def remove(self, members: Mapping[str, list[str]]) -> None:
        with self._writing({}) as connection:
            calls.delete(connection, members["Call"])
            if reports := members["Report"]:
                ties.write(connection, {"Report": reports}, ())
                execute(connection, statement("ladybug/delete_reports"), ids=reports)

    def fetch(self, name: str, parameters: dict[str, Any]) -> bytes:
        """Parquet, which spares both processes the import of Arrow."""
        answer = Path("answer.parquet")
        try:
            with self.connect() as connection:
                cypher = statement(name)
                if calls.Selection.WRITTEN in cypher:
                    cypher, places = calls.Selection(connection, parameters.pop("calls")).narrow(cypher)
                    parameters |= places
                execute(connection, f"COPY ({cypher}) TO '{answer}'", **parameters)
            return answer.read_bytes()
        finally:
            answer.unlink(missing_ok=True)

    def close(self) -> None:
        if self.seal.is_broken():
            Path(SUSPECT).touch()
        self.seal.lift()
        if self._engine:
            if _is_log_short():
                with suppress(RuntimeError), self.connect() as connection:
                    connection.execute("CALL force_checkpoint_on_close = false")
            self._engine.close()
        if not Path(SUSPECT).exists():
            self.seal.set(closed=True)

    def _open(self) -> None:
        self._engine = _engine()
        with self.connect() as connection:
            [(workspace, layout, graph)] = execute(connection, statement("marker")).get_all()
        if (workspace, layout) == (self._workspace_id, LAYOUT):
            self.id = graph

    def _shed(self, allowed: int) -> None:
        """Ladybug gives back the memory of its buffer and its indexes only when it is closed."""
        if self._engine and held_bytes() > allowed:
            self._engine.close()
            hand_back()
            self._engine = _engine()

    @contextmanager
    def _writing(self, files: Files, threads: int = 1, afresh: bool = False) -> Iterator[ladybug.Connection]:
        """One thread does the same work in less processor time, and an import has use for the others."""
        staged = {Path(f"{name}.parquet"): content for name, content in files.items()}
        try:
            try:
                for path, content in staged.items():
                    path.write_bytes(content)
            except OSError as error:
                raise RingtraceError(f"The graph cannot be written: {error.strerror}.") from None
            self.seal.lift()
            self._shed(allowed := 0 if afresh else HELD_BYTES)
            with self.connect(threads) as connection:
                connection.execute("BEGIN TRANSACTION")
                yield connection
                connection.execute("COMMIT")
            self._shed(allowed)
            self.seal.set()
        finally:
            for path in Path().glob("*.parquet"):
                path.unlink()


def _engine() -> ladybug.Database:
    return ladybug.Database(
        GRAPH,
        buffer_pool_size=BUFFER_BYTES,
        checkpoint_threshold=CHECKPOINT_BYTES,
        # A kill can tear the log's last write, which its client repeats. The seal tells of other damage.
        throw_on_wal_replay_failure=False,
    )


def _is_log_short() -> bool:
    """If so, reading it at each opening is quicker than a checkpoint and a new checksum of the file."""
    with suppress(OSError):
        return Path(WRITE_AHEAD).stat().st_size < min(KEPT_LOG_BYTES, Path(GRAPH).stat().st_size // 100)
    return False
