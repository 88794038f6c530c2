"""The public shape of the graph. Both back ends make their tables, constraints and indexes from it."""

import hashlib
from dataclasses import dataclass, field
from itertools import product

# Ladybug's names for the types. Neo4j needs none.
TEXT, WHOLE, REAL, TRUTH, TIME = "STRING", "INT64", "DOUBLE", "BOOLEAN", "TIMESTAMP"


@dataclass(frozen=True)
class Node:
    """Every node also has an `id`: text that is unique within its label."""

    properties: dict[str, str]
    indexed: tuple[str, ...] = ()
    # Reached through its call, so Neo4j keeps no index on its id, which would slow every write.
    within_call: bool = False


@dataclass(frozen=True)
class Relationship:
    ends: tuple[tuple[str, str], ...]  # the labels that it may go from and to
    properties: dict[str, str] = field(default_factory=dict)
    # Ladybug finds an edge to change by scanning the edges at both its ends. At a hub that takes time in
    # proportion to the whole graph, so such edges are stored at their source alone.
    into_hubs: bool = False
    unique: tuple[str, ...] = ()
    indexed: tuple[str, ...] = ()


SCORE = {
    "score": REAL,
    "flagged": TRUTH,
    "status": TEXT,
    "reason": TEXT,
    "scam_type": TEXT,
    "weight_structure": REAL,
    "weight_lexical": REAL,
    "weight_entity": REAL,
    "model": TEXT,
}

MEMBERS = ("Call", "Report")
THINGS = ("Account", "Phone", "Website", "Messenger", "App", "Amount", "Persona", "Detail")
# What every thing has for as long as a member names it.
NAMED = {"value": TEXT, "common": TRUTH}

NODES = {
    "Call": Node(
        {"name": TEXT, "at": TIME, "second": WHOLE, "month": TEXT, "caller": TEXT, "callee": TEXT, **SCORE},
        ("name", "score"),
    ),
    "Report": Node({"name": TEXT, "at": TIME, "second": WHOLE, "amount": WHOLE}, ("name",)),
    "Fact": Node(
        {
            "number": WHOLE,
            "relation": TEXT,
            "act": TEXT,
            "turn": WHOLE,
            "role": TEXT,
            "quote": TEXT,
            "span_start": WHOLE,
            "span_end": WHOLE,
            "attention": REAL,
        },
        within_call=True,
    ),
    "Entity": Node({"number": WHOLE, "type": TEXT, "name": TEXT}, within_call=True),
    "Qualifier": Node({"family": TEXT, "value": TEXT}),
    "Account": Node(
        {"bank": TEXT, "number": TEXT, "holder": TEXT, "since": TIME, "until": TIME, "victim": TRUTH}
        | {"in_ledger": TRUTH, **NAMED},
        ("number", "holder"),
    ),
    "Party": Node({"name": TEXT, "channel": TEXT}, ("name",)),
    **dict.fromkeys(("Phone", "Website", "Messenger", "App", "Persona"), Node(NAMED, ("value",))),
    "Amount": Node({"amount": WHOLE, **NAMED}),
    "Detail": Node({"kind": TEXT, **NAMED}, ("value",)),
    "Ring": Node({}),
    # The one node that says whose graph this is. `graph` is the store's id.
    "Graph": Node({"workspace": TEXT, "graph": TEXT, "layout": TEXT}),
}

RELATIONSHIPS = {
    "STATES": Relationship((("Call", "Fact"),)),
    "SUBJECT": Relationship((("Fact", "Entity"),)),
    "OBJECT": Relationship((("Fact", "Entity"),)),
    "QUALIFIED_BY": Relationship((("Fact", "Qualifier"),), {"attention": REAL}, into_hubs=True),
    "TRANSFER": Relationship(
        (("Account", "Account"), ("Account", "Party"), ("Party", "Account"), ("Party", "Party")),
        {
            "id": WHOLE,
            "at": TIME,
            "second": WHOLE,  # `at` as a number, since the dialects share no arithmetic on times
            "precision": WHOLE,
            "sequence": WHOLE,
            "amount": WHOLE,
            "channel": TEXT,
            "inferred": TRUTH,
            "from_balance": WHOLE,
            "to_balance": WHOLE,
            "report": TEXT,
            "score": REAL,
            "flagged": TRUTH,
            "status": TEXT,
            "reason": TEXT,
        },
        unique=("id",),
        indexed=("report",),
    ),
    "NAMES": Relationship(
        tuple(product(MEMBERS, THINGS)),
        {
            "kind": TEXT,
            "value": TEXT,
            "role": TEXT,
            "forgeable": TRUTH,
            "holder": TEXT,
            "quote": TEXT,
            "span_start": WHOLE,
            "span_end": WHOLE,
        },
    ),
    "REFERS_TO": Relationship(tuple(("Entity", thing) for thing in THINGS if thing != "Phone")),
    "LINKED": Relationship(
        tuple(product(MEMBERS, MEMBERS)),
        {"id": TEXT, "kind": TEXT, "strength": REAL, "standing": TEXT, "reason": TEXT},
    ),
    "IN_RING": Relationship(tuple((member, "Ring") for member in MEMBERS)),
}

# A graph that was made to any other declaration is made anew.
LAYOUT = hashlib.sha256(repr((NODES, RELATIONSHIPS)).encode()).hexdigest()[:16]
