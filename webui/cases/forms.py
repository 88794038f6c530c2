"""What people send to a case. Secrets in it are masked before anything is stored."""

import base64
import re
from datetime import datetime
from typing import Annotated, Literal
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from casefile.case_items import ItemKind
from casefile.case_texts import Conflict
from casefile.cases import CaseStatus
from casefile.verdicts import LONGEST_NOTE
from ingest.hiding import hidden
from webui.access.addresses import within_site
from webui.formats import korean

LARGEST_IMAGE = 2_000_000
_PNG = "data:image/png;base64,"


def _masked(text: str) -> str:
    return hidden(normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n"))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _on_this_site(url: str) -> str:
    if within_site(url) != url:
        raise ValueError("a view's address is a path on this site")
    return url


def _png(url: str) -> str:
    image = base64.b64decode(url.removeprefix(_PNG), validate=True) if url.startswith(_PNG) else b""
    if not re.match(rb"\x89PNG\r\n\x1a\n", image) or len(image) > LARGEST_IMAGE:
        raise ValueError(f"a picture is a PNG data URL of at most {LARGEST_IMAGE:,} bytes")
    return url


def _within(least: int, most: int) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=least, max_length=most)


_LINE, _MASKED = AfterValidator(_one_line), AfterValidator(_masked)
Title = Annotated[str, _within(1, 200), _LINE, _MASKED]
Name = Annotated[str, _within(0, 100), _LINE]
Cell = Annotated[str, _within(0, 1_000), _LINE, _MASKED]
Summary = Annotated[str, _within(0, LONGEST_NOTE), _MASKED]
NoteText = Annotated[str, _within(1, LONGEST_NOTE), _MASKED]


class NewCase(BaseModel):
    title: Title | None = Field(None, description="Needed unless `ring` is given.")
    number: Name = ""
    agency: Name = ""
    officer: Name | None = Field(None, description="Left out, whoever opens it.")
    status: CaseStatus = CaseStatus.OPEN
    summary: Summary = ""
    ring: str | None = Field(None, description="Also add this ring's calls, reports and accounts.")


class Edit(BaseModel):
    """Only the fields that are given change."""

    revision: int = Field(ge=0, description="The case's `revision` when this edit began.")

    def typed(self) -> dict[str, str]:
        return self.model_dump(mode="json", exclude={"revision"}, exclude_none=True)


class CaseEdit(Edit):
    title: Title | None = None
    number: Name | None = None
    agency: Name | None = None
    officer: Name | None = None
    status: CaseStatus | None = None
    summary: Summary | None = None


class NoteEdit(Edit):
    note: NoteText


class OffenceEdit(Edit):
    place: Cell | None = None
    deceit: Cell | None = Field(None, description="Empty brings back the report's words.")


class Edited(BaseModel):
    revision: int
    texts: dict[str, str] = Field(description="As they now stand.")
    conflicts: list[Conflict] = Field(
        description="Not saved. Send them again with this `revision` to insist."
    )


class NewCaseNote(BaseModel):
    text: NoteText
    happened: Annotated[datetime, AfterValidator(korean)] | None = Field(
        None, description="Its place on the timeline, in Korean time. Left out, now."
    )


class NewView(BaseModel):
    title: Title
    url: Annotated[str, Field(max_length=16_000), AfterValidator(_on_this_site)]
    image: Annotated[str, AfterValidator(_png)] | None = Field(None, description="A PNG, as a data URL.")

    def picture(self) -> bytes | None:
        return base64.b64decode(self.image.removeprefix(_PNG)) if self.image else None


class CaseItems(BaseModel):
    kind: ItemKind
    items: list[Annotated[str, Field(max_length=300)]] = Field(min_length=1, max_length=10_000)


class RingAnswer(BaseModel):
    answer: Literal["add", "keep", "drop"] = Field(
        description="Add what the ring has gained, or keep or drop what it has lost."
    )


class Moved(BaseModel):
    moved: int = Field(description="How many items were not so already.")
