"""Ringtrace: investigate Korean voice phishing. These names are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from records.errors import RingtraceError as RingtraceError
    from ringtrace.evaluation import evaluate_calls as evaluate_calls
    from ringtrace.layouts import add_layout as add_layout
    from ringtrace.layouts import list_layouts as list_layouts
    from ringtrace.layouts import remove_layout as remove_layout
    from ringtrace.learning import train_calls as train_calls
    from ringtrace.saved import saved_queries as saved_queries
    from ringtrace.screening import classify as classify
    from ringtrace.screening import classify_batches as classify_batches
    from ringtrace.screening import classify_texts as classify_texts
    from ringtrace.transactions import evaluate_transactions as evaluate_transactions
    from ringtrace.transactions import score_transactions as score_transactions
    from ringtrace.transactions import train_transactions as train_transactions
    from ringtrace.transfers import train_transfers as train_transfers
    from ringtrace.workspace import Workspace as Workspace
    from ringtrace.workspace import demo as demo

# Each is imported on first use, so that `ringtrace --help` loads none of them.
_HOMES = {
    "RingtraceError": "records.errors",
    "Workspace": "ringtrace.workspace",
    "add_layout": "ringtrace.layouts",
    "classify": "ringtrace.screening",
    "classify_batches": "ringtrace.screening",
    "classify_texts": "ringtrace.screening",
    "demo": "ringtrace.workspace",
    "evaluate_calls": "ringtrace.evaluation",
    "evaluate_transactions": "ringtrace.transactions",
    "list_layouts": "ringtrace.layouts",
    "remove_layout": "ringtrace.layouts",
    "score_transactions": "ringtrace.transactions",
    "saved_queries": "ringtrace.saved",
    "train_calls": "ringtrace.learning",
    "train_transactions": "ringtrace.transactions",
    "train_transfers": "ringtrace.transfers",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ringtrace' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
