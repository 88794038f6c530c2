"""Fits a network to examples."""

from collections.abc import Callable

import numpy as np
import polars as pl
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot

from models.calls.design import SCAM_TYPES, Recipe
from models.calls.examples import Examples, blind_heads, shares
from models.calls.fusion import AdaptiveFusion
from models.calls.mvgc import MVGC, Inputs, Output
from models.calls.ragged import Indices
from models.calls.views.lexical import HEADS

UNTYPED = -1


def fit(
    network: MVGC,
    examples: Examples,
    calls: Indices,
    recipe: Recipe,
    advance: Callable[[], None] = lambda: None,
) -> None:
    """Trains on the examples of `calls` alone, which count rows of `examples.calls`."""
    table, device = examples.calls, network.calibration.device
    if recipe.invented:
        calls = np.union1d(calls, np.flatnonzero(table["invented"]))
    label = table["label"].cast(pl.Float32).to_torch().to(device)
    scam_type = table["scam_type"].replace_strict(SCAM_TYPES, range(len(SCAM_TYPES)), default=UNTYPED)
    types = scam_type.cast(pl.Int64).to_torch().to(device)
    blind = torch.zeros(len(table), dtype=torch.int64, device=device)
    blind[calls] = torch.from_numpy(blind_heads(table[calls])).to(device)
    cross_fitted = isinstance(network.fusion, AdaptiveFusion)

    optimisers = new_optimisers(network, recipe.rate)
    schedules = [torch.optim.lr_scheduler.LinearLR(o, 1.0, 0.1, recipe.steps) for o in optimisers]
    drawn = examples.draw(calls, recipe.steps * recipe.batch, np.random.default_rng(recipe.seed))
    network.train()
    torch.sparse.check_sparse_tensor_invariants.disable()  # the default, but torch warns unless it is said
    for batch in drawn.reshape(recipe.steps, recipe.batch):
        origin = examples.origin[batch]
        heads = blind[origin] if cross_fitted else None
        output = network(examples.inputs.take(batch), heads)
        loss = _loss(output, label[origin], types[origin], heads)
        if recipe.alignment and len(output.readings) > 1:
            loss = loss + recipe.alignment * network.misalignment(output.readings, recipe.temperature)
        network.zero_grad()
        loss.backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        advance()
    if cross_fitted:
        _calibrate(network, examples.inputs.take(calls), table[calls], blind[calls])
    network.eval()


def new_optimisers(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Adagrad for the hashed tables, so that a rare n-gram learns as fast as a common one."""
    tables = [module.weight for module in network.modules() if isinstance(module, nn.EmbeddingBag)]
    pretrained: list[Tensor] = []
    fresh: list[Tensor] = []
    for name, parameter in network.named_parameters():
        if parameter.requires_grad and not any(parameter is table for table in tables):
            (pretrained if ".pretrained." in name else fresh).append(parameter)
    groups: list[dict] = [{"params": fresh}, {"params": pretrained, "lr": 3e-5 * rate}]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(groups, lr=0.01 * rate, weight_decay=0.05, fused=True)
    ]
    if tables:
        optimisers.append(torch.optim.Adagrad(tables, lr=0.1 * rate, initial_accumulator_value=2e-6))
    return optimisers


def _loss(output: Output, label: Tensor, scam_type: Tensor, blind: Tensor | None) -> Tensor:
    """Each view must also classify alone, or it would lean on the others and fail with them."""
    loss = binary_cross_entropy_with_logits(output.logit, label)
    for name, reading in output.readings.items():
        sighted = 1.0 - one_hot(blind, HEADS) if name == "lexical" and blind is not None else None
        target = label[:, None].expand_as(reading.logits)
        loss = loss + binary_cross_entropy_with_logits(reading.logits, target, sighted)
    mistyped = cross_entropy(output.scam_type, scam_type, ignore_index=UNTYPED, reduction="sum")
    return loss + mistyped / len(label)


def _calibrate(network: MVGC, inputs: Inputs, calls: pl.DataFrame, blind: Tensor) -> None:
    """Platt scaling on whole calls, each read by its blind head: crops hold less evidence than calls do."""
    logits = network.predict(inputs, blind).select("logit")
    platt = LogisticRegression().fit(logits, calls["label"], shares(calls) * len(calls))
    network.calibration.copy_(torch.tensor([platt.coef_.item(), platt.intercept_.item()]))
