"""Loading a model only when there is something to score, since importing torch takes seconds."""

from pathlib import Path
from typing import TYPE_CHECKING

from records.errors import RingtraceError

if TYPE_CHECKING:
    from models.calls.classifier import Classifier

SHIPPED = "shipped"


def model_folder(model: str | Path | None) -> Path | None:
    """None stands for the shipped model."""
    return Path(model).resolve() if model and str(model) != SHIPPED else None


def load_classifier(folder: Path | None, device: str | None = None) -> "Classifier":
    from models.calls.classifier import Classifier

    return Classifier.load(folder, device)


class Classifiers:
    """The models that one run has loaded."""

    def __init__(self) -> None:
        self._loaded: dict[Path | None, Classifier] = {}

    def given(self, folder: Path | None) -> "Classifier":
        return self._load(folder, "{}. Give --model another folder, or `shipped`.")

    def waited_for(self, folder: Path | None) -> "Classifier":
        failure = "Calls wait for a model that does not load; `rescore --model` can name another. {}"
        return self._load(folder, failure)

    def _load(self, folder: Path | None, failure: str) -> "Classifier":
        if folder not in self._loaded:
            try:
                self._loaded[folder] = load_classifier(folder)
            except RingtraceError as error:
                raise RingtraceError(failure.format(error)) from error
        return self._loaded[folder]
