"""A workspace's tables, queries and traces."""

from collections.abc import Collection, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from casefile import ledger, listings
from casefile.folder import Casefile
from ringtrace import money_tables
from ringtrace.minimal import typed
from ringtrace.workspace.opened import Opened

if TYPE_CHECKING:
    from graph.tracing import Trace


class Reading(Opened):
    def calls(self) -> pl.DataFrame:
        with self._settled().read() as db:
            return listings.table(db, listings.calls(db))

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
        from ringtrace.saved import with_evidence

        pattern = saved(name)
        arguments = typed.arguments(Casefile(self.path), pattern.arguments(parameters or {}))
        found = self.query(pattern.cypher, arguments)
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

    def freeze_requests(
        self,
        trace: "Trace",
        folder: str | Path,
        *,
        leave_out: Collection[str] = (),
        include: Collection[str] = (),
    ) -> list[Path]:
        """Write a request for each bank, to print and as xlsx, into a new or empty folder."""
        from ringtrace.freeze_requests import write_requests

        return write_requests(Casefile(self.path), trace, folder, leave_out, include)


def _led_by(frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return frame.select(*columns, pl.exclude(columns))
