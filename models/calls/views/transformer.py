"""A lexical encoder on any BERT-family model that transformers can load."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from models.calls.ragged import Ragged
from models.calls.views.lexical import HEADS, MEANING, Encoder, Windows
from records.canonical import Canonical
from records.errors import RingtraceError

PADDING = -1
WINDOWS_AT_ONCE = 32
TEXTS_AT_ONCE = 1024  # the tokenizer's own records are far larger than the tokens
# WordPiece gives up on a word of over 100 letters, which is 33 syllables to a model that splits them.
WORD = re.compile("[가-힣]{1,30}")
KOREAN = "네 안녕하세요 고객님 본인 확인 부탁드립니다"


class Pretrained:
    """Not a Module, so that a frozen model stays out of the network's weights, precision and modes."""

    def __init__(self, name: str) -> None:
        try:
            from transformers import AutoModel, AutoTokenizer
        except ImportError as error:
            raise RingtraceError('a transformer needs its extra: pip install ".[transformer]"') from error
        refusal = f"cannot load the encoder {name}"
        if Path(name).is_absolute() and not Path(name).is_dir():
            raise RingtraceError(f"{refusal}: there is no such folder")
        try:
            # A user may supply the folder, so neither a pickle nor code in it is ever run.
            self.model = AutoModel.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            )
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
            raise RingtraceError(f"{refusal}: {str(error).splitlines()[0]}") from error
        # With its files missing, a tokenizer still loads, and finds every word unknown.
        sample = self.tokenizer.encode(KOREAN, add_special_tokens=False)
        if 2 * sample.count(self.tokenizer.unk_token_id) >= len(sample):
            raise RingtraceError(f"{refusal}: its tokenizer is missing, or cannot read Korean")
        # RoBERTa's family keeps two positions for padding.
        self.longest = min(self.tokenizer.model_max_length, self.model.config.max_position_embeddings - 2)
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def tokens(self, texts: list[str]) -> np.ndarray:
        """[texts, longest], padded with PADDING."""
        rows = [
            torch.tensor(row, dtype=torch.int32)
            for first in range(0, len(texts), TEXTS_AT_ONCE)
            for row in self.tokenizer(texts[first : first + TEXTS_AT_ONCE], verbose=False)["input_ids"]
        ]
        return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PADDING).numpy()

    def embed(self, tokens: np.ndarray) -> Tensor:
        """The mean of each row's token vectors. A row too long for the model is read in pieces."""
        rows = torch.from_numpy(tokens).to(self.model.device)
        sums = torch.zeros(len(rows), self.model.config.hidden_size, device=rows.device)
        for piece in rows.split(self.longest, dim=1):
            # Rows of like length run together, to waste no padding.
            lengths, order = (piece != PADDING).sum(dim=1).sort(stable=True)
            for first in range(int((lengths == 0).sum()), len(order), WINDOWS_AT_ONCE):
                alike = slice(first, first + WINDOWS_AT_ONCE)
                ids = piece[order[alike], : lengths[alike].max()]
                # Run again for the gradient, or fine-tuning would hold a long call's activations all at once.
                sums[order[alike]] += checkpoint(self._sum, ids, use_reentrant=False)
        return sums / (rows != PADDING).sum(dim=1, keepdim=True)

    def _sum(self, ids: Tensor) -> Tensor:
        real = ids != PADDING
        hidden = self.model(ids.where(real, self.tokenizer.pad_token_id).long(), attention_mask=real.long())
        return (hidden[0] * real[..., None]).sum(dim=1)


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
        words = [" ".join(WORD.findall(texts[call][start:end])) for call, start, end in stretches]
        rows = self.base.tokens(words)
        if not self.fine_tune:
            with torch.no_grad():
                rows = self.base.embed(rows).cpu().numpy()
        return Ragged(rows, np.bincount(windows.call))

    def forward(self, prepared: Ragged) -> tuple[Tensor, Tensor, Tensor]:
        vectors = self.base.embed(prepared.rows) if self.fine_tune else torch.from_numpy(prepared.rows)
        read = self.read(vectors.to(next(self.read.parameters())))
        return read[:, :HEADS], read[:, HEADS:], torch.from_numpy(prepared.call).to(read.device)

    def settle(self, device: str | None) -> None:
        self.base.model.to(device or self.base.model.device)

    def save(self, folder: Path) -> None:
        self.base.tokenizer.save_pretrained(folder)
        self.base.model.save_pretrained(folder)
