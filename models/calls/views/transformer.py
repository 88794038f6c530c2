"""A lexical encoder on any BERT-family model that transformers can load."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from models.calls.ragged import Ragged
from models.calls.views.lexical import HEADS, MEANING, Encoder, Windows
from records.canonical import Canonical
from records.errors import RingtraceError

PADDING = -1
WINDOWS_AT_ONCE = 32


class Pretrained:
    """Not a Module, so that a frozen model stays out of the network's weights, precision and modes."""

    def __init__(self, name: str) -> None:
        try:
            from transformers import AutoModel, AutoTokenizer
        except ImportError as error:
            raise RingtraceError('a transformer needs its extra: pip install ".[transformer]"') from error
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.model = AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise RingtraceError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from error
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def tokens(self, texts: list[str]) -> np.ndarray:
        """[texts, longest], padded with PADDING."""
        rows = self.tokenizer(texts, truncation=True, max_length=512)["input_ids"]
        longest = max(map(len, rows))
        return np.array([row + [PADDING] * (longest - len(row)) for row in rows], dtype=np.int32)

    def embed(self, tokens: np.ndarray) -> Tensor:
        """The mean of each row's token vectors. Rows of like length run together, to waste no padding."""
        lengths = (tokens != PADDING).sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        vectors = []
        for rows in np.array_split(order, len(order) // WINDOWS_AT_ONCE + 1):
            ids = torch.from_numpy(tokens[rows, : lengths[rows].max()]).long().to(self.model.device)
            real = ids != PADDING
            hidden = self.model(ids.where(real, self.tokenizer.pad_token_id), attention_mask=real.long())[0]
            vectors.append((hidden * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True))
        return torch.cat(vectors)[np.argsort(order)]


class TransformerEncoder(Encoder):
    """Reads the Hangul words with their spaces, which subword vocabularies rely on."""

    window = 128

    def __init__(self, name: str, fine_tune: bool) -> None:
        super().__init__()
        self.base = Pretrained(name)
        self.pretrained = self.base.model if fine_tune else None
        hidden = self.base.model.config.hidden_size
        self.read = nn.Sequential(
            nn.LayerNorm(hidden, elementwise_affine=False), nn.Linear(hidden, HEADS + MEANING)
        )
        self.fine_tune = fine_tune

    def prepare(self, texts: Sequence[str]) -> Ragged:
        """Each window's tokens, or, when the model is frozen, its vector."""
        canonical = Canonical.of(texts)
        windows = Windows.over(np.diff(canonical.bounds), self.window)
        stretches = zip(windows.call, *windows.spans(canonical), strict=True)
        words = [" ".join(re.findall("[가-힣]+", texts[call][start:end])) for call, start, end in stretches]
        rows = self.base.tokens(words)
        if not self.fine_tune:
            with torch.no_grad():
                rows = self.base.embed(rows).cpu().numpy()
        return Ragged(rows, np.bincount(windows.call))

    def forward(self, prepared: Ragged) -> tuple[Tensor, Tensor, Tensor]:
        vectors = self.base.embed(prepared.rows) if self.fine_tune else torch.from_numpy(prepared.rows)
        read = self.read(vectors.to(next(self.read.parameters())))
        return read[:, :HEADS], read[:, HEADS:], torch.from_numpy(prepared.call).to(read.device)

    def save(self, folder: Path) -> None:
        self.base.tokenizer.save_pretrained(folder)
        self.base.model.save_pretrained(folder)
