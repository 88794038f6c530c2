"""Where a trace starts, as an address says it."""

from datetime import datetime
from typing import Annotated

from fastapi import Depends, Query

from records.tracing import Rule
from webui.needs.tracing import Start, Tracing
from webui.pipeline import provided


async def _start(
    account: Annotated[str, Query(max_length=200, description="Every deposit into it is followed.")] = "",
    report: Annotated[str, Query(max_length=200, description="A case number. With neither, all.")] = "",
    since: Annotated[datetime | None, Query(description="Korean time, unless it has a zone.")] = None,
    hops: Annotated[int | None, Query(ge=0, le=1_000)] = None,
    rule: Rule = Rule.OWN_FIRST,
) -> Start:
    return Start(account or None, report or None, since, hops, rule)


Started = Annotated[Start, Depends(_start)]
Tracer = Annotated[Tracing, provided(Tracing)]
