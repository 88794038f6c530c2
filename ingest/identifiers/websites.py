"""Web addresses and IP addresses, typed or spoken."""

import re
from collections.abc import Iterator
from itertools import accumulate, takewhile

from ingest.digits.runs import FIGURE, Cut, Figure, run_at, without_copula
from ingest.identifiers.found import Found, listed
from ingest.identifiers.spelling import SAID_AS, Sign, stretches, written
from ingest.squeezed import Squeezed
from records.links import Mention
from records.website import is_local, parse_website

_PUBLIC = listed("public")
ENDINGS = (
    "com|net|org|info|biz|xyz|top|site|online|shop|store|club|vip|live|app|link|icu|cyou|click|life|work|pro|asia"
    "|win|fun|space|tech|world|cloud|help|page|dev|gle|one|kr|cn|jp|hk|tw|us|ru|ph|vn|me|io|co|cc|tv|ly|gl|do|la"
    "|gd|gy|ee|im|to|pw|tk|ml|ga|cf|ai|ws|in"
)
_DOT = "(?:[.점쩜닷]|도트)"
_SPOKEN = "|".join(
    [
        *SAID_AS["endings"],
        "케이알",
        "엑스와이",
        "오알지",
        "씨오엠",
        "엔이티",
        "티오피",
        "씨엔",
        "씨씨",
        "엘와이",
        "엠이",
        "아이오",
        "브이아이피",
    ]
)
SIGN = rf"{_DOT}(?i:{ENDINGS})|(?:[점쩜닷A-Za-z0-9]\.?|도트)(?:{_SPOKEN})"
_BETWEEN = rf"(?:[.,]?[네예]?[.,]?{_DOT}[.,?요네예]{{0,4}})"
IP_SIGN = rf"{FIGURE}(?:{_BETWEEN}{FIGURE}{{1,5}}){{3}}"

_NAMED_AT, _IP_AT, _NEXT_BYTE = re.compile(SIGN), re.compile(IP_SIGN), re.compile(_BETWEEN)
_FIGURES = re.compile(f"{FIGURE}+")
_HOST = re.compile(
    rf"(?:https?:?/*|(?<![a-z0-9@_-]))(?<![@.])((?:[a-z0-9][a-z0-9-]*\.)+(?:{ENDINGS})(?![a-z])(?::\d+)?)(/[\w/.@-]*)?",
    re.IGNORECASE | re.ASCII,
)
_ABOUT_THE_WEB = re.compile(
    "주소|사이트|홈페이지|인터넷|접속|아이피|입력|엔터|링크|검색|들어가|(?i:http|ip|url)"
)
_MAIL = re.compile("[메매]일(?:주소)?[은는가]?요?$|골뱅이")
_NO_WORD = re.compile("(?i)com|net|org|biz|xyz|icu|cyou|kr|cn|jp|hk|tw|ru|cc|tv|io|ly|gl")
_REACH = 90


def find_websites(said: Squeezed) -> Iterator[Found]:
    done = 0
    for sign in _NAMED_AT.finditer(said.text):
        if sign.end() > done:
            for signs in stretches(said, max(done, sign.start() - _REACH), sign.end()):
                done = signs[-1].end
                yield from _named(said, signs)


def find_ip_addresses(said: Squeezed) -> Iterator[Found]:
    done = 0
    while dotted := _IP_AT.search(said.text, done):
        start = min(
            each.start()
            for each in _FIGURES.finditer(said.text, max(done, dotted.start() - 12), dotted.end())
            if each.end() > dotted.start()
        )
        yield from _numbered(said, start)
        done = dotted.end()


def _named(said: Squeezed, signs: list[Sign]) -> Iterator[Found]:
    ends = list(accumulate(len(sign.written) for sign in signs))
    address = re.sub("^[.]|(?<=[.])[.]", " ", written(signs))
    for host in _HOST.finditer(address):
        path = host[2] or ""
        own = [sign for sign, end in zip(signs, ends, strict=True) if host.start(1) < end <= host.end()]
        if path and not own[0].spoken:
            own = own[: next((index for index, sign in enumerate(own) if sign.spoken), len(own))] or own
            path = "".join(written(own).partition("/")[1:]) or path
        whole = re.sub(r"(\.[a-z]+)\1+$", r"\1", host[1])  # a speech engine may stammer
        name = whole.rpartition(".")[0].replace(".", "")
        # `이 점 미리` spells e.me, and `3.5 in` is a size.
        by_chance = (len(name) < 3 and not path) or (
            name.isdigit() and not whole.endswith(("com", "kr", "net"))
        )
        if (
            not by_chance
            and not _ends_sentence(said, own)
            and not _MAIL.search(said.before(own[0].start, 12))
        ):
            yield from _website(whole + path, own[0].start, own[-1].end)


def _ends_sentence(said: Squeezed, signs: list[Sign]) -> bool:
    """In `Thanks. Do you`, the dot is a full stop. Engines also write `abc. com`, but `com` is no word."""
    host = list(takewhile(lambda sign: sign.written != "/", signs)) or signs
    dot = max((index for index, sign in enumerate(host) if sign.written == "."), default=0)
    typed = not any(sign.spoken for sign in signs[dot:])
    return typed and bool(said.gaps[signs[dot].end]) and not _NO_WORD.match(written(signs[dot + 1 :]))


def _numbered(said: Squeezed, start: int) -> Iterator[Found]:
    parts, place = [], start
    while run := run_at(said, place, Cut.GAP, dots=False):
        parts.append(run)
        between = _NEXT_BYTE.match(said.text, run[-1].end)
        if not between:
            break
        place = between.end()
    if len(parts) != 4:
        return
    first, last = parts[0], parts[-1]
    while len(first) > 1 and (
        (not said.begins_word(first[0].start) and first[1].cut) or _digits(first) > 255
    ):
        first.pop(0)
    while len(last) > 1 and (
        said.text.startswith(("이고", "이요", "이에요", "이라", "이구", "구요"), last[-1].start)
        or _digits(last) > 255
    ):
        last.pop()
    if said.text.startswith(("이고", "이요", "이에요", "이라"), last[-1].end - 1):
        last[-1] = without_copula(last[-1]) or last[-1]
    start, end = first[0].start, last[-1].end
    numbers = [_digits(part) for part in parts]
    plain = re.fullmatch(r"[\d.]+", said.text[start:end]) and not any(
        said.gaps[place] for place in range(start + 1, end)
    )
    if ((plain or said.text.count("점", start, end) == 3) and max(numbers) > 31) or _ABOUT_THE_WEB.search(
        said.text, max(0, start - _REACH), end + 30
    ):
        yield from _website(".".join(map(str, numbers)), start, end)


def _digits(figures: list[Figure]) -> int:
    return int("".join(figure.digits for figure in figures[:9]))


def _website(address: str, start: int, end: int) -> Iterator[Found]:
    if parsed := parse_website(address):
        host, path = parsed
        if host in _PUBLIC["shared_hosts"]:
            yield Found(Mention.WEBSITE, host + path, start, end, shared=not path)
        else:
            public = any(f".{host}".endswith(f".{each}") for each in _PUBLIC["hosts"])
            yield Found(
                Mention.WEBSITE, host, start, end, shared=public or is_local(host) or _is_blanked(host)
            )


def _is_blanked(host: str) -> bool:
    """`xxx.com` and `ooo.co.kr` are what a transcriber leaves of a name."""
    return len(set(host.partition(".")[0])) == 1 and not host[-1].isdigit()
