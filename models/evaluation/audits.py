"""Checks on the data and the extractor, which need no trained model."""

from collections.abc import Callable
from importlib.resources import files

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfTransformer

from models.evaluation.peer import NgramCounts
from records.frames import Extraction

NEAR_DUPLICATE = 0.9
# Every call has these whatever is said, so they are not labelled.
IMPLIED = ["caller", "victim", "requested_action", "mention"]
FIELDS = ("entities", "relations", "qualifiers")


def near_duplicates(ngrams: NgramCounts, parts: pl.DataFrame) -> pl.DataFrame:
    """For each split and seed, the test calls within TF-IDF cosine 0.9 of a training call.

    `parts` has split, seed, index and part.
    """
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(ngrams.counts)
    tested = parts.filter(part="test")["index"].unique().to_numpy()
    pairs = []
    for rows in np.array_split(tested, len(tested) // 256 + 1):
        near, other = (vectors[rows] @ vectors.T >= NEAR_DUPLICATE).nonzero()
        pairs.append(pl.DataFrame({"index": rows[near], "other": other}).cast(pl.UInt32))
    trained = parts.filter(part="train").select("split", "seed", other="index")
    leaked = pl.concat(pairs).join(trained, on="other").select("split", "seed", "index").unique()
    marked = parts.filter(part="test").join(
        leaked.with_columns(leaked=True), on=["split", "seed", "index"], how="left", maintain_order="left"
    )
    share = pl.col("leaked").is_not_null().mean()
    return marked.group_by("split", maintain_order=True).agg(
        test_calls=pl.len() / pl.col("seed").n_unique(), near_duplicates=share
    )


def extractor_audit(written: pl.DataFrame, read: Callable[[pl.DataFrame], Extraction]) -> pl.DataFrame:
    """Precision, recall and F1 of the types found in each passage, for each type and for each field.

    The passages were model-labelled without sight of the extractor, in set-aside calls. Only their offsets
    ship, so `written` (name, and text as in the file) must be the corpus that they index.
    """
    labels = pl.read_ndjson(files("models.evaluation").joinpath("audit_labels.jsonl").read_bytes())
    passages = labels.join(written, left_on="id", right_on="name").with_columns(
        call=pl.format("{} {}", "id", "start"),
        text=pl.col("text").str.slice("start", pl.col("end") - pl.col("start")),
    )
    if passages.is_empty():
        return pl.DataFrame()
    extraction = read(passages.select("call", "text"))
    types = (
        extraction.entities.select("call", "type"),
        extraction.facts.select("call", type="relation"),
        extraction.qualifiers.select("call", type=pl.format("{}={}", "family", "value")),
    )
    found = pl.concat(
        frame.with_columns(field=pl.lit(field)) for field, frame in zip(FIELDS, types, strict=True)
    )
    found = found.filter(~pl.col("type").is_in(IMPLIED)).unique()
    labelled = passages.unpivot(FIELDS, index="call", variable_name="field", value_name="type").explode(
        "type"
    )
    both = found.with_columns(found=1).join(
        labelled.drop_nulls().with_columns(labelled=1),
        on=["call", "field", "type"],
        how="full",
        coalesce=True,
    )
    agreed = (pl.col("found") * pl.col("labelled")).sum()
    return (
        pl.concat([both.with_columns(type=pl.lit("(all)")), both])
        .group_by("field", "type")
        .agg(
            pl.col("labelled", "found").sum(),
            precision=agreed / pl.col("found").sum(),
            recall=agreed / pl.col("labelled").sum(),
            f1=2 * agreed / (pl.col("found").sum() + pl.col("labelled").sum()),
        )
        .fill_nan(None)
        .sort(pl.col("type") != "(all)", "field", "type")
    )
