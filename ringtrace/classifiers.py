"""Loading a model only when there is something to score, since importing torch takes seconds."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from models.calls.classifier import Classifier

SHIPPED = "shipped"


def model_folder(model: str | Path | None) -> Path | None:
    """None stands for the shipped model."""
    return Path(model).resolve() if model and str(model) != SHIPPED else None


def load_classifier(folder: Path | None, device: str | None = None) -> "Classifier":
    from models.calls.classifier import Classifier

    return Classifier.load(folder, device)
