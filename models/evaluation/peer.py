"""What a user would write instead: character n-gram TF-IDF and logistic regression."""

from typing import Any

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from models.calls.ragged import Indices
from models.status import STATUS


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
        nothing = pl.lit(None, pl.String)
        answer = pl.DataFrame({"score": scores, "flagged": scores > 0.5}).cast({"score": pl.Float64})
        return answer.with_columns(scam_type=nothing, status=STATUS, reason=nothing)
