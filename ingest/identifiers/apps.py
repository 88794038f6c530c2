"""Apps that someone is told to install."""

import re
from collections.abc import Iterator

import regex

from ingest.identifiers.found import Found, listed
from ingest.squeezed import Squeezed
from records.links import Mention

_PUBLIC = listed("public")
_REMOTE, _KNOWN = (
    {alias.lower(): name for name, aliases in _PUBLIC[table].items() for alias in (name, *aliases)}
    for table in ("remote_apps", "apps")
)
_APP = "(?:앱|어플(?:리케이션)?|애플리케이션|프로그램)"
_INSTALL = "설치|깔[아고으면]|까[시세]|다운|내려받|실행"
_CALLED = f"(?!(?<=[킴림])이)(?:이?라는|이?라고하는|이?라고[되돼]어?있는|이?란)?{_APP}"
_INTRODUCED = "(?!(?<=[킴림])이)이?(?:라는[걸거것]|라고있(?:어요|는데요?|거든요|죠)[.,?]?(?=[그이][거걸]))"
SIGN = (
    rf"(?i:{'|'.join(_REMOTE)}|\.apk)|{_APP}.{{0,25}}(?:{_INSTALL})"
    rf"|(?:스토어|마켓)에서.{{2,25}}(?:{_INSTALL}|검색|받[으아])|(?:라고있|라는[걸거것]).{{0,20}}(?:{_INSTALL})"
)

_REMOTE_AT = regex.compile("|".join(_REMOTE), regex.IGNORECASE | regex.ASCII)
_AFTER_NAME = regex.compile(
    rf"['\"’”]?(?:({_CALLED}|{_INTRODUCED})(?=[^.?]{{0,25}}?(?:{_INSTALL}))|(\.apk)|(?<![을를])(?:[을를]|이?라고)?(?=검색|(?<!다운|내려|로드)받[으아]|{_INSTALL}))",
    regex.IGNORECASE,
)
_BEFORE_NAME = re.compile("(?:스토어|마켓)에서$")
_NAME = re.compile("[A-Za-z][A-Za-z0-9_-]+$|[A-Za-z가-힣][A-Za-z0-9가-힣]*$")
_LEAD = re.compile(".*(?:에서|[셔해가어]서|시고|시면|[세에어아네]요|니다|지금|먼저|일단|저희|보내드린)")
_NOT_A_NAME = re.compile(
    ".*(?:[데은는을를의에로도만요고서면다게한된린신던할실런떤그저네예]|에서|[이가지]제|까지|부터|니까|거나|든[지가]|도록|[으하]며|라도|처럼|보다|이나|없이|대신|거기|여기|하나|다시|바로"
    "|모바일|스마트폰?|휴대폰|핸드폰|인터넷|전용|관련|해당|공식|보안|원격|제어|지원|백신|인증서?|악성|결제|금융|대출|본인|고객님"
    "|신청서?|어플|앱|프로그램|파일|홈페이지|스토어|[ON]{2,}|X{2,})|app"
)
_INSTITUTION = re.compile(
    "은행|당행|^인터|^스마트뱅|뱅[크킹]|카드|페이|증권|보험|생명|화재|캐피탈|농협|신한|국민|우리|하나|삼성|현대|롯데|카카오|검찰|경찰|금감원|금융감독"
)
_GENERIC = re.compile(f"(?:{'|'.join(_PUBLIC['generic_words'])})+", re.IGNORECASE)
_SUBJECT = re.compile("(?<![킴림])이$|가$")
_LONGEST = 20
_NAME_WEIGHT = 0.6  # an app's name is chosen to sound ordinary, so strangers can hit on the same one


def find_apps(said: Squeezed) -> Iterator[Found]:
    for found in _REMOTE_AT.finditer(said.text):
        yield Found(Mention.APP, _REMOTE[found[0].lower()], *found.span(), shared=True)
    done = 0
    for after in _AFTER_NAME.finditer(said.text):
        end = after.start()
        if end <= done or not (name := _name_before(said, end)):
            continue
        start, done = end - len(name), after.end()
        called = after[2] or (after[1] and after[1][0] in "이라란")
        in_store = _BEFORE_NAME.search(said.before(start, 6))
        if _REMOTE_AT.search(name) or not (after[1] or after[2] or in_store):
            continue
        if known := _KNOWN.get(name.lower()):
            yield Found(Mention.APP, known, start, end, shared=True)
        elif (
            len(name) > 2
            and not _NOT_A_NAME.fullmatch(name)
            and (called or in_store or not _SUBJECT.search(name))
        ):
            shared = bool(_INSTITUTION.search(name) or _GENERIC.fullmatch(name))
            yield Found(Mention.APP, name, start, end, shared=shared, weight=_NAME_WEIGHT)


def _name_before(said: Squeezed, end: int) -> str | None:
    """What stands in quotes or after the store's name, or else the last word."""
    words = said.before(end, _LONGEST)
    whole = re.search("(?:['\"‘“]|스토어에서|마켓에서)([A-Za-z0-9가-힣]{2,14})$", words)
    if whole and not _LEAD.match(whole[1]):
        return whole[1]
    start = next(
        (place for place in reversed(range(end - len(words), end)) if said.gaps[place]), end - len(words)
    )
    name = _NAME.search(_LEAD.sub("", said.text[start:end], 1))
    return name[0] if name and len(name[0]) <= 14 else None
