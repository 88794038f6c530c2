"""A mixture of Gaussians over normal rows: p(x) = Σₖ wₖ N(x; μₖ, Σₖ). A row's score is -ln p(x)."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import safetensors.numpy

BLOCK = 4096  # rows at a time, so that the work stays in the processor's cache


@dataclass(frozen=True)
class Mixture:
    weights: np.ndarray  # [components]
    means: np.ndarray  # [components, columns]
    whiteners: np.ndarray  # [components, columns, columns]: upper triangular, W Wᵀ = Σ⁻¹

    @classmethod
    def fit(
        cls,
        rows: np.ndarray,
        components: int = 3,
        *,
        seed: int = 0,
        floor: float = 1e-3,
        most_rows: int = 50_000,
    ) -> Self:
        """Fits two or more finite `rows` [rows, columns], or a seeded sample of `most_rows` of them.

        No component is narrower than `floor` times a column's variance, so that none collapses on a value
        that many rows share. There are fewer components than asked where the rows cannot support them.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        if len(rows) > most_rows:
            rows = rows[np.random.default_rng(seed).choice(len(rows), most_rows, replace=False)]
        rows = np.asarray(rows, dtype=np.float64)
        centre = rows.mean(axis=0)
        scale = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1.0)
        components = max(1, min(components, len(rows) // (10 * (rows.shape[1] + 1))))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # every step of EM leaves a valid density
            fitted = GaussianMixture(components, reg_covar=floor, random_state=seed).fit(
                (rows - centre) / scale
            )
        return cls(
            fitted.weights_, fitted.means_ * scale + centre, fitted.precisions_cholesky_ / scale[:, None]
        )

    def score(self, rows: np.ndarray) -> np.ndarray:
        """[rows]: -ln p(x). Higher is more unusual."""
        scores = np.empty(len(rows))
        for start in range(0, len(rows), BLOCK):
            joint = self._joint(rows[start : start + BLOCK])
            top = joint.max(axis=0)
            scores[start : start + BLOCK] = -top - np.log(np.exp(joint - top).sum(axis=0))
        return scores

    def deviations(self, rows: np.ndarray) -> np.ndarray:
        """[rows, columns]: by how many standard deviations each value is above what the row's other values
        predict, in the component likeliest to have made the row."""
        nearest = self._joint(rows).argmax(axis=0)
        found = np.empty(rows.shape)
        for component, (mean, whitener) in enumerate(zip(self.means, self.whiteners, strict=True)):
            precision, own = whitener @ whitener.T, nearest == component
            found[own] = (rows[own] - mean) @ precision / np.sqrt(precision.diagonal())
        return found

    def _joint(self, rows: np.ndarray) -> np.ndarray:
        """[components, rows]: ln wₖ N(x; μₖ, Σₖ)."""
        joint = np.empty((len(self.weights), len(rows)))
        for component, (mean, whitener) in enumerate(zip(self.means, self.whiteners, strict=True)):
            white = (rows - mean) @ whitener
            peak = np.log(whitener.diagonal()).sum() - len(mean) * np.log(2 * np.pi) / 2
            joint[component] = (
                np.log(self.weights[component]) + peak - np.einsum("ij,ij->i", white, white) / 2
            )
        return joint

    def arrays(self) -> dict[str, np.ndarray]:
        """`Mixture(**arrays)` is the same mixture."""
        return {name: np.ascontiguousarray(array) for name, array in vars(self).items()}

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self.arrays())

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls(**safetensors.numpy.load(stored))
