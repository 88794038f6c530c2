"""Phone numbers, written one way: the digits as dialled in Korea."""

import re
import unicodedata

_WRITTEN = re.compile(r"\+?[\d\s().\-‐‑–—−]+")
# A mobile, area or internet prefix and its subscriber, as left when a spreadsheet drops the first zero.
_WITHOUT_ZERO = re.compile(r"(?:10\d{8}|1[16789]\d{7,8}|(?:2|[3-6][1-5]|70|80)\d{7,8}|50\d{8,9})")
_NATIONAL = (
    r"10\d{8}|1[16789][2-9]\d{6,7}|(?:2|3[1-3]|4[1-4]|5[1-5]|6[1-4])[1-9]\d{6,7}|70\d{8}|80\d{7}|50\d{8,9}"
)
_CALL_CENTRE = (
    r"1(?:5(?:22|33|44|51|55|66|77|88|99)|6(?:00|11|44|55|6[0168]|70|88)|8(?:00|11|33|55|66|77|99))\d{4}"
)
_PHONE = re.compile(rf"(?:(?:00)?820?|0)(?:{_NATIONAL})|(?:82|02)?{_CALL_CENTRE}")


def is_phone(digits: str) -> bool:
    """Whether these are all the digits of a Korean number, short codes apart."""
    return bool(_PHONE.fullmatch(digits))


def is_call_centre(digits: str) -> bool:
    """A nationwide 15xx, 16xx or 18xx number, which may be dialled with Seoul's prefix."""
    return bool(re.fullmatch(r"(?:02)?1[568]\d{6}", digits))


def normalise_phone(written: str) -> str | None:
    """None for what is no number, such as `1.01E+09`. A foreign one keeps its country code."""
    written = unicodedata.normalize("NFKC", written).strip().lstrip("'=").strip('"')
    if not _WRITTEN.fullmatch(written):
        return None
    digits = re.sub(r"[^0-9]", "", re.sub(r"^(\d+)\.00?$", r"\1", written))
    if korean := re.fullmatch(r"(?:00)?820?(\d{8,11})", digits):
        digits = korean[1]
    elif written.startswith("+"):
        return digits or None
    if _WITHOUT_ZERO.fullmatch(digits):
        return "0" + digits
    return digits if len(digits) >= 3 else None
