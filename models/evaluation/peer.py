"""What a user would write instead: character n-gram TF-IDF and logistic regression."""

from typing import Any

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from models.calls.ragged import Indices
from records.frames import Status


class NgramCounts:
    """Counted once for all the trials, as counting is nearly all of the peer's time."""

    def __init__(self, texts: list[str]) -> None:
        self.counter = CountVectorizer(analyzer="char_wb", ngram_range=(2, 4), dtype=np.float32)
        self.counts = self.counter.fit_transform(texts)


class Peer:
    """Its vocabulary and weights come from the training rows alone."""

    def __init__(self, ngrams: NgramCounts, rows: Indices, labels: np.ndarray, strength: float) -> None:
        counts = ngrams.counts[rows]
        self.counter = ngrams.counter
        self.known = np.flatnonzero(counts.getnnz(axis=0) >= 2)
        regression = LogisticRegression(C=10 * strength, class_weight="balanced", max_iter=1000)
        self.pipeline: Any = make_pipeline(TfidfTransformer(sublinear_tf=True), regression)
        self.pipeline.fit(counts[:, self.known], labels)

    def answer(self, texts: pl.Series) -> pl.DataFrame:
        """In the flag rule's columns, but by the peer's rule: it scores anything, and is never uncertain."""
        scores = self.pipeline.predict_proba(self.counter.transform(texts)[:, self.known])[:, 1]
        flagged, nothing = pl.col("score") > 0.5, pl.lit(None, pl.String)
        status = (
            pl.when(flagged).then(pl.lit(Status.FLAGGED.value)).otherwise(pl.lit(Status.NOT_FLAGGED.value))
        )
        return pl.DataFrame({"score": scores}, {"score": pl.Float64}).with_columns(
            flagged=flagged, scam_type=nothing, status=status, reason=nothing
        )
