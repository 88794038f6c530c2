"""Why a query failed or found nothing, in the reader's language."""

import re

from graph.guard import READ_ONLY, REFUSED
from graph.hints import unknown_names
from graph.limits import LIMITS
from records.errors import RingtraceError
from webui.language import _

MESSAGES = (
    *REFUSED.values(),
    f"{READ_ONLY}: it cannot change it.",
    f"{READ_ONLY}: begin it with MATCH, OPTIONAL MATCH, UNWIND, WITH or RETURN.",
    *map(str, (LIMITS.too_large(), LIMITS.too_wide(), LIMITS.in_the_way(), LIMITS.too_long())),
)


def explained(error: RingtraceError, cypher: str) -> str:
    cause = str(error)
    if found := re.fullmatch(r"The query was stopped at the limit of (\S+) seconds.*", cause):
        return _("The query was stopped at the limit of %(n)s seconds: narrow it.", n=found[1])
    if found := re.fullmatch(r"The query needs a value for (.+)\.", cause):
        return _("The query needs a value for %(name)s.", name=found[1])
    if found := re.fullmatch(r"The query cannot be read from (.+)\.", cause, re.DOTALL):
        return _("The query cannot be read from %(text)s. Is a quotation mark left open?", text=found[1])
    if found := re.fullmatch(r"The query cannot be run: (.+)", cause, re.DOTALL):
        dialect = [_("On the embedded graph, write label(r) for type(r).")] * ("function TYPE " in cause)
        return "\n".join([_("The query cannot be run: %(cause)s", cause=found[1]), *dialect, *hints(cypher)])
    return _(cause)


def hints(cypher: str) -> list[str]:
    return [
        _("The schema has no %(name)s. Did you mean %(meant)s?", name=name, meant=meant)
        if meant
        else _("The schema has no %(name)s.", name=name)
        for name, meant in unknown_names(cypher).items()
    ]
