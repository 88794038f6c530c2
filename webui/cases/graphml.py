"""A case as plain GraphML. Every edge says whether it is evidence or inference."""

import re
from collections.abc import Mapping
from datetime import datetime
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from casefile import namings
from casefile.case_items import ItemKind
from records.links import CREWS, Mention, Standing
from webui import formats
from webui.cases.dossier import Dossier

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Key = tuple[object, ...]
Data = Mapping[str, object]


def graphml(dossier: Dossier, invented: bool) -> bytes:
    nodes: dict[Key, Data] = {}
    edges: list[tuple[Key, Key, Data]] = []

    def node(kind: str, *key: object, **data: object) -> Key:
        nodes.setdefault((kind, *key), {"kind": kind, **data})
        return kind, *key

    def end(account: str | None, name: str | None, *local: object) -> Key:
        if account:
            return node("account", account, label=formats.account(account), ref=account, holder=name)
        return node("party", name, *local, label=name or "?")  # a name belongs to one statement

    members = {}
    for call in dossier.held.calls.iter_rows(named=True):
        data = {name: call[name] for name in ("at", "status", "score", "verdict", "model", "ring")}
        members[call["id"]] = node("call", call["id"], label=call["name"], ref=call["id"], **data)
    for member, found in dossier.held.held(ItemKind.REPORT).items():
        members[member] = node("report", member, label=formats.report_name(found.label), ref=member)
    for one in dossier.accounts:
        key = end(one.account, one.holder)
        nodes[key] = {**nodes[key], "freeze": one.freeze, "received": one.received}

    named = namings.listing(dossier.db, members).drop_nulls("thing").filter(~pl.col("common"))
    named = named.filter(pl.col("role").is_in(CREWS) | (pl.col("kind") == Mention.ACCOUNT))
    for row in named.unique(["member", "kind", "thing"], maintain_order=True).iter_rows(named=True):
        kind, thing = row["kind"], row["thing"]
        if kind == Mention.ACCOUNT:
            target = end(thing, row["holder"])
        else:
            target = node(kind, thing, label=formats.thing(row["value"], kind))
        data = {"relation": "names", "inference": False, "role": row["role"], "quote": row["quote"]}
        edges.append((members[row["member"]], target, data))

    reporters = dict(dossier.held.payments["transfer", "member"].rows())
    for row in dossier.transfers.iter_rows(named=True):
        payer, payee = row["from_account"], row["to_account"]
        source = None if payer else members.get(reporters.get(row["transfer"]))
        source = source or end(payer, row["from_name"], payee, not row["from_name"] and row["transfer"])
        target = end(payee, row["to_name"] or row["channel"], payer or row["transfer"])
        data = {name: row[name] for name in ("at", "amount", "channel", "role", "score", "report")}
        edges.append((source, target, {"relation": "transfer", "inference": row["inferred"], **data}))
    for row in dossier.links.filter(pl.col("standing") != Standing.REJECTED).iter_rows(named=True):
        data = {name: row[name] for name in ("basis", "strength", "standing", "decided_by")}
        edges.append(
            (members[row["a"]], members[row["b"]], {"relation": "linked", "inference": True, **data})
        )

    about = {"title": dossier.case.title, "number": dossier.case.number, "invented": invented}
    return _document(about, nodes, edges)


def _document(about: Data, nodes: Mapping[Key, Data], edges: list[tuple[Key, Key, Data]]) -> bytes:
    root, graph = Element("graphml", xmlns=NAMESPACE), Element("graph", id="case", edgedefault="directed")
    keys: dict[str, dict[str, str]] = {}

    def fill(element: Element, data: Data) -> None:
        for name, given in data.items():
            if given in (None, ""):
                continue
            value = given.isoformat() if isinstance(given, datetime) else given
            # Gephi takes a key whose id or name is `label` for the label, and confuses keys that share an id.
            key = "label" if name == "label" else f"{element.tag}_{name}"
            keys[key] = {
                "for": element.tag,
                "attr.name": name,
                "attr.type": _TYPES.get(type(value), "string"),
            }
            SubElement(element, "data", key=key).text = _text(value)

    ids = {key: f"n{number}" for number, key in enumerate(nodes)}
    fill(graph, about)
    for key, data in nodes.items():
        fill(SubElement(graph, "node", id=ids[key]), data)
    for number, (source, target, data) in enumerate(edges):
        fill(SubElement(graph, "edge", id=f"e{number}", source=ids[source], target=ids[target]), data)
    root.extend([*(Element("key", {"id": key, **declared}) for key, declared in keys.items()), graph])
    indent(root)
    return bytes(tostring(root, "UTF-8", xml_declaration=True))


def _text(value: object) -> str:
    """XML cannot hold a control character, even escaped, so it is spelled out."""
    if isinstance(value, bool):
        return str(value).lower()
    return _NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", str(value))
