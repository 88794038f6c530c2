"""The names and numbers of what is being erased, and which of them people have written down."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import polars as pl

from casefile import readings, said, writings
from casefile.folder import Casefile
from ingest.details.addressed import addressed
from ingest.ledger.names import PERSON, bare, is_someones, plain
from ingest.ledger.spellings import ENDS
from records.phone import is_phone
from ringtrace.erasure.blanking import Blanker, term_of
from ringtrace.erasure.quotations import Quotations, quoted
from ringtrace.minimal.guesses import stood_for

FEWEST_ASCII = 5  # letters or digits
_UNKNOWN = re.compile(".*[불미]상")  # as in 성명불상
_DAY = re.compile(r"(?:19|20)\d\d\D?[01]\d\D?[0-3]\d")


@dataclass(frozen=True)
class Written:
    """Each name or number is as the evidence spells it, by its term."""

    quotations: Quotations
    going: dict[str, str]
    staying: dict[str, str]  # which other evidence names too, so that work on that would lose its sense

    @property
    def blanked(self) -> list[str]:
        return sorted([*self.going.values(), *self.quotations.found.values()])


def of_evidence(db: Connection, calls: Sequence[str], entries: pl.Series) -> dict[str, str]:
    """By term. With those who are addressed or introduce themselves by name."""
    spoken = (name for text in said.texts(db, calls) for name in addressed(text))
    return _by_term({*_of_calls(db, calls, True), *_of_rows(db, entries, True), *spoken})


def written(casefile: Casefile, db: Connection, calls: Sequence[str], entries: pl.Series) -> Written:
    if not (texts := set(writings.texts(db))):
        return Written(Quotations({}), {}, {})
    quotations = quoted(db, texts, calls)
    texts = set(map(quotations.blank, texts))
    named = of_evidence(db, calls, entries)
    # Notes are kept as typed even where the evidence is hashed.
    typed = stood_for(casefile, texts) if casefile.minimal else []
    typed = [(one, text) for one, text in typed if in_name(text) or not one.startswith("call-")]
    real = _by_term({text for pseudonym, text in typed if term_of(pseudonym) in named})
    blanker = Blanker(named := named | real)
    if not (found := {term: named[term] for text in texts for term in blanker.found(text)}):
        return Written(quotations, {}, {})
    others = set(_by_term({*_of_calls(db, calls, False), *_of_rows(db, entries, False)}))
    others |= {term_of(text) for pseudonym, text in typed if term_of(pseudonym) in others}
    staying = {term: found[term] for term in found if term in others or _is_spoken(db, term, calls)}
    return Written(quotations, {term: found[term] for term in found.keys() - staying}, staying)


def _by_term(identifiers: set[str]) -> dict[str, str]:
    terms = {term_of(one): one for one in sorted(identifiers)}
    return {
        term: one
        for term, one in terms.items()
        if len(term) >= (FEWEST_ASCII if term.isascii() else 2) and not _UNKNOWN.fullmatch(term)
    }


def in_name(name: str) -> list[str]:
    """What identifies in a call's name. One that is a word, such as 통화, or a day, does not."""
    whole = re.search(r"(?i)\d|[a-z][ _.-][a-z]", name) and not _DAY.fullmatch(name)
    people = re.findall(rf"(?<![가-힣]){PERSON}(?=[^가-힣]|$|통화|녹음|녹취|님|씨)", name)
    phones = filter(is_phone, re.findall(r"\d+", name.replace("-", "")))
    return [*([name] if whole else []), *people, *phones]


def _of_calls(db: Connection, calls: Sequence[str], inside: bool) -> Iterator[str]:
    for name in said.names(db, calls, inside):
        yield from in_name(name)
    yield from said.identifiers(db, calls, inside)
    yield from said.people(db, calls, inside)


def _of_rows(db: Connection, entries: pl.Series, inside: bool) -> Iterator[str]:
    """Beside a payment people type anything, such as 월세, so that counts only if it is plainly a name."""
    ends = [column for end in ENDS for column in end]
    for pages, more in ((readings.ROWS, ["side"]), (readings.TOLD, ["case_number", "caller"])):
        rows = pages.read(db, entries if inside else None, ["entry", *ends, *more])
        rows = rows.filter(pl.col("entry").is_in(entries.implode()) == inside)
        for (account, name), side in zip(ENDS, ("from", "to"), strict=True):
            yield from rows[account].unique().drop_nulls().str.replace(r"^\d+:", "")
            is_holder = pl.col("side").eq_missing(side) if "side" in rows else pl.lit(True)
            names = rows.select(name=name, is_holder=is_holder).unique().with_columns(plain(pl.col("name")))
            whose = names.filter(pl.col("is_holder") | is_someones(pl.col("name")))
            yield from whose.select(bare(pl.col("name"))).to_series().drop_nulls()
        if "caller" in rows:
            yield from pl.concat([rows["case_number"], rows["caller"]]).drop_nulls()


def _is_spoken(db: Connection, term: str, calls: Sequence[str]) -> bool:
    """Whether it is a person's name that is said in another call."""
    return bool(re.fullmatch("[가-힣]{3,4}", term)) and said.by_another(db, term, calls)
