"""The Ladybug file in the current folder. Only the owner opens it."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import ladybug

from graph.cypher import statement
from graph.embedded import ledger, ties
from graph.embedded.files import GRAPH, SUSPECT
from graph.embedded.seal import Seal
from graph.embedded.tables import declaration, execute
from graph.schema import LAYOUT, NODES, RELATIONSHIPS
from records.errors import RingtraceError

BUFFER_BYTES = 2**30
SELECTION = "c.id IN $calls"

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

    def connect(self) -> ladybug.Connection:
        assert self._engine
        return ladybug.Connection(self._engine)

    def clear(self) -> None:
        Path(SUSPECT).touch()
        self.close()
        for path in [*Path().glob(f"{GRAPH}*"), *Path().glob("*.parquet")]:
            path.unlink()
        self._engine = ladybug.Database(GRAPH, buffer_pool_size=BUFFER_BYTES)
        marker = {"workspace": self._workspace_id, "layout": LAYOUT, "graph": uuid.uuid4().hex}
        with self._writing({}) as connection:
            for name in (*NODES, *RELATIONSHIPS):
                connection.execute(declaration(name))
            connection.execute(statement("ladybug/mark"), marker)
        self.id = marker["graph"]
        Path(SUSPECT).unlink()

    def write_calls(self, calls: list[str], files: Files) -> None:
        with self._writing(files) as connection:
            _delete_calls(connection, calls)
            for name in files:
                shared = name == "Qualifier"
                connection.execute(
                    statement("ladybug/merge_qualifiers") if shared else f"COPY {name} FROM '{name}.parquet'"
                )

    def read(self, calls: list[str], queries: Mapping[str, dict[str, Any]]) -> list[Any]:
        """An Arrow table for each query, or None where none of the calls is stored."""
        with self.connect() as connection:
            stored = _Calls(connection, calls)
            return [
                stored.run(name, **parameters).get_as_arrow() if stored.exist else None
                for name, parameters in queries.items()
            ]

    def write_scores(self, calls: list[str], files: Files) -> None:
        with self._writing(files) as connection:
            stored = _Calls(connection, calls)
            if not stored.exist:
                return
            stored.run("ladybug/set_scores")
            for name, part in (("Fact", "fact"), ("QUALIFIED_BY", "qualifier")):
                stored.run(f"ladybug/forget_{part}_attention")
                if name in files:
                    stored.run(f"ladybug/set_{part}_attention")

    def write_ledger(self, files: Files) -> None:
        with self._writing(files) as connection:
            ledger.write(connection, files.keys())

    def write_ties(self, members: ties.Ids, files: Files) -> None:
        with self._writing(files) as connection:
            ties.write(connection, members, files.keys())

    def remove(self, members: Mapping[str, list[str]]) -> None:
        with self._writing({}) as connection:
            _delete_calls(connection, members["Call"])
            if reports := members["Report"]:
                ties.write(connection, {"Report": reports}, ())
                execute(connection, statement("ladybug/delete_reports"), ids=reports)

    def fetch(self, name: str, parameters: dict[str, Any]) -> bytes:
        """Parquet, which spares both processes the import of Arrow."""
        answer = Path("answer.parquet")
        try:
            with self.connect() as connection:
                execute(connection, f"COPY ({statement(name)}) TO '{answer}'", **parameters)
            return answer.read_bytes()
        finally:
            answer.unlink(missing_ok=True)

    def close(self) -> None:
        if self.seal.is_broken():
            Path(SUSPECT).touch()
        self.seal.lift()
        if self._engine:
            self._engine.close()
        if not Path(SUSPECT).exists():
            self.seal.set(closed=True)

    def _open(self) -> None:
        self._engine = ladybug.Database(GRAPH, buffer_pool_size=BUFFER_BYTES)
        with self.connect() as connection:
            [(workspace, layout, graph)] = execute(connection, statement("marker")).get_all()
        if (workspace, layout) == (self._workspace_id, LAYOUT):
            self.id = graph

    @contextmanager
    def _writing(self, files: Files) -> Iterator[ladybug.Connection]:
        staged = {Path(f"{name}.parquet"): content for name, content in files.items()}
        try:
            try:
                for path, content in staged.items():
                    path.write_bytes(content)
            except OSError as error:
                raise RingtraceError(f"The graph cannot be written: {error.strerror}.") from None
            self.seal.lift()
            with self.connect() as connection:
                connection.execute("BEGIN TRANSACTION")
                yield connection
                connection.execute("COMMIT")
            self.seal.set()
        finally:
            for path in Path().glob("*.parquet"):
                path.unlink()


def _delete_calls(connection: ladybug.Connection, calls: list[str]) -> None:
    stored = _Calls(connection, calls)
    if stored.exist:
        ties.write(connection, {"Call": calls}, ())
        for part in ("entities", "facts", "calls"):
            stored.run(f"ladybug/delete_{part}")


class _Calls:
    """Runs statements about the calls in $calls.

    Ladybug compares every stored call with every id in the list, which makes an import quadratic. Calls
    that arrived together lie together, so the comparison is confined to the stretch that holds these.
    """

    def __init__(self, connection: ladybug.Connection, calls: list[str]) -> None:
        self._connection = connection
        self._calls = calls
        located = execute(connection, statement("ladybug/locate_calls"), calls=calls or [""])
        [(first, last)] = located.get_all()
        self.exist = first is not None
        self._selection = f"offset(id(c)) >= {first} AND offset(id(c)) <= {last} AND {SELECTION}"

    def run(self, name: str, **parameters: Any) -> ladybug.QueryResult:
        cypher = statement(name)
        if SELECTION in cypher:
            cypher, parameters["calls"] = cypher.replace(SELECTION, self._selection), self._calls
        return execute(self._connection, cypher, **parameters)
