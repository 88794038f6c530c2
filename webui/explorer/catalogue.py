"""What the console has at hand: the schema and the saved patterns."""

from pydantic import BaseModel

from graph.cypher import statement
from graph.explorer.relations import LABELS
from graph.saved import Parameter, Pattern, patterns
from graph.schema import NODES, RELATIONSHIPS, TEXT
from records.ontology import ONTOLOGY
from webui import formats
from webui.explorer import names
from webui.language import _, keyed, spoken

COLUMNS = {"evidence", *(column for pattern in patterns() for column in pattern.columns)}
MESSAGES = tuple(keyed(column, "column") for column in COLUMNS)


class Declared(BaseModel):
    name: str
    title: str
    properties: dict[str, str]
    ends: list[tuple[str, str]] = []


class GraphSchema(BaseModel):
    nodes: list[Declared]
    relationships: list[Declared]
    relations: dict[str, str]
    qualifiers: dict[str, str]


class SavedParameter(BaseModel):
    name: str
    default: str
    meaning: str
    is_text: bool
    choices: dict[str, str]


class SavedQuery(BaseModel):
    name: str
    title: str
    finds: str
    cypher: str
    parameters: list[SavedParameter]


def schema() -> GraphSchema:
    return GraphSchema(
        nodes=[
            Declared(name=name, title=names.label(name), properties={"id": TEXT} | NODES[name].properties)
            for name in LABELS
        ],
        relationships=[
            Declared(
                name=name, title=names.relationship(name), properties=edge.properties, ends=list(edge.ends)
            )
            for name, edge in RELATIONSHIPS.items()
        ],
        relations={name: formats.term(name, "relations") for name in ONTOLOGY.relations},
        qualifiers={
            f"{family}:{value}": formats.term(value, family)
            for family, values in ONTOLOGY.values.items()
            for value in values
        },
    )


def examples() -> dict[str, str]:
    titles = {
        "flagged": _("The highest scores"),
        "named": _("Calls and their accounts"),
        "money": _("Flagged transfers"),
    }
    return {title: statement(f"examples/{name}").strip() for name, title in titles.items()}


def described(pattern: Pattern) -> SavedQuery:
    korean = spoken() == "ko"
    return SavedQuery(
        name=pattern.name,
        title=pattern.title_ko if korean else pattern.name.replace("-", " ").capitalize(),
        finds=pattern.finds_ko if korean else pattern.finds,
        cypher=pattern.cypher,
        parameters=[_parameter(name, it, korean) for name, it in pattern.parameters.items()],
    )


def _parameter(name: str, parameter: Parameter, korean: bool) -> SavedParameter:
    families = ONTOLOGY.values if name.endswith("family") else ()
    return SavedParameter(
        name=name,
        default=parameter.default,
        meaning=parameter.meaning_ko if korean else parameter.meaning,
        is_text=parameter.is_text,
        choices={family: formats.term(family, "families") for family in families},
    )
