"""How alike calls are, by the names, habits and phrases that they share and that other calls do not.

Calls that tell the same kind of story are a little nearer too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from models.calls.ragged import Ragged
from models.similarity.features import Floats, Reference
from models.similarity.grams import Hashes
from models.similarity.network import NEAREST, Network
from models.similarity.prior import Prior
from models.similarity.recordings import bare
from models.similarity.topics import Topics

LONGEST = 20_000  # characters that are read of a call
CHUNK = 200_000  # characters worked on at once
DENSE = 0.04  # a run that this share of the reference holds is multiplied as a dense column
SETTLED = 50  # calls, under which crowding is partly taken to be the usual
# A score this far above that of an ordinary pair has a strength of a half.
HALF_WAY = 7
FAINTEST = 0.01  # the strength of calls that share anything at all


@dataclass(frozen=True)
class Voice:
    """One call, ready to be compared."""

    words: int  # a hash of them all
    hashes: Hashes
    weights: Floats  # [runs, channels]
    crowding: Floats  # [channels]
    topic: Floats
    strengths: Floats  # with each reference call


@dataclass(frozen=True)
class _Weighed:
    hashes: Ragged
    weights: Ragged
    matrices: list[sparse.csr_array]  # for each channel: [calls, the reference's runs]


class Ranker:
    """Compares any calls, in the light of a reference sample that is the same for all."""

    def __init__(self, texts: Sequence[str], network: Network, prior: Prior, topics: Topics) -> None:
        self.network, self.topics = network, topics
        self.reference = Reference([text[:LONGEST] for text in texts], prior)
        common = self.reference.holders >= max(DENSE * len(texts), 2)
        self._common, self._rare = np.flatnonzero(common), np.flatnonzero(~common)
        self._words = np.array([hash(bare(text)) for text in texts])
        chunks = [self._weighed(chunk, among=True) for chunk in _chunks(texts)]
        stacked = [sparse.vstack(parts, "csr") for parts in zip(*(c.matrices for c in chunks), strict=True)]
        self._columns = [(m[:, self._common].toarray().T, m[:, self._rare].T.tocsr()) for m in stacked]
        cosines = self._cosines(stacked)
        others = cosines[~np.eye(len(texts), dtype=bool)].reshape(len(texts), len(texts) - 1, len(stacked))
        self._crowding = self._crowded(others)
        self._topics = np.concatenate([self._topics_of(chunk) for chunk in _chunks(texts)])
        # An ordinary pair's score: the median in a settled workspace, and in a smaller one partly the usual.
        _, usual, closeness = network.usual
        scores = network.score(network.closeness(cosines), self._crowding[:, None], self._crowding)
        scores += self._topics @ self._topics.T
        self._ordinary = _settled(np.median(scores), network.score(closeness, usual, usual), len(texts) - 1)
        runs = (run for chunk in chunks for run in _runs(chunk))
        self.voices = list(self._voices(texts, runs, cosines, self._crowding, self._topics))

    def outsiders(self, texts: Sequence[str]) -> Iterator[Voice]:
        """The voices of calls that are not in the reference."""
        for chunk in _chunks(texts):
            weighed = self._weighed(chunk, among=False)
            cosines = self._cosines(weighed.matrices)
            yield from self._voices(
                chunk, _runs(weighed), cosines, self._crowded(cosines), self._topics_of(chunk)
            )

    def strengths(self, voice: Voice, others: Sequence[Voice]) -> Floats:
        cosines = np.zeros((len(others), len(voice.crowding)), np.float32)
        if not others:
            return cosines[:, 0]
        if len(voice.hashes):
            # A table of bits passes over most runs, at a fraction of a search's cost.
            held, order = np.zeros(1 << 16, dtype=bool), np.argsort(voice.hashes)
            held[voice.hashes >> 16] = True
            hashes, weights = voice.hashes[order], voice.weights[order]
            for row, other in enumerate(others):
                likely = np.flatnonzero(held[other.hashes >> 16])
                place = hashes.searchsorted(other.hashes[likely]).clip(max=len(hashes) - 1)
                cosines[row] = (hashes[place] == other.hashes[likely]) @ (
                    weights[place] * other.weights[likely]
                )
        same = np.array([other.words == voice.words for other in others])
        crowding, topics = (
            np.array([other.crowding for other in others]),
            np.array([other.topic for other in others]),
        )
        return self._strengths(cosines, voice.crowding, crowding, topics @ voice.topic, same)

    def _topics_of(self, texts: Sequence[str]) -> Floats:
        return self.topics.of([text[:LONGEST] for text in texts])

    def _weighed(self, texts: Sequence[str], among: bool) -> _Weighed:
        found = self.reference.features([text[:LONGEST] for text in texts], among)
        weights = self.network.weigh(found.inputs.T, found.edges, found.rarity)
        shared = np.stack(
            [np.bincount(found.call, w**2 * found.shared, len(texts)) for w in weights.T], axis=1
        )
        norms = self.network.norms(shared, np.bincount(found.call, found.rarity**2, len(texts)))
        order = np.argsort(found.call.astype(np.min_scalar_type(len(texts))), kind="stable")
        counts = np.bincount(found.call, minlength=len(texts))
        weights, columns = (
            weights[order] / norms.astype(np.float32).repeat(counts, axis=0),
            found.column[order],
        )
        known = columns >= 0
        bounds = np.append(0, np.cumsum(known))[np.append(0, np.cumsum(counts))]
        shape = len(texts), len(self.reference.holders)
        matrices = [sparse.csr_array((w, columns[known], bounds), shape) for w in weights[known].T]
        return _Weighed(Ragged(found.hashes[order], counts), Ragged(weights, counts), matrices)

    def _cosines(self, matrices: list[sparse.csr_array]) -> Floats:
        """[calls, reference calls, channels]"""
        products = [
            matrix[:, self._common].toarray() @ common + (matrix[:, self._rare] @ rare).toarray()
            for matrix, (common, rare) in zip(matrices, self._columns, strict=True)
        ]
        return np.stack(products, axis=-1)

    def _crowded(self, cosines: Floats) -> Floats:
        """[calls, channels]. A call that is like no other gains no more than any real one."""
        lowest, usual, _ = self.network.usual
        if not (others := cosines.shape[1]):
            return np.tile(usual, (len(cosines), 1))
        closeness = np.sort(self.network.closeness(cosines), axis=1)
        crowding = self.network.crowding(closeness[:, -NEAREST:].mean(axis=1), closeness.mean(axis=1))
        return _settled(np.maximum(crowding, lowest), usual, others)

    def _voices(
        self,
        texts: Sequence[str],
        runs: Iterator[tuple[Hashes, Floats]],
        cosines: Floats,
        crowding: Floats,
        topics: Floats,
    ) -> Iterator[Voice]:
        for text, (hashes, weights), row, crowded, topic in zip(
            texts, runs, cosines, crowding, topics, strict=True
        ):
            words = hash(bare(text))
            strengths = self._strengths(
                row, crowded, self._crowding, self._topics @ topic, self._words == words
            )
            yield Voice(words, hashes, weights, crowded, topic, strengths)

    def _strengths(
        self, cosines: Floats, crowding_a: Floats, crowding_b: Floats, story: Floats, same: np.ndarray
    ) -> Floats:
        """1 for the same words, 0 for calls that share no syllable, and between them otherwise."""
        scores = self.network.score(self.network.closeness(cosines), crowding_a, crowding_b) + story
        # Below the ordinary this falls slowly, so that faint likenesses still differ.
        above = scores - self._ordinary
        excess = ((above + np.hypot(above, 2)) / 2) ** 2
        strengths = FAINTEST + (1 - FAINTEST) * excess / (excess + HALF_WAY**2)
        return np.where(same, 1, strengths * cosines.any(axis=-1)).astype(np.float32)


def _settled(measured: Any, usual: Any, others: int) -> Any:
    return usual + (measured - usual) * min(others / SETTLED, 1) ** 2


def _runs(weighed: _Weighed) -> Iterator[tuple[Hashes, Floats]]:
    cuts = weighed.hashes.starts[1:]
    return zip(np.split(weighed.hashes.rows, cuts), np.split(weighed.weights.rows, cuts), strict=True)


def _chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    first = size = 0
    for place, text in enumerate(texts, 1):
        size += max(min(len(text), LONGEST), 200)
        if size >= CHUNK or place == len(texts):
            yield texts[first:place]
            first, size = place, 0
