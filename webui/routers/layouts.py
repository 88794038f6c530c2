"""The mappings of columns that the workspace remembers."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel

from webui.access.log import note
from webui.access.roles import Investigator
from webui.needs.layouts import Layouts
from webui.pipeline import provided

router = APIRouter()
Remembered = Annotated[Layouts, provided(Layouts)]


class Layout(BaseModel):
    name: str
    kind: str
    bank: str | None
    marks: str


@router.get("/api/layouts")
def saved(person: Investigator, layouts: Remembered) -> list[Layout]:
    """`marks` are the columns that each is known by."""
    return [Layout(**one) for one in layouts.saved().iter_rows(named=True)]


@router.delete("/api/layouts/{name}", status_code=204)
def forget(request: Request, name: str, person: Investigator, layouts: Remembered) -> None:
    """Rows that were imported with it stay."""
    layouts.forget(name)
    note(request, layout=name)
