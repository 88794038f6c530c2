"""A zip's members, read in memory. Their names are labels, and never say where anything is written."""

import re
import stat
import struct
import zlib
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import pyzipper

from ingest.readers import limits
from ingest.readers.passwords import Password, unlock
from ingest.readers.source import LockedError, composed
from records.errors import RingtraceError

_LOCKED, _UTF8 = 0x1, 0x800  # flags
_ENTRY = b"PK\x01\x02"
_DAMAGE = (pyzipper.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError, LookupError)


@dataclass
class Allowance:
    """What is left to a zip and the zips inside it."""

    size: int
    members: int = limits.ZIP_MEMBERS


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]  # of its name
    info: pyzipper.ZipInfo

    @property
    def locked(self) -> bool:
        return bool(self.info.flag_bits & _LOCKED)


class Zip:
    def __init__(self, path: Path, content: bytes, allowance: Allowance, password: Password | None) -> None:
        self._path, self._content, self._password = path, content, password
        self._word: str | None = None
        self._refused: LockedError | None = None
        if content.count(_ENTRY) > allowance.members:
            raise RingtraceError(f"the zip holds more than {limits.ZIP_MEMBERS:,} files; split it")
        try:
            self._archive = pyzipper.AESZipFile(BytesIO(content))
        except (*_DAMAGE, OverflowError):
            raise RingtraceError("the zip is damaged, cut short or one part of several") from None
        infos = self._archive.infolist()
        if (size := sum(info.file_size for info in infos)) > allowance.size:
            raise RingtraceError(
                f"the zip unpacks to more than {limits.ZIP_UNPACKED_BYTES // limits.MB:,} MB, or more than "
                f"{limits.ZIP_RATIO} times its size; if you trust it, unpack it and give the folder"
            )
        allowance.size -= size
        allowance.members -= len(infos)
        self._starts = sorted([self._archive.start_dir, len(content), *(i.header_offset for i in infos)])
        named = ((_name(info), info) for info in infos)
        members = (Member(_parts(name), info) for name, info in named if not name.endswith(("/", "\\")))
        self.members = sorted(members, key=lambda member: member.parts)

    def read(self, member: Member) -> bytes:
        if stat.S_ISLNK(member.info.external_attr >> 16):
            raise RingtraceError("it is a link, not a file")
        # The other methods unpack with no bound on their output.
        if member.info.compress_type not in (pyzipper.ZIP_STORED, pyzipper.ZIP_DEFLATED):
            raise RingtraceError("it is packed by another method than Deflate; unpack it and give the folder")
        if not member.locked:
            if (content := self._unpacked(member, None)) is None:
                raise RingtraceError("it is damaged in the zip")
            return content
        if self._word and (content := self._attempt(member, self._word)) is not None:
            return content
        if self._refused is None:
            try:
                return unlock(self._path, self._password, lambda word: self._attempt(member, word))
            except LockedError as error:
                self._refused = error
        raise LockedError(self._refused.wrong)

    def still_locked(self, member: Member) -> bytes:
        """A zip of this member alone, with its encrypted bytes as they came."""
        info, start = member.info, member.info.header_offset
        record = self._content[start : self._starts[bisect_right(self._starts, start)]]
        name = record[30 : 30 + int.from_bytes(record[26:28], "little")]
        sizes = struct.pack("<3L2H", info.CRC, info.compress_size, info.file_size, len(name), len(info.extra))
        entry = _ENTRY + b"\x14\0" + record[4:14] + sizes + bytes(14) + name + info.extra
        return record + entry + struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, len(entry), len(record), 0)

    def _attempt(self, member: Member, word: str) -> bytes | None:
        # Windows programs take a Korean password in CP949.
        for key in dict.fromkeys(word.encode(encoding, "replace") for encoding in ("utf-8", "cp949")):
            if (content := self._unpacked(member, key)) is not None:
                self._word = word
                return content
        return None

    def _unpacked(self, member: Member, key: bytes | None) -> bytes | None:
        with suppress(*_DAMAGE, OverflowError), self._archive.open(member.info, pwd=key) as file:
            # With a size, a member that is larger than it says is never unpacked whole.
            content = file.read(member.info.file_size + 1)
            return content if len(content) == member.info.file_size else None
        return None


def _name(info: pyzipper.ZipInfo) -> str:
    """With no flag, macOS writes UTF-8 and Korean Windows CP949."""
    if info.flag_bits & _UTF8:
        return info.filename
    raw = info.filename.encode("cp437")
    with suppress(UnicodeDecodeError):
        # A few syllables in CP949 are also accented letters in UTF-8.
        if max(name := raw.decode(), default="") >= "\u0800":
            return name
    with suppress(UnicodeDecodeError):
        return raw.decode("cp949")
    return raw.decode(errors="replace")


def _parts(name: str) -> tuple[str, ...]:
    """With no root, drive or `..`, so that the member's path lies under the zip's."""
    parts = re.split(r"[/\\]", re.sub(r"(?<![^/\\])([A-Za-z]):", r"\1", composed(name)))
    return tuple(part for part in parts if part not in ("", ".", "..")) or ("unnamed",)
