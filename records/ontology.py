"""The kinds of entity, relation, speech act and qualifier, as declared in ontology.toml."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Term:
    en: str
    ko: str
    means: str = ""
    anchor: bool = False


@dataclass(frozen=True)
class Ontology:
    entities: dict[str, Term]
    relations: dict[str, Term]
    acts: dict[str, Term]
    families: dict[str, Term]
    values: dict[str, dict[str, Term]]  # by family

    @property
    def anchors(self) -> list[str]:
        """The entity types around which the entity view takes subgraphs."""
        return [name for name, term in self.entities.items() if term.anchor]


def _load() -> Ontology:
    declared = tomllib.loads(files("records").joinpath("ontology.toml").read_text(encoding="utf-8"))

    def terms(table: dict[str, dict]) -> dict[str, Term]:
        return {name: Term(**entry) for name, entry in table.items()}

    values = {family: terms(table) for family, table in declared.pop("values").items()}
    return Ontology(**{kind: terms(table) for kind, table in declared.items()}, values=values)


ONTOLOGY = _load()
