"""Labelled calls as training examples: each call whole, and many crops of it as if misheard."""

import tomllib
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from models.calls.design import Recipe
from models.calls.mvgc import Inputs
from models.calls.noise import crop, mishear
from models.calls.ragged import Indices
from models.calls.views.lexical import HEADS, Encoder
from models.calls.vocabulary import Vocabulary
from records.frames import Extraction
from records.subgraphs import RADIUS, subgraphs_of

Extract = Callable[[pl.DataFrame], Extraction]

# `text` is prepared: masked, with no speaker labels.
LABELLED = ("text", "label", "group", "source", "scam_type")
MOST_CROPS_OF_A_CALL = 24
SHORTEST_CROP, LONGEST_CROP = 80, 2000  # characters
WORST_MISHEARING = 0.2


def invented_calls() -> pl.DataFrame:
    """Calls of kinds that public corpora lack, written and labelled by a language model."""
    rows = [
        (call["text"], call["label"], f"{path.name} {i}", f"invented {path.name}", call.get("scam_type"))
        for path in sorted(files("models.calls").joinpath("invented").iterdir(), key=lambda path: path.name)
        if path.name.endswith(".toml")
        for i, call in enumerate(tomllib.loads(path.read_text(encoding="utf-8"))["call"])
    ]
    return pl.DataFrame(rows, LABELLED, orient="row", infer_schema_length=None)


def with_invented(calls: pl.DataFrame) -> pl.DataFrame:
    """The calls, in their order, then the invented ones."""
    parts = [
        calls.select(LABELLED).with_columns(invented=False),
        invented_calls().with_columns(invented=True),
    ]
    # A group's calls share a script, so those without a type take their group's.
    typed = pl.col("scam_type").fill_null(pl.col("scam_type").drop_nulls().first().over("group"))
    return pl.concat(parts, how="vertical_relaxed").with_columns(typed)


def shares(calls: pl.DataFrame) -> NDArray[np.float64]:
    """How often to draw each call: both labels alike, and a source by the root of its size.

    The invented honest calls count double: they are few, and the only ones of most kinds.
    """
    size = pl.len().over("label", pl.when("invented").then(pl.lit("invented")).otherwise("source"))
    weight = size.pow(-0.5) * pl.when(pl.col("invented"), pl.col("label") == 0).then(2).otherwise(1)
    weights = calls.with_columns(weight=weight).select(
        pl.col("weight") / pl.col("weight").sum().over("label")
    )
    return weights["weight"].to_numpy() / calls["label"].n_unique()


def blind_heads(calls: pl.DataFrame) -> Indices:
    """For each call, the lexical head that must never learn from it.

    An honest source is hidden from one head whole, so that head meets it as the model will meet a new
    customer's calls. Phishing is hidden by group, as new phishing is mostly new recordings of old scripts.
    """
    honest = (
        calls.filter(pl.col("label") == 0)["source"].value_counts().sort("count", "source", descending=True)
    )
    heads = {source: place % HEADS for place, source in enumerate(honest["source"])}
    return np.array(
        [
            heads[source] if label == 0 and len(heads) > 1 else zlib.crc32(group.encode()) % HEADS
            for label, source, group in calls.select("label", "source", "group").iter_rows()
        ]
    )


@dataclass(frozen=True)
class Reader:
    """The way from prepared texts to a network's inputs."""

    extract: Extract
    vocabulary: Vocabulary
    encoder: Encoder
    radius: int = RADIUS

    def __call__(self, texts: list[str], extraction: Extraction | None = None) -> Inputs:
        frame = numbered(texts)
        subgraphs = subgraphs_of(extraction or self.extract(frame), self.radius)
        return Inputs.of(frame, subgraphs, self.vocabulary, self.encoder)


def numbered(texts: list[str]) -> pl.DataFrame:
    """TEXTS, with each text's place as its id."""
    return pl.DataFrame({"text": texts}, {"text": pl.String}).with_row_index("call").cast(pl.String)


@dataclass(frozen=True)
class Examples:
    """Example i is call i, whole and clean, for each of the calls. The crops follow."""

    calls: pl.DataFrame  # LABELLED, and `invented`
    origin: Indices  # each example's call
    inputs: Inputs

    @classmethod
    def of(cls, calls: pl.DataFrame, read: Reader, crops: int) -> Self:
        rng = np.random.default_rng(0)
        texts = calls["text"].to_list()
        counts = np.minimum(np.rint(shares(calls) * crops), MOST_CROPS_OF_A_CALL).astype(np.int64)
        origin = np.repeat(np.arange(len(calls)), counts)
        lengths = np.exp(rng.uniform(np.log(SHORTEST_CROP), np.log(LONGEST_CROP), len(origin))).astype(
            np.int64
        )
        rates = rng.random(len(origin)) ** 2 * WORST_MISHEARING
        cropped = [
            mishear(crop(texts[call], length, rng), rate, rng)
            for call, length, rate in zip(origin, lengths, rates, strict=True)
        ]
        return cls(calls, np.concatenate([np.arange(len(calls)), origin]), read(texts + cropped))

    def batches(self, calls: Indices, recipe: Recipe) -> Indices:
        """[steps, batch]: examples of these calls alone."""
        share = np.zeros(len(self.calls))
        share[calls] = shares(self.calls[calls])
        chance = (share / np.bincount(self.origin))[self.origin]
        return np.random.default_rng(recipe.seed).choice(len(chance), (recipe.steps, recipe.batch), p=chance)
