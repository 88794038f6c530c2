"""Loading a model only when there is something to score, since importing torch takes seconds."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from models.calls.classifier import Classifier


def load_classifier(folder: Path | None) -> "Classifier":
    from models.calls.classifier import Classifier

    return Classifier.load(folder)
