"""Learns the weights in models/similarity/shipped.safetensors.

    python -m scripts.learn_similarity CALLS.csv

The table has text, label, group and source. Groups that are set aside are never read. The network learns to
find one part of a phishing call from another part, in another transcript where there is one.
"""

import argparse
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import safetensors.numpy
import torch
from rapidfuzz.fuzz import ratio
from scipy import sparse
from torch.nn.functional import cross_entropy

from ingest.transcript import prepare
from models.calls.noise import mishear
from models.similarity.features import EDGES, WIDTH, Reference
from models.similarity.network import NEAREST, Network
from models.similarity.prior import Prior
from models.similarity.topics import Topics
from records.holdout import is_set_aside

SHIPPED = Path(__file__).parents[1] / "models" / "similarity" / "shipped.safetensors"
HIDDEN, STEPS, RATE = 16, 150, 0.02
TRIALS, CALLS_A_TRIAL = 25, 110
SHORTEST = 350  # characters
# How each channel starts: one plain, one for habits and one for what is rare.
POWERS, SCALES, FLOORS = (1, 0.3, 2), (1, 2, 0.25), (0.02, 0.05, 0.01)

Transcripts = list[tuple[str, str | None]]


def read_calls(path: Path) -> pl.DataFrame:
    """The table, with its texts as a workspace would store them."""
    calls = pl.read_csv(path, infer_schema=False).with_row_index("call").cast({"call": pl.String})
    unknown = {"at": pl.lit(None, pl.Datetime("us")), "caller": pl.lit(None, pl.String)}
    raw = calls.with_columns(name="call", callee=pl.lit(None, pl.String), **unknown)
    return calls.drop("call").with_columns(prepare(raw)[0]["text"], pl.col("label").cast(pl.Int64))


def learn_network(calls: pl.DataFrame, prior: Prior, seed: int = 0) -> Network:
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    groups = calls.filter(pl.col("label") == 1).sort("group", "text").partition_by("group")
    recordings = [found for group in groups if (found := _transcripts(group))]
    trials = [_Trial.of(recordings, prior, rng) for _ in range(TRIALS)]
    network = _untaught()
    # Two parts of one call are of a length, which is no clue to anything real. This term takes that up, so
    # that the network has no reason to, and is then thrown away.
    by_length = torch.tensor(1.5, requires_grad=True)
    taught = [
        value.requires_grad_() for name, value in vars(network).items() if name not in ("usual", "edges")
    ]
    rates = ((taught, RATE), ([network.edges.requires_grad_()], RATE / 4), ([by_length], 3 * RATE))
    optimiser = torch.optim.Adam([{"params": values, "lr": rate} for values, rate in rates])
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, STEPS)
    for step in range(STEPS):
        trial = trials[step % TRIALS]
        scores = trial.scores(network)[0] - by_length * (trial.lengths - trial.lengths[:, None]).abs()
        half = len(scores) // 2
        twin = torch.arange(half)
        loss = cross_entropy(scores[:half, half:], twin) + cross_entropy(scores[half:, :half], twin)
        optimiser.zero_grad()
        (loss + cross_entropy(scores, torch.cat([twin + half, twin])) / 2).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        crowding, closeness = map(torch.cat, zip(*(t.scores(network)[1:] for t in trials[:5]), strict=True))
    usual = [crowding.quantile(0.01, dim=0), crowding.quantile(0.5, dim=0), closeness.mean(dim=0)]
    network = replace(network, usual=torch.stack(usual))
    return Network(*(getattr(network, field.name).detach().numpy() for field in fields(Network)))


def _untaught() -> Network:
    each = torch.ones(len(POWERS))
    return Network(
        first=torch.randn(WIDTH, HIDDEN) * 0.13,
        first_bias=torch.zeros(HIDDEN),
        second=torch.randn(HIDDEN, len(POWERS)) * 0.015,
        second_bias=torch.tensor(SCALES).log(),
        edges=torch.zeros(EDGES, len(POWERS)),
        power=torch.tensor(POWERS),
        lone=-each,
        floor=torch.tensor(FLOORS).log(),
        gain=(each * 9 / len(POWERS)).log(),
        near=each * 0.6,
        far=each * 0.25,
        usual=None,
    )


def _transcripts(group: pl.DataFrame) -> Transcripts:
    """Pairs of one recording's transcripts. The second is None where no engine gave one."""
    by_engine = pl.col("source").str.starts_with("whisper")
    heard = group.filter(by_engine)["text"]
    typed = [text for text in group.filter(~by_engine)["text"] if len(text) >= SHORTEST]
    pairs: Transcripts = [
        (a, b) for a in typed for b in heard if 0.85 < len(a) / len(b) < 1.25 and ratio(a, b) > 60
    ]
    return pairs or [(text, None) for text in typed]


def _parts(transcripts: Transcripts, rng: np.random.Generator) -> tuple[str, str]:
    """An earlier and a later part of one recording, with no words shared."""
    a, b = transcripts[rng.integers(len(transcripts))]
    b = b or mishear(a, 0.15, rng)
    if rng.random() < 0.4:
        a, b = b, a
    width = min(1, rng.uniform(500, 4000) / len(a))
    start = rng.uniform(0, 1 - width)
    cut, gap = start + width * rng.uniform(0.35, 0.65), max(0.05 * width, 30 / len(a))
    return a[int(start * len(a)) : int((cut - gap) * len(a))], b[
        int((cut + gap) * len(b)) : int((start + width) * len(b))
    ]


@dataclass(frozen=True)
class _Trial:
    """A small workspace: earlier parts, then the later parts in the same order. Shared runs only."""

    inputs: torch.Tensor
    edges: torch.Tensor
    rarity: torch.Tensor
    places: tuple[np.ndarray, np.ndarray]  # each run's number, and its call
    plain: torch.Tensor
    lengths: torch.Tensor

    @classmethod
    def of(cls, recordings: list[Transcripts], prior: Prior, rng: np.random.Generator) -> "_Trial":
        parts = [_parts(recordings[i], rng) for i in rng.permutation(len(recordings))[:CALLS_A_TRIAL]]
        texts = [part for side in zip(*parts, strict=True) for part in side]
        found = Reference(texts, prior).features(texts, among=True)
        kept = found.shared
        return cls(
            torch.tensor(found.inputs.T[kept]),
            torch.tensor(found.edges[:, kept].astype(np.int64)),
            torch.tensor(found.rarity[kept]),
            (np.unique(found.column[kept], return_inverse=True)[1], found.call[kept]),
            torch.tensor(np.bincount(found.call, found.rarity**2, len(texts))).float(),
            torch.tensor([len(text) + 1.0 for text in texts]).log(),
        )

    def scores(self, network: Network) -> tuple[torch.Tensor, ...]:
        """[calls, calls], and each call's crowding and mean closeness."""
        weights, size = network.weigh(self.inputs, self.edges, self.rarity, torch), len(self.plain)
        products = torch.stack([_Products.apply(w, self.places, size) for w in weights.T], dim=-1)
        norms = network.norms(products.diagonal().T, self.plain, torch)
        closeness = network.closeness(products / norms / norms[:, None], torch)
        itself = torch.eye(size, dtype=torch.bool)
        others = closeness[~itself].reshape(size, size - 1, -1)
        crowding = network.crowding(others.topk(NEAREST, dim=1).values.mean(1), others.mean(1))
        scores = network.score(closeness, crowding, crowding[:, None], torch)
        return scores - 1e4 * itself, crowding, others.mean(1)


class _Products(torch.autograd.Function):
    """The calls' inner products, through SciPy, whose sparse product is many times faster than torch's."""

    @staticmethod
    def forward(context: Any, weights: torch.Tensor, places: tuple[np.ndarray, np.ndarray], size: int) -> Any:
        context.places = places
        context.matrix = sparse.csr_array((weights.numpy(), places), (places[0].max() + 1, size))
        return torch.tensor((context.matrix.T @ context.matrix).toarray())

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> Any:
        return torch.tensor((context.matrix @ (gradient + gradient.T).numpy())[context.places]), None, None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("calls", type=Path)
    calls = read_calls(parser.parse_args().calls)
    calls = calls.filter(~pl.Series([is_set_aside(group) for group in calls["group"]]))
    prior = Prior.learn(calls)
    weights = prior.weights() | learn_network(calls, prior).weights() | Topics.learn(calls).weights()
    safetensors.numpy.save_file(weights, SHIPPED)


if __name__ == "__main__":
    main()
