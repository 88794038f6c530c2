"""Invented ties."""

import polars as pl

from records import frames
from records.links import LINKS, MEMBERS, NAMINGS, Ties


def names(member, kind, thing, role="unclear", **more):
    return {
        "member": member,
        "kind": kind,
        "thing": thing,
        "value": thing,
        "common": False,
        "role": role,
    } | more


def link(a, b, kind="account", standing="strong", strength=0.9):
    a, b = sorted((a, b))
    told = {"kind": kind, "standing": standing, "strength": strength, "reason": f"{a} and {b}"}
    return {"link": f"{a}/{b}/{kind}", "a": a, "b": b} | told


def ties(rings, namings=(), links=(), **more):
    """`rings` has each member's ring, or None. `more` is for the columns of every member."""
    members = [
        {"member": member, "name": member.removeprefix("report:"), "ring": ring} | more
        for member, ring in rings.items()
    ]
    return Ties(
        pl.DataFrame(members, MEMBERS), pl.DataFrame(list(namings), NAMINGS), pl.DataFrame(list(links), LINKS)
    )


def calls_of(times, facts):
    """Calls by their times. A fact is (call, relation, qualifiers), or has (type, name, start, end) too."""
    calls = [{"call": call, "name": call, "at": at} for call, at in times.items()]
    entities, stated, qualified = [], [], []
    for number, (call, relation, qualifiers, *about) in enumerate(facts):
        kind, name, start, end = about or ("victim", "상대방", 0, 9)
        fact = {"call": call, "fact": number, "relation": relation, "act": "demand", "quote": relation}
        stated.append(fact | {"subject": 0, "object": number + 1, "start": start, "end": end})
        entities += [(call, 0, "caller", "발신자"), (call, number + 1, kind, name)]
        qualified += [(call, number, *qualifier.split(":")) for qualifier in qualifiers]
    return frames.CallBatch(
        calls=pl.DataFrame(calls, frames.CALLS),
        entities=pl.DataFrame(entities, frames.ENTITIES, orient="row").unique(),
        facts=pl.DataFrame(stated, frames.FACTS),
        quotes=pl.DataFrame(stated, frames.QUOTES),
        qualifiers=pl.DataFrame(qualified, frames.QUALIFIERS, orient="row"),
    )
