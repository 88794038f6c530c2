"""Keyed hashes that keep equal things equal. records.pseudonyms has their forms."""

from collections.abc import Callable
from typing import Self

import polars as pl

from casefile import keys
from casefile.folder import Casefile
from casefile.letters import letters
from ingest.ledger.names import bare, is_someones, plain
from models.links.sharing import INSTITUTIONAL
from records import pseudonyms
from records.errors import RingtraceError
from ringtrace.settings import Settings

_AS_LETTERS = str.maketrans("0123456789abcdef", "abcdefghijklmnop")


class Disguise:
    def __init__(self, key: keys.Key, seen: dict[str, str] | None = None) -> None:
        """`seen` is filled with what each pseudonym stands for."""
        self.key, self._seen = key, seen

    @classmethod
    def of(cls, casefile: Casefile, seen: dict[str, str] | None = None) -> Self:
        """A wrong or missing key raises."""
        if casefile.key_check is None:
            raise RingtraceError(f"{casefile.folder} is not minimal, so it has no pseudonyms.")
        return cls(keys.load(casefile.folder, casefile.key_check, Settings().key()), seen)

    def code(self, text: str) -> str:
        digest = self.key.digest("text", text.encode(errors="backslashreplace"))
        return digest.hex()[: pseudonyms.LETTERS].translate(_AS_LETTERS)

    def word(self, kind: str, text: str) -> str:
        """Spaces, hyphens and letter case do not count, as they do not in a search."""
        return self._shown(f"{kind}-{self.code(letters(text))}", text)

    def exactly(self, kind: str, text: str) -> str:
        return self._shown(f"{kind}-{self.code(text)}", text)

    def phone(self, digits: str) -> str:
        kind = pseudonyms.OFFICE_PHONE if INSTITUTIONAL.fullmatch(digits) else pseudonyms.PHONE
        return self._shown(self._number(kind, digits), digits)

    def account(self, account: str, holder: str = "") -> str:
        """Keeps the bank. Leading zeros do not count, and a masked number is one only with its holder."""
        bank, colon, digits = account.rpartition(":")
        number = self._number(
            pseudonyms.ACCOUNT, f"{digits} {holder}" if "*" in digits else digits.lstrip("0")
        )
        return bank + colon + self._shown(number, digits)

    def names(self, written: pl.Series) -> pl.Series:
        """Says which are plainly someone's, since two that differ then speak against joining two rows."""
        name = plain(pl.first())
        whole = is_someones(name) & ~name.str.contains("*", literal=True)
        distinct = written.unique().drop_nulls().to_frame().select(pl.first(), bare=bare(name), whole=whole)
        given = {
            text: self._shown(f"{pseudonyms.PERSON if whole else 'name'}-{self.code(letters(stem))}", text)
            for text, stem, whole in distinct.drop_nulls().iter_rows()
            if "**" not in stem
        }
        return written.replace_strict(given, default=None, return_dtype=pl.String)

    def _number(self, kind: str, digits: str) -> str:
        number = int.from_bytes(self.key.digest(kind, digits.encode())) % 10**pseudonyms.DIGITS
        return f"{kind}{number:0{pseudonyms.DIGITS}}"

    def _shown(self, pseudonym: str, text: str) -> str:
        if self._seen is not None:
            self._seen.setdefault(pseudonym, text)
        return pseudonym


def each(values: pl.Series, change: Callable[[str], str | None]) -> pl.Series:
    changed = {value: change(value) for value in values.unique().drop_nulls()}
    return values.replace_strict(changed, default=None, return_dtype=pl.String)
