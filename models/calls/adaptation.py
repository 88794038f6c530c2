"""Fits a trained network to a customer's own calls, which may all be honest."""

from collections.abc import Callable

import polars as pl
from torch import Tensor

from models.calls.design import Recipe
from models.calls.examples import Examples
from models.calls.mvgc import MVGC
from models.calls.ragged import Indices
from models.calls.training import descend

STEPS = 100
RATE = 0.1
MARGIN = 1.0  # in logits


def adapt(
    network: MVGC,
    examples: Examples,
    calls: Indices,
    recipe: Recipe,
    advance: Callable[[], None] = lambda: None,
) -> None:
    """Only the lexical heads learn, and only from examples not yet clearly on the right side.

    The phishing that the network was trained on is not at hand to be replayed, so the least change that
    serves is the safest. What the graph views know of scams stays exactly as it is.
    """
    sign = 2 * examples.calls["label"].cast(pl.Float32).to_torch().to(network.device) - 1

    def loss(batch: Indices) -> Tensor:
        logit = network(examples.inputs.take(batch)).logit
        return (MARGIN - sign[examples.origin[batch]] * logit).relu().mean()

    network.eval().requires_grad_(False)
    network.encoder.requires_grad_(True)
    descend(network.encoder, loss, examples.batches(calls, recipe), RATE * recipe.rate, advance)
