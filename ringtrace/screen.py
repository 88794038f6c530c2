"""The batch function: the same extractor and model as `ingest`, and no database between them."""

from contextlib import nullcontext
from pathlib import Path
from threading import Lock

import polars as pl

from ingest.extractor import Extractor
from ingest.transcript import prepare
from models.calls.design import NGRAMS
from records.frames import SCORES
from records.subgraphs import subgraphs_of
from ringtrace.batches import batched
from ringtrace.classifiers import load_classifier
from ringtrace.settings import Settings

MOST_POINTS = 60
COLUMNS = pl.Schema({"name": pl.String(), "turn": pl.Int32(), **SCORES})
BY_CALL = ["name", *list(SCORES)[1:]]
BY_TURN = ["name", "turn", "score", "flagged", "status", "reason"]


class Screen:
    """An extractor and a model, which any number of threads may share."""

    def __init__(
        self, model: Path | None, device: str | None = None, settings: Settings | None = None
    ) -> None:
        self.extractor = Extractor((settings or Settings()).ringtrace_cues)
        self.classifier = load_classifier(model, device)
        # A transformer uses every core by itself, and its tokenizer cannot be shared.
        self._turn = nullcontext() if self.classifier.design.encoder == NGRAMS else Lock()

    def classify(self, batch: pl.DataFrame, turns: bool) -> pl.DataFrame:
        """From `name` and `text` as written, to BY_CALL or BY_TURN."""
        raw = batch.with_columns(call=pl.int_range(pl.len()).cast(pl.String))
        texts, turn_spans = prepare(raw.select("call", "text"))
        scores = self.score_by_turn(texts, turn_spans) if turns else self.score(texts)
        named = scores.join(raw.select("call", "name"), on="call", maintain_order="left")
        return named.select(BY_TURN if turns else BY_CALL)

    def score(self, texts: pl.DataFrame) -> pl.DataFrame:
        subgraphs = subgraphs_of(self.extractor.extract(texts))
        with self._turn:
            return self.classifier.answer(texts, subgraphs)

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
