"""One trial: a row trained on one split with one seed, and its predictions under each condition."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
import torch

from models.calls.adaptation import STEPS, adapt
from models.calls.examples import Examples, Extract, Reader, numbered, with_invented
from models.calls.mvgc import MVGC, Inputs, new_encoder, new_network
from models.calls.ragged import Indices
from models.calls.rule import decide
from models.calls.training import fit
from models.calls.vocabulary import Vocabulary
from models.evaluation.baselines import BASELINES, BaselineView
from models.evaluation.peer import NgramCounts, Peer
from models.evaluation.removal import at_random, most_attended, three_at_random, without
from models.evaluation.rows import FULL, GRAPH, KEY_ROWS, PEER, Row
from models.evaluation.splits import Split, scenarios
from records.holdout import is_set_aside

WHOLE, VALIDATION, ADAPTED = "whole", "validation", "adapted"
PREFIXES = {f"first {characters}": characters for characters in (200, 500, 1000, 2000)}
DROPOUTS = {f"{rate:.0%} of facts dropped": rate for rate in (0.1, 0.2, 0.3)}
MOST_ATTENDED, RANDOM_THREE = "three most attended removed", "three random removed"
CUSTOMER_CALLS = 100

Predictions = Iterator[tuple[str, pl.DataFrame]]


@dataclass(frozen=True)
class Trial:
    """A tuning trial meets no set-aside call, and predicts the validation part instead of the test."""

    split: Split
    row: Row
    seed: int
    rate: float = 1.0
    steps: int | None = None  # in place of the row's
    tuning: bool = False

    @property
    def name(self) -> str:
        return f"{self.split.name}; {self.row.name}; rate {self.rate}; " + (
            "tuning" if self.tuning else f"seed {self.seed}"
        )

    @property
    def probed(self) -> bool:
        """Whether its test calls are also read cut short, and with facts removed."""
        return (
            self.row in KEY_ROWS and self.split.kind == "random" and not (self.split.without or self.tuning)
        )


class Bench:
    """The calls, and whatever can be computed once for all trials."""

    def __init__(self, calls: pl.DataFrame, new_extract: Callable[[], Extract]) -> None:
        self.extract = new_extract()
        self.vocabulary = Vocabulary.current()
        texts = numbered(calls["text"].to_list())
        extraction = self.extract(texts)
        self.calls = calls.with_columns(
            scenarios(texts, extraction),
            set_aside=pl.Series([is_set_aside(group) for group in calls["group"]]),
            facts=np.bincount(extraction.facts["call"].cast(pl.Int64), minlength=len(calls)),
        )
        self._examples: dict[tuple, tuple[Reader, Examples]] = {}

    @cached_property
    def ngrams(self) -> NgramCounts:
        return NgramCounts(self.calls["text"].to_list())

    def examples(self, row: Row) -> tuple[Reader, Examples]:
        design = row.design
        key = (design.encoder, design.fine_tune, design.radius, row.recipe.crops)
        if key not in self._examples:
            read = Reader(self.extract, self.vocabulary, new_encoder(design), design.radius)
            self._examples[key] = read, Examples.of(with_invented(self.calls), read, row.recipe.crops)
        return self._examples[key]

    def run(self, trial: Trial) -> pl.DataFrame:
        calls = self.calls.with_columns(trial.split.parts(self.calls, trial.seed)).with_row_index()
        if trial.tuning:
            calls = calls.filter(~pl.col("set_aside"))
        train = calls.filter(part="train")["index"].to_numpy().astype(np.int64)
        test = calls.filter(part="validation" if trial.tuning else "test")
        predictions = (
            self._peer(trial, train, test) if trial.row == PEER else self._network(trial, train, test)
        )
        return pl.concat(
            test.select("name", "source", "label", "set_aside", "facts", true_type="scam_type")
            .hstack(decided)
            .with_columns(condition=pl.lit(VALIDATION if trial.tuning else condition))
            for condition, decided in predictions
        ).with_columns(
            split=pl.lit(trial.split.name), row=pl.lit(trial.row.name), seed=trial.seed, rate=trial.rate
        )

    def _peer(self, trial: Trial, train: Indices, test: pl.DataFrame) -> Predictions:
        peer = Peer(self.ngrams, train, self.calls["label"].to_numpy()[train], trial.rate)
        yield WHOLE, peer.answer(test["text"])
        for condition, characters in PREFIXES.items() if trial.probed else ():
            yield condition, peer.answer(test["text"].str.head(characters))

    def _network(self, trial: Trial, train: Indices, test: pl.DataFrame) -> Predictions:
        row, rng = trial.row, np.random.default_rng(trial.seed)
        read, examples = self.examples(row)
        recipe = replace(row.recipe, seed=trial.seed, rate=trial.rate, steps=trial.steps or row.recipe.steps)
        torch.manual_seed(trial.seed)
        if row.baseline:
            network = MVGC({"structure": BaselineView(BASELINES[row.baseline], self.vocabulary)}, "adaptive")
        else:
            network = new_network(row.design, self.vocabulary)
        fit(network, examples, train, recipe)

        def answer(inputs: Inputs, texts: pl.Series = test["text"]) -> pl.DataFrame:
            return decide(texts, pl.concat(output.frame() for output in network.outputs(inputs)))

        whole = examples.inputs.take(test["index"].to_numpy().astype(np.int64))
        yield WHOLE, answer(whole)
        if trial.probed:
            for condition, characters in PREFIXES.items():
                prefixes = test["text"].str.head(characters)
                yield condition, answer(read(prefixes.to_list()), prefixes)
            texts = test["text"].to_list()
            extraction = self.extract(numbered(texts))
            removals = {condition: at_random(extraction, rate, rng) for condition, rate in DROPOUTS.items()}
            if row == GRAPH:
                removals[MOST_ATTENDED] = most_attended(network, whole)
                removals[RANDOM_THREE] = three_at_random(extraction, rng)
            for condition, facts in removals.items():
                yield condition, answer(read(texts, without(extraction, facts)))
        customer = self.calls.with_row_index().filter(source=trial.split.without, label=0, set_aside=False)
        if row == FULL and len(customer):
            own = customer.sample(min(CUSTOMER_CALLS, len(customer)), seed=trial.seed)["index"]
            adapt(network, examples, own.to_numpy().astype(np.int64), replace(recipe, steps=STEPS))
            yield ADAPTED, answer(whole)
