"""Traces, for pages."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from graph.tracing import Trace
from records.tracing import Rule

CATCHING_UP = "An import is writing transfers to the graph. The trace will be ready when it has."


@dataclass(frozen=True)
class Start:
    """An account, or a report, or with neither every report."""

    account: str | None = None
    report: str | None = None
    since: datetime | None = None
    hops: int | None = None
    rule: Rule = Rule.OWN_FIRST


class Tracing(Protocol):
    def trace(self, start: Start) -> Trace:
        """With each transfer's file and row. Raises Unavailable(CATCHING_UP) rather than wait."""
