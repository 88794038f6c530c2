"""The lexical view (MVGC, section 4.3): the wording of the whole call, window by window."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from models.calls.ragged import Indices, Ragged, ranks
from models.calls.views.groups import mean_by, sum_by
from models.calls.views.reading import WIDTH, Reading
from records.canonical import Canonical

# Each head is trained blind to a different part of the data. See models/calls/examples.py.
HEADS = 4
MEANING = 16
STRETCH = 640  # syllables: about two minutes of speech


@dataclass(frozen=True)
class Windows:
    """Calls cut into stretches of nearly equal length, which leave nothing out."""

    call: Indices
    start: Indices  # in syllables, from the start of the call
    end: Indices

    @classmethod
    def over(cls, lengths: Indices, syllables: int) -> Self:
        counts = np.maximum(1, np.rint(lengths / syllables)).astype(np.int64)
        call, rank = np.repeat(np.arange(len(lengths)), counts), ranks(counts)
        return cls(call, rank * lengths[call] // counts[call], (rank + 1) * lengths[call] // counts[call])

    def spans(self, canonical: Canonical) -> tuple[Indices, Indices]:
        """Each window's start and end in its call's text. A call with no Hangul has one empty window."""
        offsets, first = np.append(canonical.offsets, 0), canonical.bounds[self.call]
        spoken = self.end > self.start
        return offsets[first + self.start] * spoken, (offsets[first + self.end - 1] + 1) * spoken


class Encoder(nn.Module, ABC):
    """Turns wording into numbers."""

    window: int  # syllables

    @abstractmethod
    def prepare(self, texts: Sequence[str]) -> Ragged:
        """All the work that training cannot change, done once for each text."""

    @abstractmethod
    def forward(self, prepared: Ragged) -> tuple[Tensor, Tensor, Tensor]:
        """For each of `Windows.over(lengths, self.window)`: evidence [W, HEADS], meaning [W, MEANING]
        and its call [W]."""

    def save(self, folder: Path) -> None:
        """Writes whatever the encoder needs beyond the network's own weights."""

    @abstractmethod
    def settle(self, device: str | None) -> None:
        """Readies it to score, once the network is in double precision and on the device, if one is named."""


class LexicalView(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.project = nn.Sequential(nn.Linear(HEADS + MEANING, WIDTH), nn.Tanh())

    def forward(self, prepared: Ragged) -> Reading:
        size = len(prepared.counts)
        evidence, meaning, call = self.encoder(prepared)
        evidence, meaning = (part.to(next(self.project.parameters())) for part in (evidence, meaning))
        # A mean, because the most suspicious window of a long, unfamiliar call is always suspicious.
        logits = mean_by(evidence, call, size)
        meaning = mean_by(meaning, call, size)
        suspicion = nn.functional.softplus(evidence.detach().mean(dim=1))
        share = suspicion / sum_by(suspicion, call, size)[call]
        # Detached, or aligning the views would teach each head about the calls that it must not know.
        vector = self.project(torch.cat([logits.detach(), meaning], dim=1))
        return Reading(vector, logits, share, worst=self._worst(evidence, call, logits))

    def _worst(self, evidence: Tensor, call: Tensor, whole: Tensor) -> Tensor:
        """The highest mean over a STRETCH of each call, or over the whole of it."""
        length = STRETCH // self.encoder.window
        first = torch.arange(max(0, len(call) - length + 1), device=call.device)
        first = first[call[first] == call[first + length - 1]]
        means = evidence[first[:, None] + torch.arange(length, device=call.device)].mean(dim=1)
        return whole.scatter_reduce(0, call[first, None].expand_as(means), means, "amax")
