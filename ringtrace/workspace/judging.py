"""Investigators' verdicts, and who is to give them."""

import polars as pl

from casefile import assignments, calls, verdicts
from casefile.folder import Casefile
from ringtrace.workspace.opened import Opened


class Judging(Opened):
    def record_verdict(self, call: str, verdict: str, *, note: str = "", author: str = "") -> None:
        """`call` is an id from `calls()`, and `verdict` is confirmed, refuted or inconclusive."""
        from ingest.hiding import hidden
        from ringtrace.linking import link

        with Casefile(self.path).write() as db:
            verdicts.record(db, call, verdict, hidden(note), author)
            link(db, [call])

    def assign_call(self, call: str, assignee: str, *, author: str = "") -> None:
        """`call` is an id from `calls()`. An empty `assignee` is nobody."""
        with Casefile(self.path).write() as db:
            if not calls.known(db, [call]):
                raise verdicts.unknown(call)
            assignments.assign(db, "call", call, assignee, author)

    def verdict_calls(self) -> pl.DataFrame:
        """name, text and label of the calls that stand confirmed (1) or refuted (0), for training."""
        Casefile(self.path).refuse_if_minimal()
        with Casefile(self.path).read() as db:
            return verdicts.labelled(db)
