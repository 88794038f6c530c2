"""The models that the experiments compare: one a row of a table."""

from dataclasses import dataclass, field

from models.calls.design import Design, Recipe
from models.evaluation.baselines import BASELINES


@dataclass(frozen=True)
class Row:
    name: str
    design: Design = field(default_factory=Design)
    recipe: Recipe = field(default_factory=Recipe)
    baseline: str = ""  # a graph baseline, in place of the design's views


FULL = Row("full")
GRAPH = Row("graph only", Design(views=("structure", "entity")))
TEXT = Row("text only", Design(views=("lexical",)))
STATIC = Row("full, static fusion", Design(fusion="static"))
AS_PUBLISHED = Row("full, as published", Design(fusion="static"), Recipe(crops=0, invented=False))
UNINVENTED = Row("full, no invented calls", recipe=Recipe(invented=False))
UNALIGNED = Row("full, λ 0", recipe=Recipe(alignment=0.0))
PEER = Row("peer")

KEY_ROWS = (FULL, GRAPH, TEXT, STATIC, AS_PUBLISHED, PEER)
PAPER_ROWS = (
    Row("entity only", Design(views=("entity",))),
    Row("structure only", Design(views=("structure",))),
    GRAPH,
    TEXT,
    # As in the paper, this row differs from the full model in joining the views with no attention.
    Row("text + graph", Design(fusion="concatenation"), Recipe(alignment=0.0)),
    Row("text + structure", Design(views=("structure", "lexical"))),
    UNALIGNED,
    FULL,
    STATIC,
    AS_PUBLISHED,
    PEER,
)
BASELINE_ROWS = tuple(Row(f"{name} ({b.family})", baseline=name) for name, b in BASELINES.items())
SWEEP_ROWS = (
    *(Row(f"λ {alignment}", recipe=Recipe(alignment=alignment)) for alignment in (0.1, 1.0)),
    *(Row(f"τ {temperature}", recipe=Recipe(temperature=temperature)) for temperature in (0.05, 0.5)),
    *(Row(f"radius {radius}", Design(radius=radius)) for radius in (1, 3)),
)
