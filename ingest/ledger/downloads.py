"""An account's downloads become one history, in which a row that two of them share stands once.

A download is a stretch of that history, so two are laid over each other where all their rows agree.
That tells equal rows apart even when a download begins or ends among them.
"""

from itertools import pairwise

import numpy as np
import polars as pl

from ingest.ledger.candidates import compatible
from ingest.ledger.pairings import PAIRS, match

UNKNOWN = np.iinfo(np.int64).min
_VAGUE = ("balance", "other")


def overlay(statements: pl.DataFrame) -> tuple[np.ndarray, pl.DataFrame]:
    """Every history, one after another, as its rows' `n`; and the PAIRS of a kept row and its copy.

    statements: n, owner, download, t, precision, change (signed), balance, other (the other account).
    """
    statements = statements.with_columns(pl.col(_VAGUE).cast(pl.Int64).fill_null(UNKNOWN))
    statements = statements.sort("owner", "download", "t", "n")
    shared = pl.col("download").min().over("owner") != pl.col("download").max().over("owner")
    rows = statements.filter(shared).select("n", "t", "precision", "change", *_VAGUE, "owner", "download")
    table = rows.cast(pl.Int64).to_numpy(structured=True)
    downloads: dict[int, list[np.ndarray]] = {}
    changes = np.diff(table["download"], prepend=-1, append=-1) | np.diff(
        table["owner"], prepend=-1, append=-1
    )
    for start, stop in pairwise(np.flatnonzero(changes)):
        downloads.setdefault(table["owner"][start], []).append(table[start:stop])
    copies = [np.empty((2, 0), np.int64)]
    ordered = [_history(parts, copies)["n"] for parts in downloads.values()]
    kept = np.concatenate([statements.filter(~shared)["n"].to_numpy(), *ordered])
    return kept, pl.DataFrame(np.hstack(copies), PAIRS, orient="col")


def _history(downloads: list[np.ndarray], copies: list[np.ndarray]) -> np.ndarray:
    history, *waiting = sorted(downloads, key=lambda rows: (rows["t"][0], -len(rows)))
    while waiting:
        for place, rows in enumerate(waiting):
            if not _before(history[-1], rows[0]) and (offset := _offset(history, rows)) is not None:
                del waiting[place]
                first, last = max(offset, 0), min(len(history), offset + len(rows))
                _absorb(history, np.arange(first, last), rows[first - offset : last - offset], copies)
                history = np.concatenate([rows[: first - offset], history, rows[last - offset :]])
                break
        else:
            history = _interleave(history, waiting.pop(0), copies)
    return history


def _before(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return one["t"] + one["precision"] <= other["t"]


def _same(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    same = (one["change"] == other["change"]) & ~_before(one, other) & ~_before(other, one)
    for name in _VAGUE:
        same &= (one[name] == other[name]) | (one[name] == UNKNOWN) | (other[name] == UNKNOWN)
    return same


def _offset(history: np.ndarray, rows: np.ndarray) -> int | None:
    """Where the rows begin in the history: at the longest overlap, or at an end that the balance joins."""
    offsets = np.union1d(np.flatnonzero(_same(history, rows[0])), -np.flatnonzero(_same(rows, history[0])))
    firsts, lasts = np.maximum(offsets, 0), np.minimum(len(history), offsets + len(rows))
    ends_agree = np.flatnonzero(_same(history[lasts - 1], rows[lasts - offsets - 1]))
    for k in ends_agree[np.argsort((firsts - lasts)[ends_agree], kind="stable")]:
        if _same(history[firsts[k] : lasts[k]], rows[firsts[k] - offsets[k] : lasts[k] - offsets[k]]).all():
            return int(offsets[k])
    for last, first, offset in ((history[-1], rows[0], len(history)), (rows[-1], history[0], -len(rows))):
        known = UNKNOWN not in (last["balance"], first["balance"])
        if known and last["balance"] + first["change"] == first["balance"] and not _before(first, last):
            return offset
    return None


def _absorb(history: np.ndarray, places: np.ndarray, rows: np.ndarray, copies: list[np.ndarray]) -> None:
    copies.append(np.stack([history["n"][places], rows["n"]]))
    finer = rows["precision"] < history["precision"][places]
    for name in ("t", "precision", *_VAGUE):
        better = history[name][places] == UNKNOWN if name in _VAGUE else finer
        history[name][places[better]] = rows[name][better]


def _interleave(history: np.ndarray, rows: np.ndarray, copies: list[np.ndarray]) -> np.ndarray:
    """For a download that lies apart from the others, or that left rows out, as a list of deposits does."""
    if _before(history[-1], rows[0]):
        return np.concatenate([history, rows])
    places, shared = match(_claims(history), _claims(rows), ["change"], 0, _unless_different).to_numpy().T
    _absorb(history, places, rows[shared], copies)
    if not len(shared) and not _before(rows[0], history[-1]):
        return np.concatenate([history, rows])
    # A row goes between its shared neighbours by its time. At one time, deposits come first.
    times = np.maximum.accumulate(history["t"])
    earliest = np.searchsorted(np.maximum.accumulate(history["t"] + history["precision"]), rows["t"], "right")
    slots = np.where(rows["change"] > 0, earliest, np.searchsorted(times, rows["t"] + rows["precision"]))
    after, before = np.zeros(len(rows), np.int64), np.full(len(rows), len(history))
    after[shared], before[shared] = places + 1, places
    slots = np.clip(slots, np.maximum.accumulate(after), np.minimum.accumulate(before[::-1])[::-1])
    return np.insert(history, np.delete(np.maximum.accumulate(slots), shared), np.delete(rows, shared))


def _claims(rows: np.ndarray) -> pl.DataFrame:
    place = pl.int_range(pl.len())
    return pl.DataFrame(rows).with_columns(pl.col(_VAGUE).replace(UNKNOWN, None), n=place, turn=place)


def _unless_different(near: pl.DataFrame) -> pl.DataFrame:
    return near.filter(*map(compatible, _VAGUE)).with_columns(strength=0)
