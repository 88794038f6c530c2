"""Fits a trained network to a customer's own calls, which may all be honest."""

from collections.abc import Callable

import numpy as np
import polars as pl
from torch.nn.functional import relu

from models.calls.design import Recipe
from models.calls.examples import Examples
from models.calls.mvgc import MVGC
from models.calls.ragged import Indices
from models.calls.training import new_optimisers

STEPS = 100
MARGIN = 2.0  # in logits


def adapt(
    network: MVGC,
    examples: Examples,
    calls: Indices,
    recipe: Recipe,
    advance: Callable[[], None] = lambda: None,
) -> None:
    """Only the lexical heads learn, and only from examples that are not yet clearly on the right side.

    The phishing that the network was trained on is not at hand to be replayed, so the least change that
    serves is the safest. What the graph views know of scams stays exactly as it is.
    """
    lexical = network.views["lexical"]
    sign = 2 * examples.calls["label"].cast(pl.Float32).to_torch().to(network.calibration.device) - 1
    optimisers = new_optimisers(network.encoder, recipe.rate * 0.1)
    drawn = examples.draw(calls, recipe.steps * recipe.batch, np.random.default_rng(recipe.seed))
    for batch in drawn.reshape(recipe.steps, recipe.batch):
        logits = lexical(examples.inputs.words.take(batch)).logits.mean(dim=1)
        lexical.zero_grad()
        relu(MARGIN - sign[examples.origin[batch]] * logits).mean().backward()
        for optimiser in optimisers:
            optimiser.step()
        advance()
