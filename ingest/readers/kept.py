"""An original from the evidence folder, opened again. What came locked is kept locked."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

import pyzipper

from ingest.readers.passwords import Password
from ingest.readers.walking import Opened, Walk
from records.errors import RingtraceError


@dataclass(frozen=True)
class Kept:
    file: Opened
    lock: Callable[[bytes], bytes]  # puts other contents under the password that this had, if any


def reopen(path: Path, content: bytes, password: Password | None) -> Kept:
    """`path` is where it came from. Raises LockedError."""
    given: dict[Path, str | None] = {}

    def ask(locked: Path) -> str | None:
        given[locked] = password(path) if callable(password) else password
        return given[locked]

    zipped = _is_locked_zip(content)
    outer = Path("kept.zip") if zipped else path
    opened = next(Walk(ask)._open(Opened(outer, content), None, 0, None))
    if not isinstance(opened, Opened):
        raise RingtraceError(opened.cause)

    def lock(plain: bytes) -> bytes:
        if not (word := given.get(outer)):
            return plain
        return _locked_zip(path.name, plain, word) if zipped else _locked_workbook(plain, word)

    return Kept(replace(opened, path=path), lock)


def _is_locked_zip(content: bytes) -> bool:
    """A member of a locked zip is kept as a locked zip of its own."""
    try:
        return any(member.flag_bits & 1 for member in zipfile.ZipFile(BytesIO(content)).infolist())
    except zipfile.BadZipFile:
        return False


def _locked_zip(name: str, content: bytes, word: str) -> bytes:
    file = BytesIO()
    with pyzipper.AESZipFile(file, "w", pyzipper.ZIP_STORED, encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(word.encode())
        archive.writestr(name, content)
    return file.getvalue()


def _locked_workbook(content: bytes, word: str) -> bytes:
    from msoffcrypto.format.ooxml import OOXMLFile

    OOXMLFile(BytesIO(content)).encrypt(word, file := BytesIO())
    return file.getvalue()
