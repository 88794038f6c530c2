"""A trained model: its folder on disk, and its answer for a batch of calls."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
import safetensors.torch
import torch

from models.calls.design import CONFIG, ENCODER, NGRAMS, VIEWS, WEIGHTS, Design
from models.calls.graphs import in_call_order
from models.calls.mvgc import MVGC, Inputs, Output, new_network
from models.calls.rule import decide
from models.calls.threads import threads_for
from models.calls.views.lexical import Windows
from models.calls.vocabulary import Vocabulary
from records.canonical import Canonical
from records.errors import RingtraceError
from records.frames import FACT_ATTENTION, PASSAGES, QUALIFIER_ATTENTION, SCORES, Scoring, Subgraphs, conform

SHIPPED = Path(__file__).parent / "shipped"
FORMAT = 1
PASSAGES_A_CALL = 3
SCORED = pl.col("score").is_not_null()


@dataclass(frozen=True)
class Classifier:
    network: MVGC
    design: Design
    vocabulary: Vocabulary
    version: str

    @classmethod
    def load(cls, folder: Path | None = None, device: str | None = None) -> Self:
        """With no device named, only a transformer takes a GPU that is there."""
        folder = folder or SHIPPED
        if device == "cuda" and not torch.cuda.is_available():
            lack = "it finds no GPU" if torch.version.cuda else "this build of it is for the CPU alone"
            raise RingtraceError(f"--device cuda needs a GPU that torch can use, and {lack}.")
        try:
            config_bytes, weights = (folder / CONFIG).read_bytes(), (folder / WEIGHTS).read_bytes()
            config = json.loads(config_bytes)
            if config["format"] > FORMAT:
                raise RingtraceError(f"{folder} holds a model from a newer Ringtrace: upgrade to use it")
            design = Design(**config["design"] | {"views": tuple(config["design"]["views"])})
            vocabulary = Vocabulary(**config["vocabulary"])
            network = new_network(_stored(design, folder), vocabulary)
            network.load_state_dict(safetensors.torch.load(weights))
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
            cause = str(error).splitlines()[0]
            raise RingtraceError(f"{folder} is not a model made by `train calls`: {cause}") from error
        # In single precision, a call's last digits would depend on its neighbours in the batch.
        network.to(device or "cpu", torch.float64).eval()
        network.encoder.settle(device)
        return cls(network, design, vocabulary, hashlib.sha256(config_bytes + weights).hexdigest()[:12])

    def answer(self, texts: pl.DataFrame, subgraphs: Subgraphs) -> pl.DataFrame:
        """SCORES alone."""
        return SCORES.to_frame() if texts.is_empty() else self._run(texts, subgraphs)[0]

    def score(self, texts: pl.DataFrame, subgraphs: Subgraphs) -> Scoring:
        """SCORES, and the attention behind them."""
        if texts.is_empty():
            return Scoring(*(s.to_frame() for s in (SCORES, FACT_ATTENTION, QUALIFIER_ATTENTION, PASSAGES)))
        calls, words = texts["call"], texts["text"].to_list()
        scores, inputs, output = self._run(texts, subgraphs)
        facts = in_call_order(subgraphs.facts, calls, "fact")
        qualifiers = in_call_order(subgraphs.qualifiers, calls, "fact", "family", "value")
        qualifier_attention = output.readings["structure"].qualifier_attention.cpu()
        shown = (
            conform(facts.with_columns(attention=fact_attention(output, inputs)), FACT_ATTENTION),
            conform(qualifiers.with_columns(attention=qualifier_attention.numpy()), QUALIFIER_ATTENTION),
            self._passages(calls, words, output),
        )
        kept = scores.filter(SCORED).select("call")
        return Scoring(
            scores,
            *(
                frame.join(kept, on="call", how="semi", maintain_order="left").with_columns(
                    pl.col("attention").round(6)
                )
                for frame in shown
            ),
        )

    @torch.no_grad()
    def _run(self, texts: pl.DataFrame, subgraphs: Subgraphs) -> tuple[pl.DataFrame, Inputs, Output]:
        inputs = Inputs.of(texts, subgraphs, self.vocabulary, self.network.encoder)
        with threads_for(self.design):
            output = self.network(inputs)
        weights = dict(zip(self.design.views, output.weights.T.cpu().numpy().round(4), strict=True))
        scores = decide(texts["text"], output.frame()).with_columns(
            texts["call"],
            model=pl.lit(self.version),
            **{f"weight_{view}": pl.when(SCORED).then(pl.Series(weights[view])) for view in VIEWS},
        )
        return conform(scores, SCORES), inputs, output

    def _passages(self, calls: pl.Series, words: list[str], output: Output) -> pl.DataFrame:
        canonical = Canonical.of(words)
        windows = Windows.over(np.diff(canonical.bounds), self.network.encoder.window)
        start, end = windows.spans(canonical)
        attention = output.readings["lexical"].attention.cpu().numpy()
        passages = pl.DataFrame(
            {"call": calls.gather(windows.call), "start": start, "end": end, "attention": attention}
        )
        heaviest = pl.col("attention").rank("ordinal", descending=True).over("call") <= PASSAGES_A_CALL
        return conform(passages.filter(heaviest), PASSAGES)


def _stored(design: Design, folder: Path) -> Design:
    """A model's folder holds its own copy of any transformer, so it needs no hub.

    The path is absolute, since a relative one that is missing would be taken for a name on the hub.
    """
    return (
        design
        if design.encoder == NGRAMS
        else replace(design, encoder=str((folder / ENCODER).absolute()), fine_tune=False)
    )


def fact_attention(output: Output, inputs: Inputs) -> np.ndarray:
    """The graph views' attention on each fact, in proportion to the views' weights."""
    call = inputs.graphs.facts.call
    weighed = [
        reading.attention * output.weights[call, place]
        for place, (name, reading) in enumerate(output.readings.items())
        if name != "lexical"
    ]
    attention = torch.stack(weighed).sum(dim=0).cpu().numpy()
    return attention / np.bincount(call, attention)[call]


def save(network: MVGC, design: Design, vocabulary: Vocabulary, folder: Path) -> None:
    """Half precision keeps the hashed tables small, and costs nothing that can be measured."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = {
        name: (tensor.half() if tensor.numel() > 100_000 else tensor.float()).cpu().contiguous()
        for name, tensor in network.state_dict().items()
        if ".pretrained." not in name
    }
    network.encoder.save(folder / ENCODER)
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(weights))
    config = {"format": FORMAT, "design": asdict(design), "vocabulary": asdict(vocabulary)}
    (folder / CONFIG).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
