"""Rows of statements, tables and reports become transfers, each counted once. docs/money.md has the rules."""

from ingest.ledger.reconciliation import reconcile, reconcile_files

__all__ = ["reconcile", "reconcile_files"]
