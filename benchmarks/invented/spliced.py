"""Any number of varied calls, as long as a corpus's own and in its styles. For load, never accuracy."""

from pathlib import Path

import numpy as np
import polars as pl

from models.calls.noise import mishear
from records.holdout import is_set_aside

MISHEARD = 0.03


def parted(path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A corpus's calls that are free to use, and those that are set aside for reporting."""
    calls = pl.read_csv(path, schema_overrides={"id": pl.String, "group": pl.String})
    aside = pl.Series([is_set_aside(group) for group in calls["group"]])
    return calls.filter(~aside), calls.filter(aside)


def spliced_calls(corpus: pl.DataFrame, count: int, seed: int = 0) -> pl.DataFrame:
    """id and text. Each is the start of one call and the rest of another of its source, partly misheard."""
    rng = np.random.default_rng(seed)
    texts, sources = corpus["text"].to_list(), corpus["source"].to_list()
    alike = dict(corpus.group_by("source").agg("text").iter_rows())
    calls = []
    for first in rng.integers(len(texts), size=count):
        others, share = alike[sources[first]], rng.uniform(0.2, 0.8)
        start, rest = texts[first], others[rng.integers(len(others))]
        spliced = start[: round(share * len(start))] + rest[round(share * len(rest)) :]
        calls.append(mishear(spliced, MISHEARD, rng))
    return pl.DataFrame({"id": [f"spliced-{seed}-{number}" for number in range(count)], "text": calls})
