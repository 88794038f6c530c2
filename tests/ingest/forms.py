"""One invented call, in every form that a transcript arrives in."""

from tests.ingest.saving import as_csv, as_html, as_json, as_parquet, as_records, as_xlsx

TURNS = [
    (1, "A", "서울중앙지검 수사관입니다. 본인 명의로 대포통장이 개설되었습니다."),
    (7, "B", "네? 저는 그런 적이 없는데요."),
    (12, "A", "오늘 3:30에 안전계좌로 천오백만 원을 이체하셔야 합니다."),
    (65, "B", "가족한테 물어봐도 되나요?"),
    (70, "A", "수사 중이니 아무에게도 말하시면 안 됩니다."),
]


def _clock(second):
    return f"{second // 60:02}:{second % 60:02}"


def _lines(pattern, head=""):
    return head + "".join(
        pattern.format(n=n, at=_clock(at), end=_clock(at + 4), who=who, one="AB".index(who) + 1, text=text)
        for n, (at, who, text) in enumerate(TURNS, start=1)
    )


def _aws(speakers):
    items, stretches = [], []
    for at, who, text in TURNS:
        stretches.append({"start_time": f"{at}.0", "end_time": f"{at + 4}.0", "speaker_label": who})
        for n, word in enumerate(text.split()):
            times = {"start_time": f"{at}.{n}", "end_time": f"{at}.{n}9"}
            label = {"speaker_label": who} if speakers == "on words" else {}
            bare = word.rstrip(".?")
            items.append({"type": "pronunciation", "alternatives": [{"content": bare}], **times, **label})
            items += [{"type": "punctuation", "alternatives": [{"content": word[-1]}]}] * (bare != word)
    results = {"transcripts": [{"transcript": _lines("{text} ")}], "items": items}
    return as_json({"results": results | {"speaker_labels": {"segments": stretches} if speakers else None}})


_ROWS = [["call_id", "start", "speaker", "text"], *(["c", *turn] for turn in TURNS)]
_OBJECTS = as_records(_ROWS)
_SEGMENTS = [
    {"id": n, "start": at + 0.0, "end": at + 4.0, "text": f" {t}"} for n, (at, _, t) in enumerate(TURNS)
]
_CLOVA = [
    {
        "start": at * 1000,
        "end": at * 1000 + 4000,
        "text": "잘못 들음",
        "textEdited": t,
        "speaker": {"name": who},
    }
    for at, who, t in TURNS
]
_NOTE = "새 노트\n2026.03.14 토 오후 2:05 ・ 1분 14초\n홍길동\n\n"

# A file's name, its content, and whether it has speakers and times.
FORMS = {
    "bare.txt": (_lines("{text}\n"), False, False),
    "labels.txt": (_lines("{who}: {text}\n"), True, False),
    "stamps.txt": (_lines("[{at}] {who}: {text}\n"), True, True),
    "stamps-in-labels.txt": (_lines("{who} ({at}): {text}\n"), True, True),
    "stamps-after-labels.txt": (_lines("{who}: [{at}] {text}\n"), True, True),
    "stamps-last.txt": (_lines("{who}: {text} ({at})\n"), True, True),
    "whisper.txt": (_lines("[{at}.000 --> {end}.000]  {text}\n"), False, True),
    "clova-note.txt": (_lines("참석자 {one} {at}\n{text}\n\n", _NOTE) + "clovanote.naver.com", True, True),
    "whisper.srt": (_lines("{n}\n00:{at},000 --> 00:{end},000\n{text}\n\n"), False, True),
    "speakers.srt": (_lines("{n}\n00:{at},000 --> 00:{end},000\n[{who}]: <i>{text}</i>\n\n"), True, True),
    "srt.txt": (_lines("{n}\n00:{at},000 --> 00:{end},000\n{text}\n\n"), False, True),
    "whisper.vtt": (_lines("{at}.000 --> {end}.000\n{text}\n\n", "WEBVTT\n\n"), False, True),
    "voices.vtt": (
        _lines(
            "NOTE 메모\n\n장면 {n}\n00:{at}.000 --> 00:{end}.000 line:0\n<v {who}>{text}</v>\n\n",
            "WEBVTT\n\n",
        ),
        True,
        True,
    ),
    "whisper.json": (as_json({"text": _lines(" {text}"), "segments": _SEGMENTS}), False, True),
    "segments.json": (as_json(_SEGMENTS), False, True),
    "chunks.json": (
        as_json({"chunks": [{"timestamp": [at, None], "text": t} for at, _, t in TURNS]}),
        False,
        True,
    ),
    "whisper.tsv": (
        "start\tend\ttext\n" + "".join(f"{at}000\t{at + 4}000\t{t}\n" for at, _, t in TURNS),
        False,
        True,
    ),
    "clova.json": (as_json({"result": "COMPLETED", "segments": _CLOVA}), True, True),
    "aws.json": (_aws(None), False, True),
    "aws-stretches.json": (_aws("apart"), True, True),
    "aws-words.json": (_aws("on words"), True, True),
    "call.csv": (as_csv([["내용"], [_lines("{who}: {text}\n")]]).decode(), True, False),
    "turns.csv": (as_csv(_ROWS).decode(), True, True),
    "turns.txt": (as_csv(_ROWS, "\t").decode(), True, True),
    "clocks.csv": (_lines("{at},{who},{text}\n", "시간,화자,발화\n"), True, True),
    "no-speakers.csv": (_lines("c,{text}\n", "id,text\n"), False, False),
    "turns.json": (as_json({"data": _OBJECTS}), True, True),
    "turns.jsonl": ("\n".join(map(as_json, _OBJECTS)), True, True),
    "nested.json": (
        as_json([{"id": "c", "turns": [dict(list(o.items())[1:]) for o in _OBJECTS]}]),
        True,
        True,
    ),
    "turns.xlsx": (as_xlsx(_ROWS), True, True),
    "turns.xls": (as_html(_ROWS), True, True),
    "turns.parquet": (as_parquet(_ROWS), True, True),
}
