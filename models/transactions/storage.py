"""A scorer's folder: its description as JSON, and its arrays as safetensors. Neither can hold code."""

import hashlib
import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from models.transactions.density import Density, Method
from models.transactions.forest import Forest
from models.transactions.histogram import Histogram
from models.transactions.mixture import Mixture
from models.transactions.scaling import Scaling
from models.transactions.scorer import Scorer
from models.transactions.supervised import Gate
from records.errors import RingtraceError

FORMAT = 1
CONFIG, ARRAYS = "scorer.json", "scorer.safetensors"


def save(scorer: Scorer, training: dict[str, Any], folder: Path) -> None:
    """`training` is for people to read. The JSON goes last, so that half a model never loads."""
    views = {f"view{number}": view for number, view in enumerate(scorer.density.views)}
    parts = {part: getattr(scorer, part) for part in ("scaling", "density", "gate", "forest")} | views
    stored = safetensors.numpy.save(
        {
            f"{part}.{name}": np.ascontiguousarray(array)
            for part, value in parts.items()
            for name, array in (vars(value) if value else {}).items()
            if isinstance(array, np.ndarray)
        }
    )
    config = {
        "format": FORMAT,
        "method": scorer.method,
        "columns": scorer.columns,
        "threshold": scorer.threshold,
        "sha256": hashlib.sha256(stored).hexdigest(),
        "training": training,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ARRAYS).write_bytes(stored)
    (folder / CONFIG).write_text(json.dumps(config, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def load(folder: Path) -> Scorer:
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if config["format"] > FORMAT:
            raise RingtraceError(f"{folder} holds a model from a newer Ringtrace: upgrade to use it.")
        stored, method = (folder / ARRAYS).read_bytes(), Method(config["method"])
        if hashlib.sha256(stored).hexdigest() != config["sha256"]:
            raise ValueError(f"{ARRAYS} is damaged, or is another model's")
        parts = _parts(method, safetensors.numpy.load(stored))
        scorer = Scorer(method, config["columns"], float(config["threshold"]), *parts)
        if len(scorer.columns) != len(scorer.scaling.centre):
            raise ValueError(f"{CONFIG} does not list the columns that it was trained on")
    except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise RingtraceError(f"{folder} is not a model made by `train transactions`: {error}") from error
    return scorer


def _parts(method: Method, arrays: dict[str, np.ndarray]) -> list[Any]:
    def part(name: str, kind: Any, **given: Any) -> Any:
        stored = {f.name: arrays[f"{name}.{f.name}"] for f in fields(kind) if f.name not in given}
        return kind(**stored, **given)

    view = Histogram if method == Method.HISTOGRAM else Mixture
    views = [part(f"view{number}", view) for number in range(len(arrays["density.widths"]))]
    trees = [part("gate", Gate), part("forest", Forest)] if method == Method.SUPERVISED else []
    return [part("scaling", Scaling), part("density", Density, views=views), *trees]
