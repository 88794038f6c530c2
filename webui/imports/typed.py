"""What a person types or pastes. It becomes a file of one row, which the ordinary readers then read."""

import json
import re
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from webui.imports.causes import said
from webui.language import _

Short = Annotated[str, Field(max_length=200)]


class Typed(BaseModel):
    """Each field's title is its column in the file."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True, extra="forbid")
    # A row that reads without fault. Its fields must be filled in.
    SOUND: ClassVar[dict[str, str]]
    # The fields that a reader may find fault with, each with those that it depends on.
    CHECKED: ClassVar[dict[str, tuple[str, ...]]]

    def label(self) -> str:
        raise NotImplementedError

    def file(self) -> tuple[str, bytes]:
        return re.sub(r"[/\\]", " ", self.label()).strip(". ") + ".json", self._table(self.model_dump())

    def faults(self) -> dict[str, str]:
        """By field. Each is tried alone in a sound row, so that a refusal can only be its own."""
        from ingest.readers import Refusal
        from ingest.readers.files import read_opened
        from ingest.readers.walking import Opened

        given = self.model_dump()
        found = {name: _("Fill this in.") for name in self.SOUND if not given[name]}
        for name in (name for name in self.CHECKED if given[name]):
            row = self.SOUND | {part: given[part] for part in (name, *self.CHECKED[name])}
            read = read_opened(Opened(Path("typed.json"), self._table(row)), None)
            for fault in [read] if isinstance(read, Refusal) else read.refusals + read.notices:
                # Nothing is kept yet, so what would be left out is a fault to mend.
                found.setdefault(name, said(re.sub(r"; the report is kept.*", "", fault.cause)))
        return found

    def _table(self, row: dict[str, str]) -> bytes:
        fields = type(self).model_fields
        table = [{field.title: row.get(name, "") for name, field in fields.items()}]
        return json.dumps(table, ensure_ascii=False, indent=2).encode(errors="replace")


class Transcript(Typed):
    name: Short = Field("", title="통화ID")
    at: Short = Field("", title="통화일시", examples=["2026-03-14 14:05"])
    caller: Short = Field("", title="발신번호")
    callee: Short = Field("", title="수신번호")
    text: str = Field("", title="녹취록")

    SOUND = {"name": "1", "text": "여보세요"}
    CHECKED = dict.fromkeys(("at", "caller", "callee", "text"), ())

    def label(self) -> str:
        return f"녹취록 {self.name}"


class Report(Typed):
    """One payment. Several with the same case number and victim are one report."""

    case_number: Short = Field("", title="사건번호")
    victim: Short = Field("", title="피해자")
    date: Short = Field("", title="피해일자", examples=["2026-03-14"])
    time: Short = Field("", title="피해시각", examples=["14:05"])
    amount: Short = Field("", title="금액", examples=["3,000,000", "300만 원"])
    channel: Short = Field("", title="교부방법", examples=["계좌이체", "현금", "상품권"])
    to_bank: Short = Field("", title="입금은행")
    to_account: Short = Field("", title="입금계좌")
    holder: Short = Field("", title="예금주")
    from_bank: Short = Field("", title="출금은행")
    from_account: Short = Field("", title="출금계좌")
    method: Short = Field("", title="수법")
    pretext: Short = Field("", title="사칭기관")
    caller: Short = Field("", title="발신번호")

    SOUND = {"victim": "피해자", "date": "2026-03-14", "amount": "1000"}
    CHECKED = dict.fromkeys(("date", "time", "amount", "channel", "caller"), ()) | {
        "to_account": ("to_bank",),
        "from_account": ("from_bank",),
    }

    def label(self) -> str:
        return f"피해신고 {self.case_number or self.date}"
