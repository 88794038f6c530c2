"""The graph against the casefile, by content. The caller holds the workspace's lock."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import TypeVar

from casefile import calls, inventory, ledger, links, scores
from casefile.inspection import Problem
from graph.census import ALL_MEMBERS, ALL_TRANSFERS, Census
from graph.store import GraphStore
from records.money import TRANSFER_SCORES, TRANSFERS, Ledger
from ringtrace import batches
from ringtrace.progress import Progress

REBUILD = "Run `ringtrace rebuild`."
Id = TypeVar("Id")


def compare(db: Connection, store: GraphStore, progress: Progress) -> Iterator[Problem]:
    census = Census(store)
    for take in (_calls, _ties, _money):
        take(db, census, progress)
    for part, found in census.differences().items():
        counts = {"missing": found.missing, "altered": found.altered, "extra": found.extra}
        said = ", ".join(f"{count:,} {how}" for how, count in counts.items() if count)
        example = f", such as {found.example}" if found.example else ""
        yield Problem("graph", f"The graph's {part} are not the casefile's: {said}{example}.", REBUILD)


def _calls(db: Connection, census: Census, progress: Progress) -> None:
    parts = [batch["call"].to_list() for batch in batches.batched([inventory.calls(db)])]
    for ids, first, last in _stretches(parts, "Checking calls in the graph", progress):
        scoring = scores.load(db, ids)
        seen = scoring.scores.drop_nulls("model")["call"]  # the others have no score in the graph
        census.calls(calls.load(db, ids), scoring.only(seen), first, last)


def _ties(db: Connection, census: Census, progress: Progress) -> None:
    members, pending, size = inventory.members(db), inventory.pending(db), batches.MOST_CALLS
    parts = [members[start : start + size] for start in range(0, len(members), size)]
    for ids, first, last in _stretches(parts, "Checking links in the graph", progress):
        census.ties(links.ties(db, ids), first, last, pending)


def _money(db: Connection, census: Census, progress: Progress) -> None:
    progress("Checking transfers in the graph", 0, None)
    accounts, pages = ledger.accounts(db), ledger.page_starts(db)
    census.accounts(Ledger(accounts, TRANSFERS.to_frame(), TRANSFER_SCORES.to_frame()))
    for page, (first, last) in zip(pages, _ranges(pages[1:], *ALL_TRANSFERS), strict=False):
        census.transfers(ledger.load_page(db, page, accounts), first, last)


def _stretches(
    parts: list[list[str]], stage: str, progress: Progress
) -> Iterator[tuple[list[str], str, str]]:
    """Sorted ids, each part with the range in which the graph should hold those and no others."""
    done, total = 0, sum(map(len, parts))
    for ids, bounds in zip(parts or [[]], _ranges([ids[0] for ids in parts[1:]], *ALL_MEMBERS), strict=True):
        progress(stage, done, total)
        yield ids, *bounds
        done += len(ids)


def _ranges(cuts: Sequence[Id], lowest: Id, highest: Id) -> list[tuple[Id, Id]]:
    return list(zip([lowest, *cuts], [*cuts, highest], strict=True))
