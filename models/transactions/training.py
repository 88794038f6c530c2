"""From lessons to a scorer with its threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from models.transactions import density, supervised
from models.transactions.density import Density, Method
from models.transactions.lessons import Lessons
from models.transactions.scaling import Scaling
from models.transactions.scorer import DECIMALS, Scorer, scorable
from models.transactions.threshold import Curve, by_budget, figures
from records.errors import RingtraceError

BUDGET = 0.001
FEWEST_NORMAL_ROWS = 20
FEWEST_FRAUDS, FEWEST_FRAUDS_SUPERVISED = 3, 10
MANY_ALARMS = 0.05


@dataclass(frozen=True)
class Training:
    scorer: Scorer
    figures: dict[str, Any]
    curve: Curve | None  # on the labelled rows
    notices: list[str]


@threadpool_limits.wrap(limits=1)  # on matrices this narrow, more threads only spin
def train(lessons: Lessons, method: Method, budget: float | None = None, seed: int = 0) -> Training:
    """The threshold meets `budget` if one is given, and else maximises F2 if there are frauds enough."""
    sample = lessons.normal[: density.FITTED_ROWS]
    scaling = Scaling.fit(np.where(np.isinf(sample), np.nan, sample))
    given = (
        lessons.normal[: None if method == Method.SUPERVISED else density.MOST_ROWS],
        lessons.frauds,
        lessons.honest,
    )
    normal, frauds, honest = (scaling.apply(_usable(rows, scaling)) for rows in given)
    notices = list(lessons.notices)
    if unusable := sum(map(len, given)) - len(normal) - len(frauds) - len(honest):
        notices.append(f"Rows left out for cells that are blank or not numbers: {unusable:,}.")
    _check_enough(method, len(normal), len(frauds))
    # Labels that are mostly frauds say nothing of false alarms, so the normal rows are set against them.
    own_honest = len(honest) >= max(1, len(frauds))

    gate = forest = None
    if method == Method.SUPERVISED:
        order, fitted = np.arange(normal.shape[1]), Density.fit(method, normal, seed)
        pool = np.concatenate([normal, honest])[
            np.random.default_rng(seed).permutation(len(normal) + len(honest))
        ]
        bad, good = (supervised.features(r, fitted.score(r)) for r in map(fitted.complete, (frauds, pool)))
        gate, forest = supervised.fit(bad, good, seed)
        fraud_scores, normal_scores = supervised.held_out_scores(bad, good, seed)
        honest_scores = normal_scores
    else:
        rivals = honest if own_honest else normal[-2 * density.FITTED_ROWS :]
        order, fitted = density.weighted(method, normal, frauds, rivals, seed)
        normal_scores = fitted.held_out_scores(method, normal[:, order], seed)
        fraud_scores = fitted.score(frauds[:, order])
        honest_scores = fitted.score(honest[:, order]) if own_honest else normal_scores
    fraud_scores, honest_scores, normal_scores = (
        scores.round(DECIMALS) for scores in (fraud_scores, honest_scores, normal_scores)
    )

    weight = (len(honest) if own_honest else lessons.normal_count) / len(honest_scores)
    curve = Curve.of(fraud_scores, honest_scores, weight) if len(frauds) >= FEWEST_FRAUDS else None
    if curve and budget is None:
        threshold, rule = round(curve.best(), DECIMALS + 1), "best F2"
    else:
        if budget is None and len(frauds) + len(honest):
            notices.append(f"A threshold by F2 needs {FEWEST_FRAUDS} frauds; the labels have {len(frauds)}.")
        budget = BUDGET if budget is None else budget
        threshold, rule = by_budget(normal_scores, budget), f"budget {budget:g}"
    alarms = float((normal_scores > threshold).mean())
    if budget is None and alarms > MANY_ALARMS:
        notices.append(f"The best F2 flags {alarms:.0%} of normal rows. --budget sets a lower share.")

    names = [lessons.columns[column] for column in order]
    left_out = lessons.left_out
    for why in dict.fromkeys(left_out.values()):
        notices.append(f"Not used ({why}): {', '.join(name for name in left_out if left_out[name] == why)}.")
    summary = {"method": method.value, "threshold": threshold, "rule": rule, "false_alarm_rate": alarms}
    if len(frauds):
        summary |= figures(fraud_scores, honest_scores, threshold, weight)
    summary |= {"normal_rows": lessons.normal_count, "frauds": len(frauds), "columns": len(names)}
    scorer = Scorer(method, names, threshold, scaling.of(order), fitted, gate, forest)
    return Training(scorer, summary, curve, notices)


def _usable(rows: np.ndarray, scaling: Scaling) -> np.ndarray:
    return rows if np.isfinite(rows).all() else rows[scorable(rows, scaling.optional)]


def _check_enough(method: Method, normal: int, frauds: int) -> None:
    if normal < FEWEST_NORMAL_ROWS:
        raise RingtraceError(f"Training needs {FEWEST_NORMAL_ROWS} normal rows; {normal} can be used.")
    if method == Method.SUPERVISED and frauds < FEWEST_FRAUDS_SUPERVISED:
        raise RingtraceError(
            f"The supervised method needs {FEWEST_FRAUDS_SUPERVISED} labelled frauds, and has {frauds}. "
            "Give more with --labelled, or use the default method."
        )
