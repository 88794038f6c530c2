"""The name in which an account is held."""

import re

from ingest.speakers import GIVEN, SURNAME

_FAMILY = f"(?:남궁|황보|제갈|선우|독고|{SURNAME})"
_CLOSE = (
    "입니다|이고|이구요|이에요|예요|이요|이며|이야|이라고|이시|님|씨|으?로|앞으로|명의|맞|뜨|나오|[^가-힣]|$"
)
_RANK = "(?:검사|수사관|사무관|[과팀부실차계]장|대리|주임|법무사|변호사)"
_COMPANY = r"(?:\(주\)|주식회사)[가-힣A-Za-z]{2,10}?"
_LABEL = (
    r"(?:예금주|수취인|받[는으]시?는?(?:분|사람|쪽)|명의자|계좌주|(?<![제내])이름(?=은|이(?![에예야])))(?:명|성함|이름)?(?:[은는:]|[이가](?="
    + _FAMILY
    + "..))?(?:요|뭐예요|어떻게되[세나]요)?[,?]?"
)
_LABELLED = [
    re.compile(rf"{_LABEL}(?:[가-힣]{{2,6}}[팀원청관]의?)??({name})(?={close})")
    for name, close in (
        (_COMPANY, _CLOSE),
        (f"{_FAMILY}[가-힣]{{2}}(?<![이님씨고요야입])", f"{_CLOSE}|{_RANK}|[로고요]"),
        (f"{_FAMILY}[가-힣]", f"{_CLOSE}|요"),
        (f"{_FAMILY}{GIVEN}{{2}}", ""),
    )
]
_NAME = f"{_FAMILY}{GIVEN}{{2}}"
_OWNS = re.compile(
    rf"({_NAME}|{_FAMILY}[가-힣]{{1,2}}?(?=[님씨]?(?:명의|앞으로)|{_RANK}))(?:{_RANK})?[님씨]?(?:명의|앞으로|이름으로|의?계좌)"
)
_FOLLOWS = re.compile(
    rf"[^가-힣]*(?:이고요?|[가-힣]{{2,4}}(?:은행|뱅크)|농협)?[^가-힣]*({_NAME})(?={_CLOSE}|로|한테|에게)"
    rf"|[^가-힣]*({_FAMILY}{GIVEN})(?=입니다|[님씨])"
)
_PRECEDES = re.compile(
    rf"(?:은행|뱅크|농협|금고|우체국),?({_FAMILY}{GIVEN}{{1,2}}|{_FAMILY}[가-힣]{{2}}(?<![은는이가에로요고서좌장호점다])),?$"
)
_NO_NAME = re.compile(
    "여기|이[고거쪽]|본인|고객|우리|하나|국민|신한|은행|안전|가상|지정|이제|정상|정보|동일|주인|한국|이상|우선|임시|전용|현재|공동|신규|기존|차명"
)


def holder_between(before: str, after: str) -> str | None:
    """The words have no white space."""
    names = [
        *(pattern.search(after) for pattern in _LABELLED),
        _PRECEDES.search(before),
        _FOLLOWS.match(after),
        _OWNS.search(after[:22]),
        _OWNS.search(before[-22:]),
        *(pattern.search(before[-40:]) for pattern in _LABELLED),
    ]
    found = (name[name.lastindex or 1] for name in names if name)
    return next((name for name in found if not _NO_NAME.match(name)), None)
