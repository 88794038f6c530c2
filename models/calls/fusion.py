"""Ways to join the views into one logit. Each takes vectors [calls, views, WIDTH], opinions
[calls, views] and `desk` [calls], and returns the logit [calls] and the views' weights [calls, views]."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from models.calls.views.reading import WIDTH

# The cues were written on the training calls, so a free fit trusts the graph views more than new scripts
# bear out. Hence a prior, and a leash.
PRIOR_WEIGHTS = {"structure": 0.18, "lexical": 0.75, "entity": 0.07}
LEASH = 0.1
DESK_DISTRUST = 2.5


class Concatenation(nn.Module):
    """A linear classifier over the vectors side by side, which gives no view a weight of its own."""

    def __init__(self, views: Sequence[str]) -> None:
        super().__init__()
        self.classify = nn.Linear(len(views) * WIDTH, 1)

    def forward(self, vectors: Tensor, opinions: Tensor, desk: Tensor) -> tuple[Tensor, Tensor]:
        return self.classify(vectors.flatten(1)).squeeze(-1), torch.full_like(opinions, 1 / opinions.shape[1])


class StaticFusion(nn.Module):
    """The paper's (equations 11 and 12): attention over the vectors, then a linear classifier.

    It learns which view to trust from calls that the views have learned too, and there wording never fails.
    """

    def __init__(self, views: Sequence[str]) -> None:
        super().__init__()
        self.weigh = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1, bias=False))
        self.classify = nn.Linear(WIDTH, 1)

    def forward(self, vectors: Tensor, opinions: Tensor, desk: Tensor) -> tuple[Tensor, Tensor]:
        weights = self.weigh(vectors).softmax(dim=1)
        return self.classify((weights * vectors).sum(dim=1)).squeeze(-1), weights.squeeze(-1)


class AdaptiveFusion(nn.Module):
    """Attention over the views' own opinions, set for each call by how far each can be trusted.

        α = softmax(log prior + G [relu(t), relu(-t)]),  t = tanh(opinions / 4)
        logit = slope · Σ_v α_v trust_v opinion_v + offset

    Wording fails on a service desk that it has not met, whose talk of loans and accounts it knows only from
    scams. So trust in suspicious wording is exp(-DESK_DISTRUST · desk). Facts always count in full, or a
    scammer could hide behind a desk's greeting.

    It is fitted after the views, to opinions that the lexical heads give of calls they never learned. So
    the weights, and the slope and offset that calibrate the score, are those that new calls deserve.
    """

    prior: Tensor
    distrust: Tensor

    def __init__(self, views: Sequence[str]) -> None:
        super().__init__()
        self.register_buffer("prior", torch.tensor([PRIOR_WEIGHTS[view] for view in views]).log())
        # A model with no graph view knows no facts, so it cannot tell a desk.
        distrusted = [view == "lexical" and len(views) > 1 for view in views]
        self.register_buffer("distrust", DESK_DISTRUST * torch.tensor(distrusted))
        self.gate = nn.Parameter(torch.zeros(2 * len(views), len(views)))
        self.slope = nn.Parameter(torch.tensor(1.0))
        self.offset = nn.Parameter(torch.tensor(0.0))

    def forward(self, vectors: Tensor | None, opinions: Tensor, desk: Tensor) -> tuple[Tensor, Tensor]:
        sureness = torch.tanh(opinions / 4)
        weights = (self.prior + torch.cat([sureness, -sureness], dim=1).relu() @ self.gate).softmax(dim=1)
        weights = weights * (-self.distrust * desk[:, None] * (opinions > 0)).exp()
        logit = self.slope * (weights * opinions).sum(dim=1) + self.offset
        return logit, weights / weights.sum(dim=1, keepdim=True)

    def fit(self, opinions: Tensor, desk: Tensor, label: Tensor, share: Tensor) -> None:
        """`share` weighs the rows, and sums to 1."""
        optimiser = torch.optim.LBFGS(self.parameters(), max_iter=60, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimiser.zero_grad()
            logit, _ = self(None, opinions, desk)
            error = binary_cross_entropy_with_logits(logit, label, share, reduction="sum")
            # Worth one row, so that a few calls that happen to separate cannot make the score certain.
            modesty = (self.slope - 1).square() / len(label)
            total = error + modesty + LEASH * self.gate.square().sum()
            total.backward()
            return total

        optimiser.step(loss)


FUSIONS = {"concatenation": Concatenation, "static": StaticFusion, "adaptive": AdaptiveFusion}
