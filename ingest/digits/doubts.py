"""Which syllables of a run may be words, and not digits: `검사 공일공`, `오육칠팔이고요`.

A cost is roughly how many times e less likely it makes a reading.
"""

import re
from math import inf

from ingest.digits.runs import Cut, Figure, without_copula
from ingest.squeezed import A_BANK, Squeezed, is_hangul

_WORD_BEFORE = re.compile(
    "[감검수회형판조]사|[내월년금생휴요당]일|친구|시오|[하이]구|[가-힣]이|[인추]천|[입송]구|제공|[식찐꿀]빵"
)
_WORD_AFTER = re.compile(
    "이(?![입으로가은는을를에인번맞이]|아니|말고|예금|계좌|통장)[가-힣]|사[실용건기람장무고본진업]|일[단치반부정]|오[늘전후류케른]"
    "|구[요매체청]|공[인공유문증]|빵[집을이]|영[업수장]|하나[은카만]|천[천만]|백[화업]|십[시니]|둘[다이]"
)
_COPULA = re.compile("이(?:[요고며야죠라랑]|에요|구요|거든|니까|세요|시[죠고네]|십니|었)")
_SURELY_A_WORD = re.compile("이(?:계좌|통장|번호|[쪽거게것건분렇])|일[거걸텐겁]|하나[뿐만밖]")
_THIS_BANK = re.compile(f"이{A_BANK}")
_SUBJECT = re.compile("이(?:맞|아니)")
_BEGIN_WORDS = {*"빵공영일이삼사오육구천백십둘", "하나", "오십", "이천"}
_SURE, _WORD = (0.0, inf), (inf, 0.0)


def doubts(said: Squeezed, run: list[Figure]) -> list[tuple[float, float]]:
    """For each figure, the cost of keeping it and that of dropping it."""
    costs = [_SURE] * len(run)
    spoken = [is_hangul(said.text[figure.start]) for figure in run]
    if spoken[0]:
        costs[0] = _at_front(said, run)
    if len(run) > 1 and len(run[0].digits) == 1 and run[1].cut is Cut.PAUSE:
        costs[0] = (max(2.0, costs[0][0]), 0.0)
    for back in (1, 2)[: len(run) - 1]:
        if not spoken[-back]:
            break
        costs[-back] = _at_back(said, run, back)
    for index, figure in enumerate(run):
        if (
            index
            and figure.digits == "2"
            and _COPULA.match(said.text, figure.start)
            and not said.gaps[figure.end]
        ):
            spelled_out = figure.cut is Cut.GAP and run[index - 1].cut is Cut.GAP
            costs[index] = (0.0, 0.5) if spelled_out else (2.2, 0.0) if spoken[index - 1] else _WORD
        elif without_copula(figure):
            is_word = _COPULA.match(said.text, figure.end - 1) or _SURELY_A_WORD.match(
                said.text, figure.end - 1
            )
            costs[index] = (2.2, 0.0) if is_word else _SURE
        elif index and said.text.startswith("구요", figure.start):
            after_copula = said.text[figure.start - 1] == "이"
            costs[index] = (costs[index - 1][0] + 1, 0.0) if after_copula else (0.0, 1.5)
    return costs


def plain_figures(said: Squeezed, run: list[Figure]) -> tuple[Figure, ...]:
    """Those that are likelier digits than words."""
    return tuple(figure for figure, (keep, drop) in zip(run, doubts(said, run), strict=True) if keep <= drop)


def _at_front(said: Squeezed, run: list[Figure]) -> tuple[float, float]:
    start, apart = run[0].start, len(run) > 1 and run[1].cut >= Cut.GAP
    if said.text[start - 1 : start].isdigit():
        return _WORD
    typed_next = len(run) > 1 and said.text[run[1].start].isdigit() and len(run[0].digits) == 1
    if said.begins_word(start):
        is_word = said.text[start : run[0].end] in ("이", "하나") and apart
        return (3.0, 0.0) if is_word and typed_next else (0.0, 2.0 if is_word else 5.0)
    if typed_next or said.text.startswith(("조사", "수사", "검사"), start - 1):
        return _WORD if typed_next or apart else (2.0, 0.0)
    if _WORD_BEFORE.match(said.text, start - 1):
        return (6.0 if apart else 0.0, 0.0 if apart else 0.5)
    return (0.0, 2.5)


def _at_back(said: Squeezed, run: list[Figure], back: int) -> tuple[float, float]:
    figure, last = run[-back], run[-1]
    in_word = not said.ends_word(last.end)
    if (back == 2 and last.cut) or (
        said.text.endswith(("다시", "하이픈"), 0, figure.start) and figure.digits != "2"
    ):
        return _SURE
    if said.text[figure.start - 1].isdigit() and not figure.cut and len(figure.digits) == 1 and back == 1:
        return _WORD
    if back == 1 and _SURELY_A_WORD.match(said.text, figure.start):
        return (4.0 if figure.cut >= Cut.GAP else 2.5, 0.0)
    if back == 1 and figure.cut >= Cut.COMMA and _THIS_BANK.match(said.text, figure.start):
        return (2.5, 0.0)
    if said.text[figure.start : figure.end] not in _BEGIN_WORDS:
        return _SURE
    if in_word and figure.cut >= Cut.GAP:
        return (4.0, 0.0)
    after_typed = said.text[run[-back - 1].start].isdigit()
    if said.text[figure.start : last.end] == "이" and (after_typed or figure.cut >= Cut.COMMA):
        return (3.0 if after_typed else 1.0, 0.0)
    if _WORD_AFTER.match(said.text, figure.start) and (in_word or figure.cut >= Cut.GAP):
        return (0.5, 0.0) if not said.gaps[figure.end] else (0.0, 1.0)
    if back == 1 and _SUBJECT.match(said.text, figure.start):
        return (0.0, 1.5)
    return (0.0, 2.5 if in_word else 5.0)
