import polars as pl
import pytest

from models.metrics import measure


def calls(labels, scores):
    def status(score):
        return (
            "not scored"
            if score is None
            else "flagged"
            if score >= 0.5
            else "uncertain"
            if score >= 0.2
            else "not flagged"
        )

    rows = [
        (label, score, status(score) == "flagged", status(score))
        for label, score in zip(labels, scores, strict=True)
    ]
    schema = {"label": pl.Int8, "score": pl.Float64, "flagged": pl.Boolean, "status": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def test_every_measure_against_worked_values():
    measured = measure(calls([1, 0, 1, 1, 0, 1], [1.0, 0.95, 0.75, 0.35, 0.15, None]))
    assert measured == pytest.approx(
        {
            "calls": 6,
            "false_alarms": 1,
            "missed": 2,  # the uncertain call, and the one not scored
            "accuracy": 3 / 6,
            "precision": 2 / 3,
            "recall": 2 / 4,
            "f1": 4 / 7,
            "false_alarm_rate": 1 / 2,
            "roc_auc": (2 + 1 + 1 + 0) / 8,
            "pr_auc": (1 + 2 / 3 + 3 / 4 + 4 / 6) / 4,
            "recall_at_1%": 1 / 4,
            "recall_at_0.1%": 1 / 4,
            "brier": (0 + 0.95**2 + 0.25**2 + 0.65**2 + 0.15**2 + 1) / 6,
            "calibration_error": (0.95 + 0.25 + 0.65 + 0.15 + 1) / 6,
            "uncertain": 1 / 6,
            "not_scored": 1 / 6,
        }
    )


def test_errors_within_a_bin_cancel_in_calibration():
    assert measure(calls([1, 1, 1, 0], [0.75] * 4))["calibration_error"] == pytest.approx(0)


def test_recall_at_a_rate_allows_exactly_that_many_false_alarms():
    # From the top: phishing, 1 honest, phishing, 9 honest, phishing, 1 honest, phishing, the other 989.
    labels = [1, 0, 1, *[0] * 9, 1, 0, 1, *[0] * 989]
    measured = measure(calls(labels, [1 - rank / 2000 for rank in range(len(labels))]))
    assert (measured["recall_at_0.1%"], measured["recall_at_1%"]) == (2 / 4, 3 / 4)


def test_recall_at_a_rate_counts_tied_scores():
    measured = measure(calls([1, 0] * 4 + [0] * 196, [0.9, 0.9, 0.8, 0.8, 0.7, 0.7, 0.6, 0.6] + [0.1] * 196))
    assert measured["recall_at_1%"] == 2 / 4


def test_a_measure_that_needs_an_absent_label_is_none():
    honest, phishing = (measure(calls([label] * 2, [0.9, 0.1])) for label in (0, 1))
    assert (honest["false_alarm_rate"], honest["recall"]) == (0.5, None)
    assert (phishing["false_alarm_rate"], phishing["recall"]) == (None, 0.5)
    assert {each[name] for each in (honest, phishing) for name in ("precision", "f1", "roc_auc")} == {None}
    assert set(measure(calls([], [])).values()) == {0, None}
