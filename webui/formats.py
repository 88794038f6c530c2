"""How values are written on a page. Each is also a filter of the same name."""

import re
from datetime import date as Date
from datetime import datetime, timedelta, timezone
from urllib.parse import quote

from records.account import bank_name
from records.ontology import ONTOLOGY
from webui.language import spoken

KOREA = timezone(timedelta(hours=9))
NOTHING = "—"


def number(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,}"


def won(amount: float | None) -> str:
    if amount is None:
        return NOTHING
    sign, digits = "−" if round(amount) < 0 else "", f"{abs(round(amount)):,}"
    return f"{sign}{digits}원" if spoken() == "ko" else f"{sign}₩{digits}"


def won_short(amount: float | None) -> str:
    """Rounded, for a tile or a label: 1억 2,340만 원, or ₩123.4M."""
    if amount is None or abs(amount) < 1_000_000:
        return won(amount)
    sign, size = "−" if amount < 0 else "", abs(amount)
    if spoken() == "ko":
        large, small = divmod(round(size / 10_000), 10_000)
        return sign + (f"{large:,}억 " if large else "") + (f"{small:,}만 " if small else "") + "원"
    return f"{sign}₩{size / 1e9:,.2f}B" if size >= 999_950_000 else f"{sign}₩{size / 1e6:.1f}M"


def bank(account: str | None) -> str:
    code, colon, _ = (account or "").partition(":")
    return bank_name(code) if colon else ""


def digits(account: str | None) -> str:
    return account.rpartition(":")[2] if account else NOTHING


def account(written: str | None) -> str:
    return f"{bank(written)} {digits(written)}".strip()


def segment(value: object) -> str:
    """As one part of a URL's path."""
    return quote(str(value), safe=":")


def phone(written: str | None) -> str:
    """As Koreans write it. Any other number is left alone."""
    parts = re.fullmatch(r"(02|0[13-7]\d)(\d{3,4})(\d{4})|(1[568]\d\d)(\d{4})", written or "")
    return "-".join(filter(None, parts.groups())) if parts else written or NOTHING


def time(at: datetime | str | None, seconds: bool = False) -> str:
    """In Korean time, which one with no zone already is."""
    if not at:
        return NOTHING
    try:
        moment = datetime.fromisoformat(at) if isinstance(at, str) else at
    except ValueError:  # an audit entry that was tampered with
        return str(at)
    moment = moment.astimezone(KOREA) if moment.tzinfo else moment
    return moment.strftime("%Y-%m-%d %H:%M:%S" if seconds else "%Y-%m-%d %H:%M")


def date(at: Date | str | None) -> str:
    return time(at.isoformat() if isinstance(at, Date) else at)[:10]


def score(value: float | None) -> str:
    """Never rounded to certainty."""
    if value is None:
        return NOTHING
    return ">0.999" if value > 0.999 else "<0.001" if value < 0.001 else f"{value:.3f}"


def share(value: float) -> str:
    return "<1%" if value < 0.005 else f"{value:.0%}"


def term(name: str, kind: str) -> str:
    """A stored fact may outlive its entry in the ontology."""
    terms = ONTOLOGY.values[kind] if kind in ONTOLOGY.values else getattr(ONTOLOGY, kind, {})
    return getattr(terms.get(name), spoken(), name)


FILTERS = (number, won, won_short, bank, digits, account, segment, phone, time, date, score, share, term)
