"""The ontology as a model knew it when it was trained."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from records.ontology import ONTOLOGY


@dataclass(frozen=True)
class Vocabulary:
    """Stored with the weights, so that a model keeps its meaning when the ontology grows."""

    entities: list[str]
    relations: list[str]
    acts: list[str]
    qualifiers: list[str]  # family=value

    @classmethod
    def current(cls) -> Self:
        qualifiers = [f"{family}={value}" for family, values in ONTOLOGY.values.items() for value in values]
        return cls(list(ONTOLOGY.entities), list(ONTOLOGY.relations), list(ONTOLOGY.acts), qualifiers)


def number(names: pl.Expr, known: list[str]) -> pl.Expr:
    """A name's place in the list, from 1. A name added since training is 0."""
    return names.replace_strict(known, range(1, len(known) + 1), default=0, return_dtype=pl.Int64)
