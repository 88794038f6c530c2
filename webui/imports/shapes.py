"""What the API takes and gives about imports."""

from typing import Annotated, Any, Literal

from fastapi import Path
from pydantic import BaseModel, Field

from casefile.jobs import State
from casefile.receipts import Outcome, Way
from webui.imports.receiving import LONGEST_PASSWORD
from webui.paging import Paged

_LARGEST = 2**53
Number = Annotated[int, Field(ge=1, le=_LARGEST)]
InPath = Annotated[int, Path(ge=1, le=_LARGEST)]


class Stage(BaseModel):
    name: str
    done: int
    total: int | None


class Job(BaseModel):
    id: str
    kind: str
    title: str
    author: str
    at: str
    state: State
    stages: list[Stage] = Field(description="So far. The last is the one in hand.")
    error: str | None
    delivery: int | None = Field(description="Where its result is, once it is done.")


class Delivery(BaseModel):
    """Files that came together. The sums of rows leave out files that were undone."""

    delivery: int
    way: Way
    author: str
    at: str
    finished: bool
    title: str = Field(description="The folder or zip that holds its files, or else one of them.")
    files: int
    files_read: int
    files_refused: int
    files_skipped: int
    files_undone: int
    files_held: int = Field(description="Refused, until they are given a password or a layout.")
    undoable: int = Field(description="Its imports that no earlier delivery had brought.")
    read: int
    stored: int
    duplicates: int
    refused: int
    calls: int
    transfers: int
    flagged_transfers: int


class Receipt(BaseModel):
    """What became of one file. read = stored + duplicates + refused."""

    receipt: int
    delivery: int
    import_: int | None = Field(alias="import")
    path: str
    status: Outcome
    form: str | None
    holds: str | None
    read: int | None
    stored: int | None
    duplicates: int | None
    refused: int | None
    passed_over: int | None = Field(description="Titles, headers, totals and empty rows, which are not read.")
    notices: int
    cause: str | None
    needs: Literal["password", "columns"] | None
    author: str
    at: str
    sha256: str | None
    size: int | None
    undone_by: str | None
    undone_at: str | None


class Line(BaseModel):
    kind: str
    sheet: str | None
    row: int | None
    rows: int | None
    cause: str


class History(Paged):
    deliveries: list[Delivery]


class Files(Paged):
    delivery: Delivery
    files: list[Receipt]


class Preview(BaseModel):
    """`kind` and `columns` are a guess."""

    header: list[str]
    rows: list[list[str]]
    kind: str
    columns: dict[str, list[str]]
    locked: bool


class Lines(Paged):
    file: Receipt
    lines: list[Line]
    preview: Preview | None


class Password(BaseModel):
    password: str = Field(min_length=1, max_length=LONGEST_PASSWORD)


class Columns(BaseModel):
    kind: Literal["statement", "transfers", "reports", "calls"]
    columns: dict[str, list[str]] = Field(description="From each role to the names of its columns.")
    bank: str | None = None
    password: str = Field("", max_length=LONGEST_PASSWORD)


class Chosen(BaseModel):
    imports: list[Number] = []
    delivery: Number | None = Field(None, description="Adds all that it was the first to bring.")


class Undo(Chosen):
    shelve: bool = Field(False, description="Agrees to set people's work aside.")


class Faults(BaseModel):
    detail: str
    fields: dict[str, str]


UPLOAD: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {
            "multipart/form-data": {
                "schema": {
                    "type": "object",
                    "properties": {
                        "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
                        "password": {"type": "string", "format": "password"},
                    },
                }
            }
        },
    }
}
