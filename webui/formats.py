"""How values are written on a page. Each is also a filter of the same name."""

import re
from datetime import date as Date
from datetime import datetime, timedelta, timezone
from urllib.parse import quote, urlencode

from records.account import bank_name
from records.links import REPORT
from records.ontology import ONTOLOGY
from webui.language import _, keyed, pgettext, spoken

KOREA = timezone(timedelta(hours=9))
NOTHING = "—"
_CHANNELS = {
    "transfer": "Transfer",
    "cash": "Cash",
    "voucher": "Vouchers",
    "card": "Card purchase",
    "bank": "Interest or fee",
}
MESSAGES = tuple(keyed(word, "channel") for word in _CHANNELS.values())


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
    code, colon, _digits = (account or "").partition(":")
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


def thing(value: str, kind: str) -> str:
    """What a call names, or what a link rests on."""
    return account(value) if kind in ("account", "money") else phone(value) if kind == "phone" else value


def channel(name: str) -> str:
    return pgettext("channel", _CHANNELS.get(name, name))


def report_name(stored: str) -> str:
    """One with no case number is stored as `report` and its transfer's id."""
    unnumbered = re.fullmatch(r"report (\d+)", stored)
    return _("report %(n)s", n=unnumbered[1]) if unnumbered else stored


def stored_report_name(shown: str) -> str:
    stored = f"report {shown.rpartition(' ')[2]}"
    return stored if report_name(stored) == shown else shown


def member_name(stored: str, member: str) -> str:
    return report_name(stored) if member.startswith(REPORT) else stored


def report_href(stored: str) -> str:
    return f"/reports?{urlencode({'q': stored})}"


def korean(at: datetime) -> datetime:
    """In Korean time, which one with no zone already is."""
    return at.astimezone(KOREA).replace(tzinfo=None) if at.tzinfo else at


def time(at: datetime | str | None, seconds: bool = False) -> str:
    if not at:
        return NOTHING
    try:
        parsed = datetime.fromisoformat(at) if isinstance(at, str) else at
    except ValueError:  # an audit entry that was tampered with
        return str(at)
    return korean(parsed).strftime("%Y-%m-%d %H:%M:%S" if seconds else "%Y-%m-%d %H:%M")


def date(at: Date | str | None) -> str:
    return time(at.isoformat() if isinstance(at, Date) else at)[:10]


def moment(at: datetime, precision: int) -> str:
    """No finer than its row gave it."""
    return date(at) if precision > 60 else time(at, precision == 1)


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


FILTERS = (
    *(number, won, won_short, score, share, time, date, moment, term, channel),
    *(bank, digits, account, segment, phone, thing, report_name, member_name, report_href),
)
