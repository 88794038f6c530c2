"""Argon2id, at the library's defaults: RFC 9106's 64 MiB and three passes."""

import secrets
from functools import cache
from threading import Semaphore
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from records.errors import RingtraceError

SHORTEST, LONGEST = 8, 256
BAD_PASSWORD = "A password has 8 to 256 characters, and at least four different ones."

_hasher = PasswordHasher()
_memory = Semaphore(2)  # a crowd of logins must not take 64 MiB each


def hashed(password: str) -> str:
    password = normalize("NFKC", password)
    if not SHORTEST <= len(password) <= LONGEST or len(set(password)) < 4:
        raise RingtraceError(BAD_PASSWORD)
    with _memory:
        return _hasher.hash(password)


def matches(stored: str | None, password: str) -> bool:
    """With no hash it takes as long, so that the time does not tell which names exist."""
    decoy = _decoy()
    try:
        with _memory:
            return _hasher.verify(stored or decoy, normalize("NFKC", password))
    except (VerificationError, InvalidHashError):
        return False


@cache
def _decoy() -> str:
    return hashed(secrets.token_urlsafe())
