"""Reads the cue files and checks them against the ontology. docs/models.md describes their format."""

import hashlib
import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ingest.patterns import Notation, Pattern, Slot
from records.errors import RingtraceError
from records.ontology import ONTOLOGY

SHIPPED = Path(__file__).with_name("cues")
PARTIES = ("caller", "victim")
MENTIONABLE = [name for name in ONTOLOGY.entities if name not in (*PARTIES, "requested_action")]
QUALIFIERS = [f"{family}={value}" for family, values in ONTOLOGY.values.items() for value in values]
SCOPES = ("next", "later", "clause")

# The settings of a relation, and the words that each may list.
_SETTINGS: dict[str, Collection[str]] = {
    "subject": [*MENTIONABLE, "victim"],
    "object": MENTIONABLE,
    "acts": ONTOLOGY.acts,
    "qualifiers": [*ONTOLOGY.families, *QUALIFIERS],
}
_LABELS: dict[str, Collection[str]] = {
    "entities": MENTIONABLE,
    "relations": ONTOLOGY.relations,
    "acts": ONTOLOGY.acts,
    "qualifiers": ONTOLOGY.families,
}


@dataclass(frozen=True)
class Cue:
    """One pattern of the list `key` in the table [section.label]."""

    section: str
    label: str
    key: str
    pattern: Pattern


@dataclass
class Cuebook:
    clause_end: Slot
    fingerprint: str
    cues: list[Cue] = field(default_factory=list)
    # By (relation, setting).
    settings: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class CueFiles:
    """Parsed, but not yet checked. Equal when they say the same, wherever they lie."""

    fingerprint: str
    parsed: list[tuple[Path, dict[str, dict[str, Any]]]] = field(compare=False)


def read_cuebook(folder: Path | None = None) -> Cuebook:
    return cuebook_of(read_cue_files(folder))


def read_cue_files(folder: Path | None) -> CueFiles:
    """The shipped cues, and those of `folder`."""
    paths = sorted(SHIPPED.glob("*.toml"))
    if folder is not None:
        if not (added := sorted(folder.glob("*.toml"))):
            raise RingtraceError(f"{folder}: not a folder with .toml cue files in it")
        paths += added
    files = [(path, _parse(path)) for path in paths]
    digest = hashlib.sha256(repr([tables for _, tables in files]).encode())
    return CueFiles(digest.hexdigest()[:16], files)


def cuebook_of(files: CueFiles) -> Cuebook:
    """Lists and settings with the same name are joined."""
    notation = _notation(files.parsed)
    book = Cuebook(notation.slot("@clause_end"), files.fingerprint)
    for path, tables in files.parsed:
        for section, labels in _LABELS.items():
            for label, table in tables.get(section, {}).items():
                with _at(f"{path}: [{section}.{label}]"):
                    _expect([label], labels)
                    for key, value in _table(table).items():
                        _add(book, notation, section, label, key, value)
    return book


def _parse(path: Path) -> dict[str, dict[str, Any]]:
    with _at(str(path)):
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise RingtraceError("not UTF-8: save it again as UTF-8") from None
        except (OSError, tomllib.TOMLDecodeError) as error:
            raise RingtraceError(str(error)) from None
        _expect(tables, ["words", "misheard", *_LABELS])
        return {section: _table(table) for section, table in tables.items()}


def _notation(files: list[tuple[Path, dict[str, dict[str, Any]]]]) -> Notation:
    lists: dict[str, list[str]] = defaultdict(list)
    misheard: dict[str, list[str]] = defaultdict(list)
    for path, tables in files:
        for name, words in tables.get("words", {}).items():
            with _at(f"{path}: [words] {name}"):
                if not re.fullmatch("[a-z_]+", name):
                    raise RingtraceError("name a list with a to z and _ alone")
                lists[name] += _words(words)
        for word, heard in tables.get("misheard", {}).items():
            with _at(f"{path}: [misheard] {word}"):
                if not all(re.fullmatch("[가-힣]+", each) for each in (word, *_words(heard))):
                    raise RingtraceError("use Hangul syllables alone")
                misheard[word] += _words(heard)
    notation = Notation(lists, misheard)
    # The analyst's files come first, so that a fault is laid at the file that has it.
    for path, tables in reversed(files):
        for name, words in tables.get("words", {}).items():
            with _at(f"{path}: [words] {name}"):
                notation.checked("|".join(_words(words)))
    return notation


def _add(book: Cuebook, notation: Notation, section: str, label: str, key: str, value: Any) -> None:
    if section == "relations":
        _expect([key], [*ONTOLOGY.acts, "unless", "unless_after", *_SETTINGS])
        if key in _SETTINGS:
            _expect(_words(value), _SETTINGS[key])
            book.settings[label, key] += _words(value)
            return
    elif section != "entities":
        _expect([key], SCOPES if section == "acts" else ONTOLOGY.values[label])
    patterns = [value] if isinstance(value, str) else value
    if not isinstance(patterns, list) or not all(isinstance(text, str) for text in patterns):
        raise RingtraceError(f"{key} must be a pattern in quotes, or a list of them")
    for text in patterns:
        with _at(f"{key} = {text!r}"):
            book.cues.append(Cue(section, label, key, notation.pattern(text)))


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise RingtraceError(f"expected a table, not {value!r}")
    return value


def _words(value: Any) -> list[str]:
    if not isinstance(value, str) or not value.split():
        raise RingtraceError(f"expected words in one pair of quotes, with spaces between, not {value!r}")
    return value.split()


def _expect(names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise RingtraceError(f"{name!r} is not one of {', '.join(known)}")


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except RingtraceError as error:
        raise RingtraceError(f"{place}: {error}") from None
