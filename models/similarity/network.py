"""The small learned part of the ranking: what each run weighs, and how cosines become a score.

Each channel weighs the runs in its own way, and so gives its own cosine. With s = log(cosine + floor),

    score(a, b) = sum over channels of gain * (s(a, b) - crowding(a) - crowding(b))

where a call's crowding comes from its s with its nearest calls and with all: a hubness correction, after
Conneau et al., "Word translation without parallel data" (2018). The arithmetic is written once, for NumPy
arrays here and for tensors in training.
"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from models.similarity.prior import shipped_weights

NEAREST = 5


@dataclass(frozen=True)
class Network:
    first: Any  # [inputs, hidden]
    first_bias: Any
    second: Any  # [hidden, channels]
    second_bias: Any
    edges: Any  # [EDGES, channels]: some syllables begin or end names and habits
    # One for each channel:
    power: Any  # of a run's rarity
    lone: Any  # log of what the runs that no other call holds add to a call's norm
    floor: Any  # log
    gain: Any  # log
    near: Any
    far: Any
    usual: Any  # [3, channels]: the lowest crowding of a real call, the usual one, and the usual s

    @classmethod
    def shipped(cls) -> Self:
        return cls(**{field.name: shipped_weights()[f"network.{field.name}"] for field in fields(cls)})

    def weights(self) -> dict[str, Any]:
        return {f"network.{name}": np.ascontiguousarray(value) for name, value in vars(self).items()}

    def weigh(self, inputs: Any, edges: Any, rarity: Any, xp: Any = np) -> Any:
        """[runs, channels], from [runs, inputs], [2, runs] and [runs]."""
        hidden = (inputs @ self.first + self.first_bias).clip(0)
        learned = hidden @ self.second + self.second_bias + self.edges[edges[0]] + self.edges[edges[1]]
        return xp.exp(learned + xp.log(rarity)[:, None] * self.power)

    def norms(self, shared: Any, plain: Any, xp: Any = np) -> Any:
        """[calls, channels], from the squares of the shared runs' weights and of all runs' rarities."""
        return xp.sqrt(shared + plain[:, None] * xp.exp(self.lone) + 1e-6)

    def closeness(self, cosines: Any, xp: Any = np) -> Any:
        """s, for [..., channels]."""
        return xp.log(cosines + xp.exp(self.floor))

    def crowding(self, nearest: Any, mean: Any) -> Any:
        return nearest * self.near + mean * self.far

    def score(self, closeness: Any, crowding_a: Any, crowding_b: Any, xp: Any = np) -> Any:
        return (closeness - crowding_a - crowding_b) @ xp.exp(self.gain)
