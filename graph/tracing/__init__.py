"""Follows money forward in time. docs/money.md states the rules."""

from graph.tracing.following import Trace, follow

__all__ = ["Trace", "follow"]
