"""Training a call model on a table of labelled calls, or adapting one to a customer's own."""

import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl
import torch

from ingest.extractor import Extractor
from ingest.readers import read_labelled
from ingest.transcript import prepare
from models.calls import adaptation
from models.calls.classifier import SHIPPED, Classifier, save
from models.calls.design import NGRAMS, Design, recipe_for
from models.calls.examples import Examples, Reader, invented_calls, with_invented
from models.calls.mvgc import new_network
from models.calls.scorable import why_not_scored
from models.calls.threads import threads_for
from models.calls.training import fit
from models.calls.vocabulary import Vocabulary
from models.metrics import measure
from records.errors import RingtraceError
from records.holdout import is_set_aside
from ringtrace.folders import unused
from ringtrace.progress import Progress, silent
from ringtrace.screening import classify_texts
from ringtrace.settings import Settings

FEWEST_OF_A_LABEL = 20  # to train from nothing
REPORTED = ("calls", "false_alarms", "missed", "precision", "recall", "f1", "uncertain", "not_scored")


def labelled_calls(calls: str | Path | pl.DataFrame) -> pl.DataFrame:
    """The calls with `text` prepared, and the text as it came in `written`."""
    table = calls if isinstance(calls, pl.DataFrame) else read_labelled(Path(calls))
    if missing := {"text", "label"} - set(table.columns):
        raise RingtraceError(f"The calls have no {' or '.join(sorted(missing))} column.")
    if not set(table["label"]) <= {0, 1}:
        raise RingtraceError("Every label must be 1 (phishing) or 0 (honest).")
    place = pl.int_range(pl.len()).cast(pl.String)
    texts, _ = prepare(table.select(pl.col("text").fill_null(""), call=place))
    defaults = {
        "name": place,
        # Calls that a model cannot tell apart are one group, so that a split keeps them together.
        "group": pl.col("text").str.replace_all("[^가-힣]+", ""),
        "source": pl.lit("calls"),
        "scam_type": pl.lit(None, pl.String),
    }
    return table.with_columns(text=texts["text"], written="text").select(
        "text",
        "written",
        pl.col("label").cast(pl.Int8),
        **{
            name: pl.col(name).cast(pl.String).fill_null(default) if name in table.columns else default
            for name, default in defaults.items()
        },
    )


def train_calls(
    calls: str | Path | pl.DataFrame,
    out: str | Path,
    *,
    start_from: str | Path | None = None,
    encoder: str | Path | None = None,
    fine_tune: bool = False,
    steps: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> pl.DataFrame:
    """Trains a model into the folder `out`, and returns its figures on the fifth of the groups set aside.

    `start_from` is "shipped" or a model's folder. The figures are then given before and after.
    """
    out = unused(out, "exists. Give --out a new folder: stored scores name the model that made them.")
    if start_from and (encoder or fine_tune):
        raise RingtraceError("A model keeps its encoder: --from cannot go with --encoder or --fine-tune.")
    if fine_tune and not encoder:
        raise RingtraceError("--fine-tune needs a transformer: give --encoder NAME.")
    table = labelled_calls(calls)
    aside = pl.Series([is_set_aside(group) for group in table["group"]], dtype=pl.Boolean)
    taught = table.filter(~aside, why_not_scored(pl.col("text")).is_null())
    _check_enough(taught, from_nothing=not start_from)

    out.parent.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    first = None if start_from is None else SHIPPED if start_from == "shipped" else Path(start_from)
    if first:
        start = Classifier.load(first)
        network, design, vocabulary = start.network.float(), start.design, start.vocabulary
        recipe, learn = replace(recipe_for(design), steps=adaptation.STEPS), adaptation.adapt
    else:
        design, vocabulary = Design(encoder=str(encoder or NGRAMS), fine_tune=fine_tune), Vocabulary.current()
        network, recipe, learn = new_network(design, vocabulary), recipe_for(design), fit
    recipe = replace(recipe, seed=seed, steps=steps or recipe.steps)
    if design.encoder != NGRAMS and torch.cuda.is_available():
        network.cuda()

    progress("Preparing examples", 0, None)
    read = Reader(Extractor(Settings().ringtrace_cues).extract, vocabulary, network.encoder)
    examples = Examples.of(with_invented(taught), read, recipe.crops)
    step = count(1)
    with threads_for(design):
        rows = np.arange(len(taught))
        learn(network, examples, rows, recipe, lambda: progress("Training", next(step), recipe.steps))
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".ringtrace-") as drafts:
        save(network, design, vocabulary, Path(drafts, "model"))
        if out.exists():
            out.rmdir()
        Path(drafts, "model").replace(out)

    progress("Measuring", 0, None)
    if first is None:
        return _report({"set aside": table.filter(aside)}, {"trained": out})
    # A customer's calls may all be honest, and a model that flagged nothing would look perfect on them.
    scams = invented_calls().filter(label=1).with_columns(written="text")
    parts = {"set aside": table.filter(aside), "trained on": taught, "invented scams": scams}
    return _report(parts, {"before": first, "after": out})


def _check_enough(taught: pl.DataFrame, from_nothing: bool) -> None:
    phishing = int(taught["label"].sum())
    if from_nothing and min(phishing, len(taught) - phishing) < FEWEST_OF_A_LABEL:
        raise RingtraceError(
            f"Training needs {FEWEST_OF_A_LABEL} calls of each label outside the fifth set aside; "
            f"there are {phishing} phishing and {len(taught) - phishing} honest. "
            "To adapt the shipped model to these calls, add --from shipped."
        )
    if taught.is_empty():
        raise RingtraceError(
            "No call is left to learn from, besides those set aside and those that cannot be scored."
        )


def _report(parts: dict[str, pl.DataFrame], models: dict[str, Path]) -> pl.DataFrame:
    """Measured through `classify`, from the folder as saved."""
    rows = [
        {"part": part, "model": name}
        | measure(classify_texts(calls["written"].to_list(), model=folder).with_columns(calls["label"]))
        for part, calls in parts.items()
        for name, folder in models.items()
    ]
    return pl.DataFrame(rows, infer_schema_length=None).select("part", "model", *REPORTED)
