"""Ids on KakaoTalk, Telegram and the like."""

import re
from collections.abc import Iterator

import regex

from ingest.identifiers.found import Found
from ingest.identifiers.spelling import stretches, written
from ingest.identifiers.websites import ENDINGS
from ingest.squeezed import Squeezed
from records.links import Mention

SIGN = (
    "카카오톡|카톡|텔레그[램람]|위챗|왓츠앱|메신저|친구추가|(?i:telegram|kakaotalk|wechat|lineid)"
    "|(?:라인|텔레|시그널|톡)(?:아이디|ID|id|으로|에서|친구)|텔레(?:로|하[세시]|있|쓰[세시])|라인(?:하[세시]|쓰[세시])|오픈채팅"
)
_MESSENGER = regex.compile(f"(?<![온프드])(?:{SIGN})")
_CALLED_AN_ID = re.compile("아이디|(?i:id)|계정")
_ADDED = re.compile(
    "[^.?]{0,14}?(?:추가|검색|친추|찾[아으])|.{0,4}(?:[치쳐][세시면보]|입력)|.{0,3}이[게거].{0,4}아이디"
)
_MINE = re.compile("(?:[내제]|저희)[거꺼건]는?$")
_ID = re.compile(r"@?([A-Za-z][A-Za-z0-9._-]{2,30}[A-Za-z0-9_])\.?")
_LEAD = re.compile("(?<![는가])아이디|(?:(?i:telegram|kakaotalk)|LINE)?(?:ID|id(?=:))?:?")
_NO_ID = re.compile(rf"(?i).*\.(?:{ENDINGS}|apk)|(.)\1+|kakao(?:talk)?|telegram|line|wechat|[a-z]*id")
_BEFORE, _AFTER = 40, 60


def find_messengers(said: Squeezed) -> Iterator[Found]:
    text, done = said.text, 0
    for messenger in _MESSENGER.finditer(text):
        for signs in stretches(said, max(done, messenger.start() - _BEFORE), messenger.end() + _AFTER):
            start, done = signs[0].start, signs[-1].end
            while len(signs) > 1 and signs[-1].written == ".":
                signs.pop()
            # 아이디 spells i and d, and the messenger's own name may be typed.
            if lead := _LEAD.match(text, start):
                signs = [sign for sign in signs if sign.start >= lead.end()] or signs
                start = signs[0].start
            spelled = _ID.fullmatch(written(signs))
            if not spelled or _NO_ID.fullmatch(spelled[1]) or len(signs) < 3:
                continue
            named = _CALLED_AN_ID.search(text, max(0, start - 25), start + 3) or signs[0].written == "@"
            beside = (
                re.fullmatch("[은는:]?", text[messenger.end() : start])
                and start >= messenger.end()
                and (
                    not signs[0].spoken or (len(signs) > 4 and text.startswith(("로", "으로"), signs[-1].end))
                )
            )
            mine = _MINE.search(said.before(start, 4)) and 0 <= start - messenger.end() < 12
            if named or beside or mine or _ADDED.match(text, signs[-1].end):
                yield Found(Mention.MESSENGER, spelled[1].lower(), start, signs[-1].end)
