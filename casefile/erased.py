"""What a person is told of an erasure, before it and after."""

from dataclasses import dataclass

from records.errors import RingtraceError

ERASED = "(erased)"


@dataclass(frozen=True)
class Redaction:
    """A table that stays, as a copy with these rows blank. A call of many rows gives its first."""

    path: str
    rows: list[int]
    before: str  # SHA-256
    after: str | None = None  # None until it is done


@dataclass(frozen=True)
class Erasure:
    """The last five say what stays."""

    calls: dict[str, str]  # names, by id
    imports: dict[int, str]  # the paths of the files that go whole
    redactions: list[Redaction]
    transfers: int
    work: dict[str, int]  # people's, by kind, which goes with its notes
    blanked: list[str]  # names, numbers and quotations, which give way to ERASED in the work that stays
    held: list[str]  # uploads that waited for a password or a layout, and hold an erased file too
    copies: list[str]  # of the casefile, from before upgrades
    refit: bool  # whether the mixture is fitted again, which may change any transfer's flag
    calls_kept: int  # because another file supplied them too
    transfers_kept: int
    not_blanked: list[str]  # names and numbers in people's work that other evidence has too
    duplicates: list[str]  # the names of other transcripts of the same recordings
    backups: list[str]  # that people have put in the workspace's folder


class PasswordNeeded(RingtraceError):
    """Nothing was erased, because a file that has to be redacted is locked."""
