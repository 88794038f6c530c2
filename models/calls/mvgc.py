"""MVGC: three views of a call, aligned by contrast and fused by attention (sections 4.3 and 4.4)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self, cast

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from models.calls.design import NGRAMS, SCAM_TYPES, Design
from models.calls.fusion import FUSIONS
from models.calls.graphs import CallGraphs, in_call_order
from models.calls.objections import objections
from models.calls.ragged import Indices, Ragged
from models.calls.scorable import count_syllables
from models.calls.views.entity import EntityView
from models.calls.views.lexical import Encoder, LexicalView
from models.calls.views.ngrams import NgramEncoder
from models.calls.views.reading import WIDTH, Reading
from models.calls.views.structure import StructureView
from models.calls.vocabulary import Vocabulary
from records.frames import Subgraphs

CALLS_AT_ONCE = 256
DESK_RELATIONS = ["offer_help", "request_service"]
DAMNING = 1.0  # the structural view's logit


@dataclass(frozen=True)
class Inputs:
    graphs: CallGraphs
    words: Ragged
    syllables: Indices  # [calls]
    desk: NDArray[np.float64]  # [calls]: how much each sounds like a customer's call to a service desk
    objections: pl.Series

    @classmethod
    def of(cls, texts: pl.DataFrame, subgraphs: Subgraphs, vocabulary: Vocabulary, encoder: Encoder) -> Self:
        """`desk` is the root of the desk's facts for each 100 syllables, damped in a very short call."""
        at_desk = subgraphs.facts.filter(pl.col("relation").is_in(DESK_RELATIONS))
        counts = np.bincount(in_call_order(at_desk, texts["call"])["place"], minlength=len(texts))
        syllables = texts.select(count_syllables(pl.col("text"))).to_series().cast(pl.Int64).to_numpy()
        return cls(
            CallGraphs.of(texts["call"], subgraphs, vocabulary),
            encoder.prepare(texts["text"].to_list()),
            syllables,
            np.sqrt(counts / (syllables / 100 + 1)),
            objections(texts["call"], subgraphs.facts, syllables),
        )

    def take(self, calls: Indices) -> Self:
        return type(self)(
            self.graphs.take(calls),
            self.words.take(calls),
            self.syllables[calls],
            self.desk[calls],
            self.objections.gather(calls),
        )


@dataclass(frozen=True)
class Output:
    logit: Tensor  # [calls]
    opinions: Tensor  # [calls, views]
    weights: Tensor  # [calls, views]
    scam_type: Tensor  # [calls, scam types], logits
    syllables: Indices  # [calls]
    objections: pl.Series
    readings: dict[str, Reading]

    def frame(self) -> pl.DataFrame:
        """What the flag rule reads. A model with no graph view knows no facts, and so needs none."""
        unaware = list(self.readings) == ["lexical"]
        return pl.DataFrame(
            {
                "logit": self.logit.cpu().numpy(),
                "scam_type": pl.Series(SCAM_TYPES).gather(self.scam_type.argmax(dim=1).cpu().numpy()),
                "syllables": self.syllables,
                "objection": self.objections.clear(len(self.logit)) if unaware else self.objections,
            }
        )


class MVGC(nn.Module):
    def __init__(self, views: Mapping[str, nn.Module], fusion: str) -> None:
        super().__init__()
        self.views = nn.ModuleDict(views)
        self.heads = nn.ModuleDict({name: nn.Linear(WIDTH, WIDTH) for name in views})
        self.fusion = FUSIONS[fusion](list(views))
        self.scam_type = nn.Linear(len(views) * WIDTH, len(SCAM_TYPES))

    @property
    def encoder(self) -> Encoder:
        return cast(LexicalView, self.views["lexical"]).encoder

    @property
    def device(self) -> torch.device:
        return self.scam_type.weight.device

    def forward(self, inputs: Inputs) -> Output:
        graphs = inputs.graphs.batch(self.device)
        readings: dict[str, Reading] = {
            name: view(inputs.words if name == "lexical" else graphs) for name, view in self.views.items()
        }
        if not self.training and {"structure", "lexical"} <= readings.keys():
            readings["lexical"] = _undiluted(readings["lexical"], readings["structure"])
        opinions = torch.stack([reading.logits.mean(dim=1) for reading in readings.values()], dim=1)
        vectors = torch.stack([reading.vector for reading in readings.values()], dim=1)
        logit, weights = self.fusion(vectors, opinions, torch.from_numpy(inputs.desk).to(opinions))
        scam_type = self.scam_type(vectors.flatten(1))
        return Output(logit, opinions, weights, scam_type, inputs.syllables, inputs.objections, readings)

    @torch.no_grad()
    def outputs(self, inputs: Inputs) -> Iterator[Output]:
        """For any number of calls, in bounded memory."""
        self.eval()
        calls = np.arange(len(inputs.words.counts))
        for part in np.array_split(calls, len(calls) // CALLS_AT_ONCE + 1):
            yield self(inputs.take(part))

    def misalignment(self, readings: dict[str, Reading], temperature: float) -> Tensor:
        """InfoNCE, both ways, averaged over pairs of views (equations 9 and 10).

        Two views of one call are the positive pair, and the batch's other calls the negatives.
        """
        points = [functional.normalize(self.heads[name](r.vector)) for name, r in readings.items()]
        similarities = torch.stack([a @ b.T for a, b in combinations(points, 2)]) / temperature
        matched = similarities.log_softmax(dim=1) + similarities.log_softmax(dim=2)
        return -matched.diagonal(dim1=1, dim2=2).mean() / 2


def _undiluted(wording: Reading, facts: Reading) -> Reading:
    """Where the facts are damning, wording is judged by its worst stretch, so small talk cannot bury a scam.

    Elsewhere the whole call counts, as some stretch of a long, unfamiliar call always sounds suspicious.
    """
    alarm = torch.sigmoid(2 * (facts.logits - DAMNING))
    return replace(wording, logits=wording.logits.lerp(wording.worst, alarm))


def new_encoder(design: Design) -> Encoder:
    if design.encoder == NGRAMS:
        return NgramEncoder()
    from models.calls.views.transformer import TransformerEncoder

    return TransformerEncoder(design.encoder, design.fine_tune)


def new_network(design: Design, vocabulary: Vocabulary) -> MVGC:
    makers = {
        "structure": lambda: StructureView(vocabulary),
        "lexical": lambda: LexicalView(new_encoder(design)),
        "entity": lambda: EntityView(vocabulary),
    }
    return MVGC({name: makers[name]() for name in design.views}, design.fusion)
