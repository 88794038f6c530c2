"""A node, with what a person needs to tell it from the others."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from graph.answers import Element
from graph.explorer.relations import Key
from webui import formats
from webui.explorer import names
from webui.language import _, pgettext

Details = list[tuple[str, str]]


class GraphNode(BaseModel):
    key: str = Field(description="Its label and id, as `Account:004:123456`.")
    label: str
    title: str
    caption: str
    href: str | None = Field(description="Its own page.")
    at: datetime | None
    flagged: bool
    common: bool = Field(description="Everyone shares it, so it is evidence of nothing.")
    quote: str | None
    details: Details = Field(description="Names and values, in the reader's language.")
    properties: dict[str, Any]


@dataclass(frozen=True)
class _Words:
    title: str
    caption: str = ""
    href: str | None = None
    details: dict[str, str | None] = field(default_factory=dict)


def shown(key: Key, element: Element) -> GraphNode:
    words = _words(key, element.get)
    return GraphNode(
        key=str(key),
        label=key.label,
        title=words.title,
        caption=words.caption,
        href=words.href,
        at=element.get("at"),
        flagged=bool(element.get("flagged")),
        common=bool(element.get("common")) or key.label == "Qualifier",
        quote=element.get("quote"),
        details=stated(words.details),
        properties={name: value for name, value in element.items() if name != "_label"},
    )


def stated(details: dict[str, str | None]) -> Details:
    return [(name, value) for name, value in details.items() if value and value != formats.NOTHING]


def _words(key: Key, get: Any) -> _Words:
    call = f"/calls/{formats.segment(key.id.rpartition(':')[0])}"
    match key.label:
        case "Call":
            details = {
                _("Time"): formats.time(get("at")),
                _("Status"): get("status") and _(get("status")),
                _("Score"): formats.score(get("score")),
                pgettext("mention", "caller"): formats.phone(get("caller")),
                pgettext("mention", "callee"): formats.phone(get("callee")),
            }
            day = formats.date(get("at")) if get("at") else ""
            return _Words(get("name", key.id), day, f"/calls/{formats.segment(key.id)}", details)
        case "Report":
            name, loss = get("name", key.id), formats.won(get("amount"))
            details = {_("Time"): formats.time(get("at")), _("Amount"): loss}
            caption = loss if get("amount") else ""
            return _Words(formats.report_name(name), caption, formats.report_href(name), details)
        case "Account":
            period = get("since") and f"{formats.date(get('since'))} – {formats.date(get('until'))}"
            details = {
                _("Bank"): formats.bank(key.id),
                _("Holder"): get("holder"),
                _("Its own records"): period or _("Not imported"),
                _("Victim's account"): _("It paid a transfer that a victim reported.")
                if get("victim")
                else None,
            }
            href = f"/accounts/{formats.segment(key.id)}"
            return _Words(formats.account(key.id), get("holder", ""), href, details)
        case "Party":
            account = key.id.partition("/")[0]
            known = not account.endswith((" from", " to"))
            channel = formats.channel(get("channel", ""))
            wanted = {"status": "all", "account": account if known else None, "name": get("name")}
            href = f"/transfers?{urlencode({name: value for name, value in wanted.items() if value})}"
            details = {
                _("Kind"): channel,
                _("In the records of"): formats.account(account) if known else None,
            }
            return _Words(get("name") or channel, "", href, details)
        case "Ring":
            return _Words(_("Ring %(ring)s", ring=key.id), "", f"/rings/{formats.segment(key.id)}")
        case "Fact":
            weight = None if get("attention") is None else formats.share(get("attention"))
            act = formats.term(get("act", ""), "acts")
            details = {_("Kind"): act, _("Weighed by the model"): weight}
            return _Words(formats.term(get("relation", ""), "relations"), act, call, details)
        case "Entity":
            kind = formats.term(get("type", ""), "entities")
            return _Words(get("name") or kind, kind, call)
        case "Qualifier":
            family = get("family", "")
            return _Words(formats.term(get("value", ""), family), formats.term(family, "families"))
        case "Amount":
            return _Words(formats.won(get("amount")))
    value = get("value", key.id)
    caption = pgettext("mention", get("kind")) if get("kind") else ""
    title = formats.phone(value) if key.label == "Phone" else value
    return _Words(title or names.label(key.label), caption, f"/search?{urlencode({'q': value})}")
