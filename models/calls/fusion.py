"""Ways to join the views into one logit, each with a weight for every view."""

import torch
from torch import Tensor, nn

from models.calls.views.reading import WIDTH


class Concatenation(nn.Module):
    """A linear classifier over the views' vectors side by side, which gives no view a weight of its own."""

    def __init__(self, views: int) -> None:
        super().__init__()
        self.classify = nn.Linear(views * WIDTH, 1)

    def forward(self, vectors: Tensor, opinions: Tensor) -> tuple[Tensor, Tensor]:
        return self.classify(vectors.flatten(1)).squeeze(-1), torch.full_like(opinions, 1 / opinions.shape[1])


class StaticFusion(nn.Module):
    """The paper's (equations 11 and 12): attention over the views' vectors, then a linear classifier.

    It learns which view to trust from calls that the views have learned too, and there wording never fails.
    """

    def __init__(self, views: int) -> None:
        super().__init__()
        self.weigh = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1, bias=False))
        self.classify = nn.Linear(WIDTH, 1)

    def forward(self, vectors: Tensor, opinions: Tensor) -> tuple[Tensor, Tensor]:
        weights = self.weigh(vectors).softmax(dim=1)
        return self.classify((weights * vectors).sum(dim=1)).squeeze(-1), weights.squeeze(-1)


class AdaptiveFusion(nn.Module):
    """Attention over the views' own opinions, set call by call from how they agree.

    In training, the lexical opinion comes from a head that never learned this call or its kind, so the
    weights are those that each view deserves on a new customer's calls.
    """

    def __init__(self, views: int) -> None:
        super().__init__()
        self.weigh = nn.Sequential(nn.Linear(views, 16), nn.Tanh(), nn.Linear(16, views))
        self.scale = nn.Parameter(torch.zeros(views))
        self.shift = nn.Parameter(torch.zeros(views))

    def forward(self, vectors: Tensor, opinions: Tensor) -> tuple[Tensor, Tensor]:
        """vectors [calls, views, WIDTH] and opinions [calls, views], to logit [calls], weights."""
        opinions = opinions.detach()
        weights = self.weigh(torch.tanh(opinions / 4)).softmax(dim=1)
        return (weights * (opinions * self.scale.exp() + self.shift)).sum(dim=1), weights


FUSIONS = {"concatenation": Concatenation, "static": StaticFusion, "adaptive": AdaptiveFusion}
