"""What a model is made of, and how it is trained. The defaults are the shipped model's."""

from dataclasses import dataclass

from records.subgraphs import RADIUS

VIEWS = ("structure", "lexical", "entity")
SCAM_TYPES = ("authority", "loan", "other")
NGRAMS = "ngrams"
# What a model's folder holds.
CONFIG, WEIGHTS, ENCODER = "model.json", "weights.safetensors", "encoder"


@dataclass(frozen=True)
class Design:
    views: tuple[str, ...] = VIEWS
    fusion: str = "adaptive"
    encoder: str = NGRAMS  # or a transformers model's name or folder
    fine_tune: bool = False
    radius: int = RADIUS


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    steps: int = 600
    batch: int = 64
    rate: float = 1.0  # multiplies every learning rate
    alignment: float = 0.5  # the paper's λ
    temperature: float = 0.2  # the paper's τ
    crops: int = 40_000  # made once, with speech-engine noise, and drawn from at each step
    invented: bool = True  # whether to learn from the invented calls too


def recipe_for(design: Design) -> Recipe:
    """A transformer must read every crop, so it gets fewer, and smaller batches if it is to learn too."""
    if design.encoder == NGRAMS:
        return Recipe()
    return Recipe(crops=8000, batch=16) if design.fine_tune else Recipe(crops=8000)
