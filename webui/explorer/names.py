"""The schema's names in the reader's words."""

from graph.explorer.relations import Relation
from webui.language import keyed, pgettext

LABELS = {
    "Call": "Call",
    "Report": "Victim's report",
    "Account": "Account",
    "Party": "Counterparty",
    "Phone": "Phone",
    "Website": "Website",
    "Messenger": "Messenger id",
    "App": "App",
    "Persona": "Persona",
    "Detail": "Story detail",
    "Amount": "Amount",
    "Ring": "Ring",
    "Fact": "Fact",
    "Entity": "Entity",
    "Qualifier": "Qualifier",
}
# Seen from the source, and from the target.
TYPES = {
    "TRANSFER": ("Paid to", "Paid by"),
    "NAMES": ("Names", "Named by"),
    "LINKED": ("Linked to", "Linked to"),
    "IN_RING": ("In ring", "Members"),
    "STATES": ("States", "Stated in"),
    "SUBJECT": ("Subject", "Subject of"),
    "OBJECT": ("Object", "Object of"),
    "QUALIFIED_BY": ("Qualified by", "Qualifies"),
    "REFERS_TO": ("Refers to", "Referred to by"),
}
MESSAGES = tuple(keyed(word, "graph") for word in {*LABELS.values(), *sum(TYPES.values(), ())})


def label(name: str) -> str:
    return pgettext("graph", LABELS.get(name, name))


def relationship(name: str, inward: bool = False) -> str:
    return pgettext("graph", TYPES.get(name, (name, name))[inward])


def relation(way: Relation) -> str:
    return relationship(way.type, way.direction == "in")


def labels() -> dict[str, str]:
    return {name: label(name) for name in LABELS}
