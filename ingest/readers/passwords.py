"""Asks for a locked file's password until one opens it, and opens locked workbooks."""

import re
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from ingest.readers import limits
from ingest.readers.source import LockedError
from records.errors import RingtraceError

# A function is asked again after a wrong answer, until it gives None or repeats itself.
Password = str | Callable[[Path], str | None]

COMPOUND = b"\xd0\xcf\x11\xe0"
# An xlsx is locked inside a stream of this name, and an xls by a FILEPASS record after its first record.
_LOCKED = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le")) + rb"|\x09\x08\x10\x00.{16}(?:\x86\0\0\0)?\x2f\0",
    re.DOTALL,
)
_EXCELS_OWN = "VelvetSweatshop"  # locks a workbook that is only protected from editing


def unlock(path: Path, password: Password | None, attempt: Callable[[str], bytes | None]) -> bytes:
    """`attempt` gives None for a wrong password."""
    tried: set[str] = set()
    while (word := password(path) if callable(password) else password) and word not in tried:
        if (content := attempt(word)) is not None:
            return content
        tried.add(word)
    raise LockedError(wrong=bool(tried))


def is_locked_workbook(content: bytes) -> bool:
    return content.startswith(COMPOUND) and _LOCKED.search(content) is not None


def open_workbook(path: Path, content: bytes, password: Password | None) -> bytes:
    with suppress(RingtraceError):
        if opened := _decrypted(content, _EXCELS_OWN):
            return opened
    return unlock(path, password, lambda word: _decrypted(content, word))


def _decrypted(content: bytes, word: str) -> bytes | None:
    import msoffcrypto

    plain = BytesIO()
    try:
        book = msoffcrypto.OfficeFile(BytesIO(content))
        if book.format == "ooxml":
            limits.check(
                book.info.get("spinValue", 0), limits.KEY_ROUNDS, "rounds of hashing", "save it again"
            )
            book.load_key(password=word, verify_password=True)
        else:
            book.load_key(password=word)
        book.decrypt(plain)
    except msoffcrypto.exceptions.InvalidKeyError:
        return None
    except RingtraceError:
        raise
    except Exception:  # the library lets out whatever its parsers raise
        raise RingtraceError(
            "the locked workbook is damaged, or its cipher is not supported; open it in Excel and save a copy"
        ) from None
    return plain.getvalue()
