"""How good a set of scores and flags is."""

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from records.frames import Status

CALIBRATION_BINS = 10


def measure(calls: pl.DataFrame) -> dict[str, float | None]:
    """From `label`, `score`, `flagged` and `status`. A call that is not scored ranks lowest.

    A measure that needs a label which the calls lack is None.
    """
    label, flagged = calls["label"].to_numpy() == 1, calls["flagged"].to_numpy()
    score = calls["score"].fill_null(0.0).to_numpy()
    caught, false_alarms, missed = (flagged & label).sum(), (flagged & ~label).sum(), (~flagged & label).sum()
    both = label.any() and not label.all()

    def ratio(part: float, whole: float) -> float | None:
        return float(part / whole) if whole else None

    def recall_at(false_alarm_rate: float) -> float:
        alarms, recalls, _ = roc_curve(label, score, drop_intermediate=False)
        return float(recalls[alarms <= false_alarm_rate].max())

    bins = np.minimum(score * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return {
        "calls": len(calls),
        "false_alarms": int(false_alarms),
        "missed": int(missed),
        "accuracy": ratio((flagged == label).sum(), len(calls)),
        "precision": ratio(caught, flagged.sum()) if both else None,
        "recall": ratio(caught, label.sum()),
        "f1": ratio(2 * caught, 2 * caught + false_alarms + missed) if both else None,
        "false_alarm_rate": ratio(false_alarms, (~label).sum()),
        "roc_auc": float(roc_auc_score(label, score)) if both else None,
        "pr_auc": float(average_precision_score(label, score)) if both else None,
        "recall_at_1%": recall_at(0.01) if both else None,
        "recall_at_0.1%": recall_at(0.001) if both else None,
        "brier": ratio(np.square(score - label).sum(), len(calls)),
        "calibration_error": ratio(np.abs(np.bincount(bins, score - label)).sum(), len(calls)),
        "uncertain": ratio(len(calls.filter(status=Status.UNCERTAIN.value)), len(calls)),
        "not_scored": ratio(len(calls.filter(status=Status.NOT_SCORED.value)), len(calls)),
    }
