"""A mixture of Gaussians over normal rows: p(x) = Σₖ wₖ N(x; μₖ, Σₖ). A row's score is -ln p(x)."""

import warnings
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

BLOCK = 4096  # rows at a time, so that the work stays in the processor's cache

_pools = cache(ThreadpoolController)  # finding them takes as long as a small fit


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
        start: "Mixture | None" = None,
    ) -> Self:
        """Fits two or more finite `rows` [rows, columns].

        No component is narrower than `floor` times a column's variance, so that none collapses on a value
        that many rows share. There are fewer components than asked where the rows cannot support them.
        EM begins from `start`, and keeps its components, if one is given.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        rows = np.asarray(rows, dtype=np.float64)
        centre = rows.mean(axis=0)
        scale = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1.0)
        components = max(1, min(components, len(rows) // (10 * (rows.shape[1] + 1))))
        first = {}
        if start:
            components, whiteners = len(start.weights), start.whiteners * scale[:, None]
            first = {
                "weights_init": start.weights,
                "means_init": (start.means - centre) / scale,
                "precisions_init": whiteners @ whiteners.transpose(0, 2, 1),
            }
        with warnings.catch_warnings(), _pools().limit(limits=1):  # on matrices this small, more only spin
            warnings.simplefilter("ignore", ConvergenceWarning)  # every step of EM leaves a valid density
            fitted = GaussianMixture(components, reg_covar=floor, random_state=seed, **first).fit(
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

    def complete(self, rows: np.ndarray) -> np.ndarray:
        """With each NaN replaced by its likeliest value given the rest of its row, so that a blank is never
        what makes a row unusual."""
        blank = np.isnan(rows)
        counts, completed = blank.sum(axis=1), rows.copy()
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for part in np.array_split(alike, 1 + len(alike) * count**2 // 1_000_000):
                guesses = np.stack([self._guess(k, rows[part], blank[part]) for k in range(len(self.means))])
                completed[part] = guesses[np.argmin([self.score(g) for g in guesses], 0), range(len(part))]
        return completed

    def _guess(self, component: int, rows: np.ndarray, blank: np.ndarray) -> np.ndarray:
        """One component's conditional means, for rows with equally many blanks."""
        mean, whitener = self.means[component], self.whiteners[component]
        precision, gaps = whitener @ whitener.T, blank.nonzero()[1].reshape(len(rows), -1)
        offsets = np.where(blank, 0, rows - mean)
        pull = np.take_along_axis(offsets @ precision, gaps, axis=1)
        within = precision[gaps[:, :, None], gaps[:, None, :]]
        offsets[blank] = -np.linalg.solve(within, pull[..., None]).ravel()
        return np.where(blank, offsets + mean, rows)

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
