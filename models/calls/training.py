"""Fits a network to examples."""

from collections.abc import Callable

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot

from models.calls.design import SCAM_TYPES, Recipe
from models.calls.examples import Examples, blind_heads, shares
from models.calls.fusion import AdaptiveFusion
from models.calls.mvgc import MVGC, Inputs, Output
from models.calls.ragged import Indices
from models.calls.views.lexical import HEADS

UNTYPED = -1
# The score is calibrated for traffic in which this share of the honest calls is of kinds never seen.
UNFAMILIAR = 0.5


def fit(
    network: MVGC,
    examples: Examples,
    calls: Indices,
    recipe: Recipe,
    advance: Callable[[], None] = lambda: None,
) -> None:
    """Trains on the examples of `calls` alone, which count rows of `examples.calls`."""
    table, device = examples.calls, network.device
    if recipe.invented:
        calls = np.union1d(calls, np.flatnonzero(table["invented"]))
    label = table["label"].cast(pl.Float32).to_torch().to(device)
    scam_type = table["scam_type"].replace_strict(SCAM_TYPES, range(len(SCAM_TYPES)), default=UNTYPED)
    types = scam_type.cast(pl.Int64).to_torch().to(device)
    blind = torch.zeros(len(table), dtype=torch.int64, device=device)
    blind[calls] = torch.from_numpy(blind_heads(table[calls])).to(device)
    adaptive = network.fusion if isinstance(network.fusion, AdaptiveFusion) else None

    def loss(batch: Indices) -> Tensor:
        origin = examples.origin[batch]
        output = network(examples.inputs.take(batch))
        total = _views_loss(output, label[origin], types[origin], blind[origin] if adaptive else None)
        if not adaptive:
            total = total + binary_cross_entropy_with_logits(output.logit, label[origin])
        if recipe.alignment and len(output.readings) > 1:
            total = total + recipe.alignment * network.misalignment(output.readings, recipe.temperature)
        return total

    network.train()
    descend(network, loss, examples.batches(calls, recipe), recipe.rate, advance)
    network.eval()
    if adaptive:
        share = torch.from_numpy(shares(table[calls])).to(label)
        adaptive.fit(*_opinions(network, examples.inputs.take(calls), label[calls], share, blind[calls]))


def descend(
    module: nn.Module,
    loss: Callable[[Indices], Tensor],
    batches: Indices,
    rate: float,
    advance: Callable[[], None],
) -> None:
    """A step for each batch. Hashed tables use Adagrad, so a rare n-gram learns as fast as a common one."""
    tables = [part.weight for part in module.modules() if isinstance(part, nn.EmbeddingBag)]
    dense = {name: p for name, p in module.named_parameters() if not any(p is table for table in tables)}
    groups: list[dict] = [
        {"params": [p for name, p in dense.items() if ("pretrained." in name) == pretrained], "lr": lr * rate}
        for pretrained, lr in ((False, 0.01), (True, 3e-5))
    ]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, weight_decay=0.05, fused=True)]
    if tables:
        optimisers.append(torch.optim.Adagrad(tables, lr=0.1 * rate, initial_accumulator_value=2e-6))
    schedules = [torch.optim.lr_scheduler.LinearLR(o, 1.0, 0.1, len(batches)) for o in optimisers]
    torch.sparse.check_sparse_tensor_invariants.disable()  # the default, but torch warns unless it is said
    for batch in batches:
        module.zero_grad()
        loss(batch).backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        advance()


def _views_loss(output: Output, label: Tensor, scam_type: Tensor, blind: Tensor | None) -> Tensor:
    """Each view must classify alone, or it would lean on the others and fail with them."""
    loss = cross_entropy(output.scam_type, scam_type, ignore_index=UNTYPED, reduction="sum") / len(label)
    for name, reading in output.readings.items():
        sighted = 1.0 - one_hot(blind, HEADS) if name == "lexical" and blind is not None else None
        target = label[:, None].expand_as(reading.logits)
        loss = loss + binary_cross_entropy_with_logits(reading.logits, target, sighted)
    return loss


def _opinions(
    network: MVGC, inputs: Inputs, label: Tensor, share: Tensor, blind: Tensor
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Rows to fit the fusion to, of whole calls, since crops hold less evidence than calls do.

    Every call is read by its blind head. An honest call is also read by all heads, as a familiar kind.
    """
    outputs = list(network.outputs(inputs))
    familiar = torch.cat([output.opinions for output in outputs])
    unfamiliar = familiar.clone()
    if "lexical" in network.views:
        heads = torch.cat([output.readings["lexical"].logits for output in outputs])
        unfamiliar[:, list(network.views).index("lexical")] = heads.gather(1, blind[:, None]).squeeze(1)
    honest, desk = label == 0, torch.from_numpy(inputs.desk).to(label)
    return (
        torch.cat([unfamiliar, familiar[honest]]),
        torch.cat([desk, desk[honest]]),
        torch.cat([label, label[honest]]),
        torch.cat([share.where(~honest, share * UNFAMILIAR), share[honest] * (1 - UNFAMILIAR)]),
    )
