"""A user's model and cues as bytes, since a worker cannot see the client's disk."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Self

from ingest.cuebook import read_cuebook
from models.calls.design import CONFIG, ENCODER, WEIGHTS
from records.errors import RingtraceError

MODEL, CUES = "model", "cues"


@dataclass(frozen=True)
class Kit:
    files: dict[str, bytes] = field(repr=False)  # by their path below MODEL or CUES

    @classmethod
    def of(cls, model: Path | None, cues: Path | None) -> Self:
        """What is shipped is left out, for every worker has it. No other file of the folders travels."""
        paths = {}
        if model:
            if not (model / CONFIG).is_file() or not (model / WEIGHTS).is_file():
                raise RingtraceError(f"{model} is not a model made by `train calls`")
            for path in (
                model / CONFIG,
                model / WEIGHTS,
                *filter(Path.is_file, (model / ENCODER).rglob("*")),
            ):
                paths[f"{MODEL}/{path.relative_to(model).as_posix()}"] = path
        if cues:
            read_cuebook(cues)  # so that a fault is laid at the user's own file
            paths |= {f"{CUES}/{path.name}": path for path in cues.glob("*.toml")}
        return cls({name: path.read_bytes() for name, path in sorted(paths.items())})

    def digest(self) -> str:
        listed = [(name, sha256(content).hexdigest()) for name, content in self.files.items()]
        return sha256(repr(listed).encode()).hexdigest()

    def unpack(self, folder: Path) -> tuple[Path | None, Path | None]:
        """Returns the folders of the model and of the cues."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        model, cues = (folder / part if (folder / part).exists() else None for part in (MODEL, CUES))
        return model, cues
