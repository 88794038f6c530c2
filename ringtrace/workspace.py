"""A workspace from Python. The commands are thin wrappers of this."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from casefile import ledger, listings, scores, verdicts
from casefile.folder import Casefile
from graph.store import GraphStore
from records.errors import RingtraceError
from ringtrace import money_tables
from ringtrace.paths import Paths, as_paths
from ringtrace.pipeline import Ingested, Pipeline
from ringtrace.progress import Progress, silent
from ringtrace.settings import Settings

if TYPE_CHECKING:
    from graph.tracing import Trace

DEMO = Path(__file__).parent / "demo_calls"
DEMO_CALLS = DEMO / "calls.csv"


class Workspace:
    """A folder of calls and transfers. Only `ingest` creates it. Use it in a `with` block, or close it."""

    def __init__(self, path: str | Path | None = None, *, progress: Progress = silent) -> None:
        self._settings = Settings()
        self._neo4j = self._settings.neo4j()
        self._progress = progress
        self._store: GraphStore | None = None
        self.path = self._settings.workspace(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        store, self._store = self._store, None
        if store is not None:
            store.close()

    def ingest(
        self, paths: Paths, *, model: str | Path | None = None, transfer_model: str | Path | None = None
    ) -> Ingested:
        """Store and score the calls, transfers and reports here. What cannot be read is in `.refusals`.

        A model stays in force until another is given. "shipped" names the shipped one.
        """
        casefile = Casefile.create(self.path)
        if casefile.invented:
            raise RingtraceError(f"{self.path} holds the demo's invented case. Name another --workspace.")
        with self._pipeline(casefile) as pipeline:
            return pipeline.ingest(as_paths(paths), model, _folder(transfer_model))

    def rescore(
        self,
        *,
        model: str | Path | None = None,
        transfer_model: str | Path | None = None,
        refit: bool = False,
    ) -> int:
        """Score every call and transfer again. Returns the number of calls.

        Facts are found again if the cues have changed. The mixture is fitted again, unless a
        `transfer_model` is given now or was earlier; `refit` drops an earlier one.
        """
        if refit and transfer_model:
            raise RingtraceError("Either give a transfer model or refit the workspace's own, not both.")
        with self._pipeline(Casefile(self.path)) as pipeline:
            return pipeline.rescore(model, _folder(transfer_model), refit)

    def calls(self) -> pl.DataFrame:
        with self._settled().read() as db:
            listed = listings.calls(db).with_columns(ring=pl.lit(None, pl.String))
        return _led_by(listed, "id", "name", "score", "flagged", "scam_type", "ring")

    def facts(self) -> pl.DataFrame:
        with self._settled().read() as db:
            listed = listings.facts(db)
        pairs = pl.element().struct["family"] + "=" + pl.element().struct["value"]
        listed = listed.with_columns(pl.col("qualifiers").list.eval(pairs).list.join("; "))
        return _led_by(listed, "name", "relation", "subject", "object", "qualifiers", "quote")

    def transfers(self) -> pl.DataFrame:
        with Casefile(self.path).read() as db:
            return money_tables.transfers(db)

    def reports(self) -> pl.DataFrame:
        with Casefile(self.path).read() as db:
            return money_tables.reports(db)

    def accounts(self) -> pl.DataFrame:
        with Casefile(self.path).read() as db:
            return ledger.accounts(db)

    def notices(self) -> pl.DataFrame:
        with Casefile(self.path).read() as db:
            return money_tables.notices(db)

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Read-only Cypher."""
        casefile = Casefile(self.path)
        with self._pipeline(casefile) as pipeline:
            pipeline.settle()
        return self._graph(casefile).query(cypher, dict(parameters or {}))

    def saved_query(self, name: str, parameters: Mapping[str, float | str] | None = None) -> pl.DataFrame:
        """One of `saved_queries()`, with the file and row of each transfer behind each answer."""
        from graph.saved import saved
        from ringtrace.tracing import with_evidence

        pattern = saved(name)
        found = self.query(pattern.cypher, pattern.arguments(parameters or {}))
        return with_evidence(Casefile(self.path), found)

    def trace(
        self,
        account: str | None = None,
        *,
        report: str | None = None,
        since: str | date | None = None,
        hops: int | None = None,
        rule: str = "own-first",
    ) -> "Trace":
        """Follow the money paid into an account, or lost in one report, or else in every report."""
        from ringtrace.tracing import trace

        casefile = Casefile(self.path)
        with self._pipeline(casefile) as pipeline:
            pipeline.settle()
            return trace(casefile, self._graph(casefile), account, report, since, hops, rule)

    def record_verdict(self, call: str, verdict: str, *, note: str = "", author: str = "") -> None:
        """`call` is an id from `calls()`, and `verdict` is confirmed, refuted or inconclusive."""
        with Casefile(self.path).write() as db:
            verdicts.record(db, call, verdict, note, author)

    def verdict_calls(self) -> pl.DataFrame:
        """name, text and label of the calls that stand confirmed (1) or refuted (0), for training."""
        with Casefile(self.path).read() as db:
            return verdicts.labelled(db)

    def serve(self, host: str = "127.0.0.1", port: int = 8000) -> None:
        """Run the web app until interrupted."""
        from ringtrace.replay import Replay
        from webui.app import create_app
        from webui.server import listen, run

        casefile = Casefile(self.path)
        with listen(host, port) as listener:
            self._heal_unless_busy(casefile)
            self.close()  # the pages read the casefile alone
            run(create_app(casefile, Replay(casefile)), listener)

    def _settled(self) -> Casefile:
        casefile = Casefile(self.path)
        with casefile.read() as db:
            unfinished = scores.unfinished(db)
        if unfinished:
            with self._pipeline(casefile) as pipeline:
                pipeline.settle()
        return casefile

    def _heal_unless_busy(self, casefile: Casefile) -> None:
        """Whoever holds the lock is doing the same work."""
        if not casefile.busy():
            with self._pipeline(casefile) as pipeline:
                pipeline.settle()

    @contextmanager
    def _pipeline(self, casefile: Casefile) -> Iterator[Pipeline]:
        if casefile.busy():
            self._progress("Waiting for another command to finish", 0, None)
        with casefile.lock():
            yield Pipeline(casefile, self._graph(casefile), self._settings.ringtrace_cues, self._progress)

    def _graph(self, casefile: Casefile) -> GraphStore:
        if self._store is None:
            from graph.connect import open_store

            if casefile.invented and self._neo4j:
                self._progress("A demo stays out of Neo4j: using the embedded graph", 0, None)
            self._store = open_store(casefile.graph, casefile.id, None if casefile.invented else self._neo4j)
        return self._store


def demo(path: str | Path | None = None, *, progress: Progress = silent) -> Workspace:
    """Put the invented case through the real pipeline, in a workspace that will never hold real calls."""
    workspace = Workspace(Settings().workspace(path, "demo-workspace"), progress=progress)
    casefile = Casefile.create(workspace.path, invented=True)
    if not casefile.invented:
        raise RingtraceError(f"{workspace.path} is for real calls. Give the demo a --workspace of its own.")
    with workspace, workspace._pipeline(casefile) as pipeline:
        files = sorted(path for path in DEMO.iterdir() if path.name != "README.md")
        refusals = pipeline.ingest(files, None).refusals
    if refusals:
        raise RingtraceError(f"{refusals[0]} Reinstall Ringtrace.")
    return workspace


def _folder(model: str | Path | None) -> Path | None:
    return Path(model).resolve() if model else None


def _led_by(frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return frame.select(*columns, pl.exclude(columns))
