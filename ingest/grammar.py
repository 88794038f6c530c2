"""A cuebook as look-up tables: what each cue signals, and what each relation's facts may be made of."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ingest.cuebook import PARTIES, QUALIFIERS, SCOPES, Cue, Cuebook
from ingest.stretches import Ints, Stretches
from records.ontology import ONTOLOGY

RELATIONS = list(ONTOLOGY.relations)
# Where the words signal several acts, the later in this list wins.
ACTS = ["statement", "question", "demand", "wish", "denial", "hearsay", "warning", "screening"]
CALLER, VICTIM = range(len(PARTIES))
NONE = -1


class Grammar:
    def __init__(self, book: Cuebook) -> None:
        cues = book.cues
        actions = ONTOLOGY.values["requested_action"]
        # Each (type, name) that a call can have. An entity's kind is its place in this list.
        self.entities = list(
            dict.fromkeys(
                [(party, ONTOLOGY.entities[party].ko) for party in PARTIES]
                + [("requested_action", term.ko) for term in actions.values()]
                + [(cue.label, cue.key) for cue in cues if cue.section == "entities"]
            )
        )
        types = [type_ for type_, _ in self.entities]
        self.entity_type = _places(types, list(ONTOLOGY.entities))

        # By cue: the kind of thing that it signals, or NONE.
        def labels(section: str, keys: Sequence[str], among: Sequence[str]) -> Ints:
            return _places([c.label if c.section == section and c.key in keys else "" for c in cues], among)

        self.relation = labels("relations", ACTS, RELATIONS)
        self.veto = labels("relations", ["unless"], RELATIONS)
        self.lasting_veto = labels("relations", ["unless_after"], RELATIONS)
        self.act_in = {scope: labels("acts", [scope], ACTS) for scope in SCOPES}
        self.own_act = _places([cue.key for cue in cues], ACTS)
        self.entity = _places([(cue.label, cue.key) for cue in cues], self.entities)
        self.qualifier = _places([_qualifier(cue) for cue in cues], QUALIFIERS)

        # By relation and kind: the kind's place in the relation's setting, or NONE.
        def ranks(setting: str, names: Sequence[str]) -> Ints:
            return np.array([_places(names, book.settings[relation, setting]) for relation in RELATIONS])

        self.subject_rank = ranks("subject", types)
        self.object_rank = ranks("object", types)
        self.allows_act: NDArray[np.bool_] = ranks("acts", ACTS) != NONE
        self.takes: NDArray[np.bool_] = ranks("qualifiers", [q.split("=")[0] for q in QUALIFIERS]) != NONE
        self.implies: NDArray[np.bool_] = ranks("qualifiers", QUALIFIERS) != NONE

        # By relation: the requested_action entity that stands in for a missing object, or NONE.
        asks = ranks("qualifiers", [f"requested_action={action}" for action in actions]) != NONE
        self.action = np.where(asks.any(axis=1), asks.argmax(axis=1) + len(PARTIES), NONE)


def signalled(matches: Stretches, kind_of_cue: Ints) -> Stretches:
    """The matches for which one of the grammar's tables has a kind, with that kind."""
    chosen = matches[(kind_of_cue != NONE)[matches.kind]]
    return Stretches(kind_of_cue[chosen.kind], chosen.start, chosen.end)


def _qualifier(cue: Cue) -> str:
    return f"{cue.label}={cue.key}" if cue.section == "qualifiers" else ""


def _places(items: Sequence[object], among: Sequence[object]) -> Ints:
    place = {item: n for n, item in enumerate(among)}
    return np.array([place.get(item, NONE) for item in items], np.int64)
