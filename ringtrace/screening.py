"""Classifying calls with no workspace, a batch at a time, on this machine's cores or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from inspect import signature
from pathlib import Path
from typing import ParamSpec

import polars as pl

from ingest.readers import Password, Refusal
from ingest.readers.pieces import read_in_pieces
from ingest.speech.transcriber import Transcriber
from records.errors import RingtraceError
from records.frames import TEXTS
from ringtrace.batches import batched, in_order, measured
from ringtrace.classifiers import model_folder
from ringtrace.paths import Paths, as_paths
from ringtrace.progress import Progress, silent
from ringtrace.screen import BY_CALL, BY_TURN, COLUMNS
from ringtrace.screen import Screen as Screen
from ringtrace.settings import Settings

DEVICES = ("cpu", "cuda")
SMALLER = 4  # than a batch of `ingest`, since several are going at once and none is a transaction
MOST_THREADS = 4  # more would only queue for Python's lock
NOT_CALLS = "it holds transfers or reports, not calls; use `ringtrace ingest`"

_Options = ParamSpec("_Options")


def classify_batches(
    paths: Paths,
    *,
    model: str | Path | None = None,
    turns: bool = False,
    device: str = "cpu",
    scheduler: str | None = None,
    parts: str | Path | None = None,
    workspace: str | Path | None = None,
    password: Password | None = None,
    on_refusal: Callable[[Refusal], object] | None = None,
    on_skip: Callable[[Refusal], object] | None = None,
    progress: Progress = silent,
) -> Generator[pl.DataFrame, None, None]:
    """A row for each call in these files and folders or, with `turns`, its score turn by turn.

    The rows come in order, as they are ready, in one frame or more. `scheduler` is a Dask cluster's address.
    Its finished batches are kept in the folder `parts`, and a run that finds them there does only the rest.

    An unreadable file or row raises RingtraceError, unless `on_refusal` is there to be given it.
    `password` opens locked zips and workbooks. `on_skip` is told of hidden and system files.
    Of the workspace, only the saved layouts are read.
    """
    if device not in DEVICES:
        raise RingtraceError(f"The device must be {' or '.join(DEVICES)}, not {device!r}.")
    if parts and scheduler is None:
        raise RingtraceError("Only a run on a cluster keeps parts. Give a scheduler too.")
    files = read_in_pieces(as_paths(paths), Settings().workspace(workspace) / "layouts", password, on_skip)
    transcriber = Transcriber(Settings().ringtrace_whisper, progress)

    def calls() -> Iterator[pl.DataFrame]:
        while True:
            with transcriber.in_force():  # and not while the caller has a batch
                found = next(files, None)
            if found is None:
                return
            if (
                not isinstance(found, Refusal)
                and found.calls.is_empty()
                and (found.ledger_rows.height or found.reports.height)
            ):
                found = Refusal(found.path, NOT_CALLS)
            for refusal in [found] if isinstance(found, Refusal) else found.refusals:
                if on_refusal is None:
                    raise RingtraceError(str(refusal))
                on_refusal(refusal)
            if not isinstance(found, Refusal):
                yield found.calls

    batches, folder = _batches(calls()), model_folder(model)
    if scheduler is None:
        return _counted(_on_threads(batches, folder, device, turns), turns, progress)
    if not find_spec("distributed"):
        raise RingtraceError('--scheduler needs its extra: pip install ".[cluster]"')
    from ringtrace.cluster.client import on_cluster
    from ringtrace.cluster.kit import Kit

    kit, kept = Kit.of(folder, Settings().ringtrace_cues), Path(parts) if parts else None
    return _counted(on_cluster(batches, scheduler, kit, device, turns, kept), turns, progress)


def _gathered(in_batches: Callable[_Options, Iterator[pl.DataFrame]]) -> Callable[_Options, pl.DataFrame]:
    def classify(*paths: _Options.args, **options: _Options.kwargs) -> pl.DataFrame:
        """The rows of `classify_batches`, whose arguments it takes, as one frame."""
        return pl.concat(in_batches(*paths, **options))

    classify.__signature__ = signature(in_batches).replace(return_annotation=pl.DataFrame)  # type: ignore[attr-defined]
    return classify


classify = _gathered(classify_batches)


def classify_texts(
    texts: str | Sequence[str], *, model: str | Path | None = None, turns: bool = False
) -> pl.DataFrame:
    """As `classify`, for transcripts in memory. Each is named by its position, from "0"."""
    raw = pl.DataFrame({"text": [texts] if isinstance(texts, str) else texts}, schema={"text": TEXTS["text"]})
    named = raw.select(pl.col("text").fill_null(""), name=pl.int_range(pl.len()).cast(pl.String))
    return pl.concat(
        _counted(_on_threads(_batches([named]), model_folder(model), None, turns), turns, silent)
    )


def _batches(calls: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    return (batch.select("name", "text") for batch in batched(map(measured, calls), SMALLER))


def _on_threads(
    batches: Iterable[pl.DataFrame], model: Path | None, device: str | None, turns: bool
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """NumPy, Polars and torch all let go of Python's lock, so threads share the work and one model."""
    threads = min(pl.thread_pool_size(), MOST_THREADS)  # Polars knows a container's share of the cores
    pool = ThreadPoolExecutor(threads)
    # Loaded while the next batches are read, and not at all if there is no call.
    loading = cache(lambda: pool.submit(Screen, model, device))

    def start(batch: pl.DataFrame) -> Callable[[], pl.DataFrame]:
        screen = loading()
        return pool.submit(lambda: screen.result().classify(batch, turns)).result

    try:
        yield from in_order(start, batches, lambda: 2 * threads + 1)
    finally:
        pool.shutdown(cancel_futures=True)


def _counted(
    results: Iterable[tuple[pl.DataFrame, pl.DataFrame]], turns: bool, progress: Progress
) -> Generator[pl.DataFrame, None, None]:
    done = 0
    progress("Classifying", done, None)
    for batch, rows in results:
        done += batch.height
        progress("Classifying", done, None)
        yield rows
    if not done:
        yield COLUMNS.to_frame().select(BY_TURN if turns else BY_CALL)
