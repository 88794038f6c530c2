"""Invented ties."""

import polars as pl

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
