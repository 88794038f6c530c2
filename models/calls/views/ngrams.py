"""The default lexical encoder: hashed syllable n-grams."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from models.calls.ragged import Ragged
from models.calls.views.lexical import HEADS, MEANING, Encoder, Windows
from records.canonical import Canonical, folding

ORDERS = (2, 3, 4)
EVIDENCE_BITS = 19
MEANING_BITS = 14
# Letters that speakers barely tell apart, and so engines spell either way.
SOUNDS = folding(initials="ㄱㄲ ㄷㄸ ㅂㅃ ㅅㅆ ㅈㅉ", vowels="ㅔㅐㅖㅒ ㅚㅙㅞ ㅣㅢ")
MIX = np.uint32(0x9E3779B1)


class NgramEncoder(Encoder):
    """Evidence starts at zero, so an n-gram that training never met says nothing."""

    window = 64

    def __init__(self) -> None:
        super().__init__()
        self.evidence = nn.EmbeddingBag(1 << EVIDENCE_BITS, HEADS, mode="sum", sparse=True)
        self.meaning = nn.EmbeddingBag(1 << MEANING_BITS, MEANING, mode="mean", sparse=True)
        nn.init.zeros_(self.evidence.weight)

    def prepare(self, texts: Sequence[str]) -> Ragged:
        canonical = Canonical.of(texts)
        return Ragged(SOUNDS[canonical.codes], np.diff(canonical.bounds))

    def settle(self, device: str | None) -> None:
        # A window's rows are added in their own order whatever the batch, and torch is slow at it in double.
        self.float()

    def forward(self, prepared: Ragged) -> tuple[Tensor, Tensor, Tensor]:
        def tensor(array: np.ndarray) -> Tensor:
            return torch.from_numpy(array).to(self.evidence.weight.device)

        hashes = _hashes(prepared)
        windows = Windows.over(prepared.counts, self.window)
        offsets = tensor((prepared.starts[windows.call] + windows.start).astype(np.int32))
        buckets = tensor((hashes >> (32 - EVIDENCE_BITS)).view(np.int32).ravel())
        pairs = tensor((hashes[:, 0] >> (32 - MEANING_BITS)).view(np.int32))
        # Per syllable, not per window: windows differ a little in length, and a short call has only one.
        scale = tensor(self.window / np.maximum(windows.end - windows.start, self.window))
        evidence = self.evidence(buckets, offsets * len(ORDERS))
        return evidence * scale[:, None].to(evidence), self.meaning(pairs, offsets), tensor(windows.call)


def _hashes(syllables: Ragged) -> np.ndarray:
    """[syllables, orders]: the n-grams that end at each syllable, padded at the start of each call."""
    codes = syllables.rows.astype(np.uint32) + 1
    hashes = np.empty((len(codes), len(ORDERS)), dtype=np.uint32)
    state = codes * MIX
    for order in range(2, ORDERS[-1] + 1):
        codes = np.roll(codes, 1)
        codes[syllables.starts[syllables.counts > 0]] = 0
        state = ((state ^ (state >> 15)) + codes) * MIX
        if order in ORDERS:
            hashes[:, ORDERS.index(order)] = state
    return hashes
