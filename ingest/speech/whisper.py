"""Whisper (Radford et al., 2022) on up to 30 seconds of sound."""

from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from huggingface_hub import constants, snapshot_download
from transformers import (
    WhisperFeatureExtractor,
    WhisperForConditionalGeneration,
    WhisperTimeStampLogitsProcessor,
    WhisperTokenizer,
)
from transformers.utils import logging

from ingest.speech import RATE
from ingest.speech.inventions import Phrase, loops
from records.errors import RingtraceError

TICK = 0.02  # seconds from one timestamp token to the next
NO_SPEECH = 0.6  # with UNSURE, the paper's test for silence
UNSURE = -1.0
_FILES = ["*.json", "merges.txt", "model*.safetensors"]
# transformers renamed this argument within version 5.
_CACHE = (
    "cache" if "cache" in signature(WhisperForConditionalGeneration.forward).parameters else "past_key_values"
)


class Whisper:
    def __init__(self, name: str, announce: Callable[[str], None]) -> None:
        """`name` is a folder, or a model on the hub. `announce` is told before anything is fetched."""
        logging.disable_progress_bar()
        try:
            if (folder := Path(name).expanduser()).is_dir():
                self.name = folder.resolve().name
            elif folder.is_absolute() or name.startswith("."):
                raise OSError("there is no such folder")
            else:
                folder = _fetched(name, announce)
                self.name = f"{name}@{folder.name[:7]}"
            self._load(folder)
        except Exception as error:  # the hub, its HTTP client and each file's parser all have their own
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise RingtraceError(
                f"the speech model {name} does not load ({cause}); "
                "RINGTRACE_WHISPER names another, or a folder"
            ) from error

    def _load(self, folder: Path) -> None:
        device, dtype = ("cuda", torch.float16) if torch.cuda.is_available() else ("cpu", torch.float32)
        # The classes are named here and the weights are safetensors, so nothing in the folder is ever run.
        model, loaded = WhisperForConditionalGeneration.from_pretrained(
            folder, use_safetensors=True, local_files_only=True, dtype=dtype, output_loading_info=True
        )
        if loaded["missing_keys"]:
            raise ValueError("some of Whisper's weights are missing")
        self._model, settings = model.to(device).eval(), model.generation_config
        self._features = WhisperFeatureExtractor.from_pretrained(folder, local_files_only=True)
        self._tokenizer = WhisperTokenizer.from_pretrained(
            folder, local_files_only=True, clean_up_tokenization_spaces=False
        )
        if "<|ko|>" not in (getattr(settings, "lang_to_id", None) or {}):
            raise ValueError("its generation_config.json knows no Korean")
        if self._tokenizer.decode(self._tokenizer.encode("네"), skip_special_tokens=True) != "네":
            raise ValueError("its tokenizer is missing")
        korean, transcribe = settings.lang_to_id["<|ko|>"], settings.task_to_id["transcribe"]
        self._prompt = [settings.decoder_start_token_id, korean, transcribe]
        self._timed = WhisperTimeStampLogitsProcessor(settings, begin_index=len(self._prompt))
        self._suppressed = list(settings.suppress_tokens or [])
        self._end, self._zero = self._timed.eos_token_id, self._timed.timestamp_begin

    def __call__(self, samples: np.ndarray) -> list[Phrase]:
        """Its last phrase may end before the speech does."""
        tokens, odds, silence = self._decoded(samples)
        if silence > NO_SPEECH and fmean(odds or [0]) < UNSURE:
            return []
        phrases, start, first = [], 0.0, 0
        for place, token in enumerate(tokens):
            if token >= self._end:
                second = (token - self._zero) * TICK if token >= self._zero else len(samples) / RATE
                if place > first:
                    text = self._tokenizer.decode(tokens[first:place]).replace("\ufffd", "")
                    phrases.append(Phrase(start, second, " ".join(text.split()), fmean(odds[first:place])))
                start, first = second, place + 1
        return phrases

    @torch.inference_mode()
    def _decoded(self, samples: np.ndarray) -> tuple[list[int], list[float], float]:
        """Tokens, their log-probabilities, and the probability of silence.

        `generate` cannot give the last without sampling, which would give other words each time. No earlier
        words are given as a prompt, so one invention cannot breed more.
        """
        model, tokens = self._model, list(self._prompt)
        odds: list[float] = []
        features = self._features(samples, sampling_rate=RATE, return_tensors="pt").input_features
        encoded = model.get_encoder()(features.to(model.device, model.dtype))
        cache, silence = None, 0.0
        while len(tokens) < model.config.max_target_positions and tokens[-1] != self._end:
            fresh = torch.tensor([tokens[-1:] if odds else tokens], device=model.device)
            out = model(encoder_outputs=encoded, decoder_input_ids=fresh, use_cache=True, **{_CACHE: cache})
            cache, logits = getattr(out, _CACHE), out.logits[0].float().cpu()
            if not odds:
                silence = float(logits[0].softmax(0)[self._zero - 2])
            logits[-1, self._suppressed] = logits[-1, self._end + 1 : self._zero] = -torch.inf
            best = self._timed(torch.tensor([tokens]), logits[-1:])[0].log_softmax(0).max(0)
            tokens.append(int(best.indices))
            odds.append(float(best.values))
            if len(tokens) % 16 == 0 and loops(self._tokenizer.decode([t for t in tokens if t < self._end])):
                tokens.append(self._end)
        return tokens[len(self._prompt) :], odds, silence


def _fetched(name: str, announce: Callable[[str], None]) -> Path:
    """Once it is here, the hub is never asked again."""
    with suppress(OSError):
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        needed = ("model*.safetensors", "config.json", "generation_config.json", "tokenizer_config.json")
        if all(any(folder.glob(pattern)) for pattern in needed):
            return folder
    announce(f"Downloading the speech model {name} from {constants.ENDPOINT}, once. No audio is sent")
    return Path(snapshot_download(name, allow_patterns=_FILES))
