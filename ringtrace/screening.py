"""Classifying calls with no workspace: the same extractor and model, and no database between them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from ingest.extractor import Extractor
from ingest.readers import Password, Refusal, read
from ingest.transcript import prepare
from records.errors import RingtraceError
from records.frames import SCORES, TEXTS
from records.subgraphs import subgraphs_of
from ringtrace.batches import batched, measured
from ringtrace.classifiers import load_classifier, model_folder
from ringtrace.paths import Paths, as_paths
from ringtrace.progress import Progress, silent
from ringtrace.settings import Settings

MOST_POINTS = 60
COLUMNS = pl.Schema({"name": pl.String(), "turn": pl.Int32(), **SCORES})
BY_CALL = ["name", *list(SCORES)[1:]]
BY_TURN = ["name", "turn", "score", "flagged", "status", "reason"]

NOT_CALLS = "it holds transfers or reports, not calls; use `ringtrace ingest`"


class Screen:
    """An extractor and a model."""

    def __init__(self, model: Path | None) -> None:
        self.extractor = Extractor(Settings().ringtrace_cues)
        self.classifier = load_classifier(model)

    def score(self, texts: pl.DataFrame) -> pl.DataFrame:
        return self.classifier.score(texts, subgraphs_of(self.extractor.extract(texts))).scores

    def score_by_turn(self, texts: pl.DataFrame, turns: pl.DataFrame) -> pl.DataFrame:
        """SCORES and `turn`. Each prefix is extracted and scored alone, so no later word reaches it."""
        turn, count = pl.col("turn").cast(pl.Int64), pl.len().over("call")
        evenly_spread = (
            turn + 1
        ) * MOST_POINTS // count > turn * MOST_POINTS // count  # always the last turn
        points = (
            texts.select("call", row=pl.int_range(pl.len()))
            .join(turns.filter(evenly_spread), on="call", how="left", maintain_order="left_right")
            .select("call", "row", "turn", characters=pl.col("end").fill_null(0))
        )
        scored = []
        for batch in batched([points]):
            prefixes = batch.select(
                call=pl.int_range(pl.len()).cast(pl.String),
                text=pl.lit(texts["text"].gather(batch["row"])).str.head(pl.col("characters")),
            )
            scored.append(self.score(prefixes).with_columns(batch["call"], batch["turn"]))
        return pl.concat(scored)


def classify(
    paths: Paths,
    *,
    model: str | Path | None = None,
    turns: bool = False,
    workspace: str | Path | None = None,
    password: Password | None = None,
    on_refusal: Callable[[Refusal], object] | None = None,
    on_skip: Callable[[Refusal], object] | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """A row for each call in these files and folders or, with `turns`, its score turn by turn.

    An unreadable file or row raises RingtraceError, unless `on_refusal` is there to be given it.
    `password` opens locked zips and workbooks. `on_skip` is told of hidden and system files.
    Of the workspace, only the saved layouts are read.
    """
    layouts = Settings().workspace(workspace) / "layouts"

    def calls() -> Iterator[pl.DataFrame]:
        for found in read(as_paths(paths), layouts, password, on_skip):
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

    return _classify(calls(), model, turns, progress)


def classify_texts(
    texts: str | Sequence[str], *, model: str | Path | None = None, turns: bool = False
) -> pl.DataFrame:
    """As `classify`, for transcripts in memory. Each is named by its position, from "0"."""
    raw = pl.DataFrame({"text": [texts] if isinstance(texts, str) else texts}, schema={"text": TEXTS["text"]})
    named = raw.select(pl.col("text").fill_null(""), name=pl.int_range(pl.len()).cast(pl.String))
    return _classify([named], model, turns, silent)


def _classify(
    calls: Iterable[pl.DataFrame], model: str | Path | None, turns: bool, progress: Progress
) -> pl.DataFrame:
    columns = BY_TURN if turns else BY_CALL
    results, done, screen = [COLUMNS.to_frame().select(columns)], 0, None
    progress("Classifying", done, None)
    for raw in batched(map(measured, calls)):
        screen = screen or Screen(model_folder(model))
        raw = raw.with_columns(call=pl.int_range(pl.len()).cast(pl.String))
        texts, turn_spans = prepare(raw.select("call", "text"))
        scores = screen.score_by_turn(texts, turn_spans) if turns else screen.score(texts)
        named = scores.join(raw.select("call", "name"), on="call", maintain_order="left")
        results.append(named.select(columns))
        done += raw.height
        progress("Classifying", done, None)
    return pl.concat(results)
