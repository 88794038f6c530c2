"""What every view returns, and the pooling that the two graph views share."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from models.calls.views.groups import sum_by

WIDTH = 32
DROPOUT = 0.1
NONE = torch.empty(0)


@dataclass(frozen=True)
class Reading:
    vector: Tensor  # [calls, WIDTH]
    logits: Tensor  # [calls, heads]: the view's own opinion
    attention: Tensor = NONE  # over facts for a graph view, over windows for the lexical view
    qualifier_attention: Tensor = NONE
    worst: Tensor = NONE  # [calls, heads]: the lexical view's opinion of a call's most suspicious stretch


def embedding(names: list[str], width: int = WIDTH) -> nn.Embedding:
    """Row 0, for a name that the model has never seen, stays zero."""
    table = nn.Embedding(len(names) + 1, width, padding_idx=0)
    table.weight.data *= 0.3
    return table


class EvidencePool(nn.Module):
    """Attention pooling in which a node can only add suspicion.

        e_i = softplus(w · x_i)
        logit = prior + gain · log(1 + Σ_kind sqrt(Σ_{i of that kind} e_i²))

    A call with nothing suspicious in it stays at the prior however unfamiliar it is, and saying one
    kind of thing ten times counts for less than saying ten kinds. A node's attention is its share of
    the sum, so it tells how much of the logit rests on that node.
    """

    def __init__(self, kinds: int) -> None:
        super().__init__()
        self.kinds = kinds
        self.weigh = nn.Linear(WIDTH, 1)
        nn.init.constant_(self.weigh.bias, -1.0)
        self.prior = nn.Parameter(torch.tensor(-3.0))
        self.gain = nn.Parameter(torch.tensor(0.9))

    def forward(self, x: Tensor, kind: Tensor, call: Tensor, size: int) -> Reading:
        squared = nn.functional.softplus(self.weigh(x)).squeeze(-1).square()
        group = call * self.kinds + kind
        norms = (sum_by(squared, group, size * self.kinds) + 1e-12).sqrt()
        share = squared / norms[group]
        total = sum_by(share, call, size)
        attention = share / (total[call] + 1e-30)
        vector = sum_by(attention[:, None] * x, call, size)
        return Reading(vector, (self.prior + self.gain.exp() * total.log1p())[:, None], attention)
