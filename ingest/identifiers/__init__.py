"""The phones, accounts, websites, messenger ids, apps and amounts that calls name."""

from typing import TYPE_CHECKING

from ingest.identifiers.file_names import numbers_in_name

if TYPE_CHECKING:
    import polars as pl

__all__ = ["find_identifiers", "numbers_in_name"]


def find_identifiers(calls: "pl.DataFrame") -> "pl.DataFrame":
    """MENTIONS, from DataFrame[call, text] of masked texts, which may have `caller` and `callee` too."""
    # The readers want `numbers_in_name` alone, and should not wait for the finders' patterns to compile.
    from ingest.identifiers.mentions import mentions

    return mentions(calls)
