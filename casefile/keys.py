"""The secret of a minimal workspace: in a file of its own, or else given by whoever opens it."""

import hmac
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection

from records.errors import RingtraceError

FILE = "minimal.key"
SHORTEST = 32  # characters


@dataclass(frozen=True)
class Key:
    secret: bytes = field(repr=False)

    def digest(self, purpose: str, value: bytes) -> bytes:
        """Minimal workspaces depend on this recipe, so it never changes."""
        return hmac.digest(self.secret, purpose.encode() + b"\0" + value, "sha256")

    @property
    def check(self) -> str:
        return self.digest("check", b"").hex()


def is_minimal(db: Connection) -> bool:
    return bool(db.execute("SELECT key_check IS NOT NULL FROM workspace").fetchone()[0])


def make(folder: Path, given: str | None) -> Key:
    """A secret that is given is written nowhere."""
    if given and len(given.strip()) < SHORTEST:
        raise RingtraceError(
            f"RINGTRACE_KEY needs {SHORTEST} or more random characters, as from `openssl rand -hex 32`."
        )
    if not given:
        (folder / FILE).touch(mode=0o600)
        with (folder / FILE).open("w") as file:
            file.write((given := secrets.token_hex(32)) + "\n")
            file.flush()
            os.fsync(file.fileno())
    return Key(given.strip().encode(errors="surrogateescape"))


def load(folder: Path, check: str, given: str | None) -> Key:
    source, file = "RINGTRACE_KEY" if given else folder / FILE, folder / FILE
    if not given and not file.is_file():
        raise RingtraceError(
            f"This workspace is minimal, and its key is missing. Set RINGTRACE_KEY, or put back {file}."
        )
    key = Key((given.encode(errors="surrogateescape") if given else file.read_bytes()).strip())
    if not hmac.compare_digest(key.check, check):
        raise RingtraceError(f"{source} is not the key that this minimal workspace was made with.")
    return key
