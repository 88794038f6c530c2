"""One box for a phone, an account, a name or a phrase."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from webui.access.roles import Viewer
from webui.money.rows import View
from webui.needs.minimal import Disguising
from webui.paging import PageNumber
from webui.pipeline import OpenCasefile, provided
from webui.rendering import render
from webui.search import groups
from webui.search.hits import Found, Name

router = APIRouter()


@router.get("/api/search")
def search(
    person: Viewer,
    casefile: OpenCasefile,
    view: View,
    disguising: Annotated[Disguising, provided(Disguising)],
    q: Annotated[
        str, Query(max_length=200, description="Spaces, hyphens, case and width do not count.")
    ] = "",
    group: Annotated[Name | None, Query(description="Page through this group alone.")] = None,
    page: PageNumber = 1,
) -> Found:
    """The first few of each group. Every group's `total` is exact, whichever is asked for."""
    with casefile.read() as db:
        for text in disguising.sought(q):
            found = groups.search(db, view, text, group, page)
            if any(getattr(part, "total", 0) for _, part in found):
                break
    return found.model_copy(update={"q": q})


@router.get("/search", include_in_schema=False)
def search_page(request: Request, found: Annotated[Found, Depends(search)]) -> Response:
    return render(request, "calls/search.html", {"found": found})
