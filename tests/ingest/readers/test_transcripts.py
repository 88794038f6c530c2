import json
import unicodedata
from datetime import datetime
from pathlib import Path

import polars as pl
import pytest

from ingest.readers import read
from ingest.readers.segments import Segment, call_of
from ingest.transcript import prepare
from tests.ingest.forms import FORMS, TURNS
from tests.ingest.saving import as_json, read_saved, told

SAMPLES = Path(__file__).parents[4] / "shared" / "samples"


def turns_of(source):
    texts, turns = prepare(source.calls.select(call="name", text="text"))
    (text,) = texts["text"]
    return [(turn["second"], turn["speaker"], text[turn["start"] : turn["end"]]) for turn in turns.to_dicts()]


@pytest.mark.parametrize("name", FORMS)
def test_every_form_keeps_words_speakers_and_times(tmp_path, name):
    content, has_speakers, has_times = FORMS[name]
    source = read_saved(tmp_path, content, name)
    found = turns_of(source)
    assert not source.refusals
    assert " ".join(words for *_, words in found) == " ".join(words for *_, words in TURNS)
    # AWS is cut at each sentence too.
    firsts = [turn for turn in found if any(words.startswith(turn[2]) for *_, words in TURNS)]
    assert [second for second, *_ in firsts] == [at if has_times else None for at, *_ in TURNS]
    named = {"참석자 1": "A", "참석자 2": "B"}
    assert [named.get(who, who) for _, who, _ in firsts] == [
        who if has_speakers else None for _, who, _ in TURNS
    ]


def test_every_form_and_encoding_has_the_same_facts_and_score(tmp_path):
    from ringtrace.screening import Screen

    ways = {
        "utf-8": lambda text: text.encode(),
        "cp949": lambda text: text.replace("・", "·").replace("\n", "\r\n").encode("cp949"),
        "utf-16": lambda text: text.encode("utf-16"),
        "macOS": lambda text: unicodedata.normalize("NFD", text).encode("utf-8-sig"),
    }
    for name, (content, *_) in FORMS.items():
        for way, encode in ways.items() if isinstance(content, str) else [("", bytes)]:
            (tmp_path / f"{way} {name}").write_bytes(encode(content))
    calls = pl.concat(
        source.calls.select(call=pl.lit(source.path.name), text="text") for source in read([tmp_path])
    )
    assert calls.height == len(list(tmp_path.iterdir()))

    texts, screen = prepare(calls)[0], Screen(None)
    found = screen.extractor.extract(texts)
    for frame in (found.entities, found.facts.drop("start", "end"), found.qualifiers):
        each = [part.drop("call").rows() for part in frame.partition_by("call")]
        assert each == [each[0]] * calls.height
    scores = screen.score(texts)
    assert scores["flagged"].all()
    assert scores["score"].to_list() == pytest.approx([scores["score"][0]] * calls.height, abs=1e-9)


@pytest.mark.parametrize("name", ["aws-transcribe.json", "clova-speech.json"])
def test_real_exports(name):
    if not (path := SAMPLES / name).exists():
        pytest.skip("the real exports are not beside the checkout")
    document, found = json.loads(path.read_bytes()), turns_of(next(read([path])))
    if "segments" in document:
        words = document["text"]
        assert [turn[:2] for turn in found] == [
            (s["start"] / 1000, s["speaker"]["name"]) for s in document["segments"]
        ]
    else:
        words = document["results"]["transcripts"][0]["transcript"]
        assert found[0][0] == float(document["results"]["items"][0]["start_time"])
    is_whole = " ".join(turn[2] for turn in found) == words  # so that a failure prints no real call
    assert is_whole


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("14:05 검사: 가\n14:06 고객: 나", [None, None]),
        ("[오후 2:05] 검사: 가\n[오후 2:06] 고객: 나", [None, None]),
        ("[00:14:05] 검사: 가\n고객: 나\n[01:00:00] 검사: 다", [845, None, 3600]),
        ("참석자 1 00:01\n가\n참석자 2 1:02:03\n나", [1, 3723]),
    ],
)
def test_a_time_of_day_is_no_offset(tmp_path, text, seconds):
    assert [turn[0] for turn in turns_of(read_saved(tmp_path, text, "a.txt"))] == seconds


def test_segments_keep_spoken_times_and_odd_speakers():
    segments = [
        Segment(900.25, "1", "약속은 10:30 맞죠"),
        Segment(None, "김]: 검사", "네"),
        Segment(-1, None, "끝"),
    ]
    assert turns_of(call_of(Path("a.mp3"), b"", segments, "Recording")) == [
        (900.25, "화자 1", "약속은 10:30 맞죠"),
        (None, "김 검사", "네"),
        (None, "화자", "끝"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n가 &amp;\n1234\n\n00:03.000 --> 00:04.000\n나\n5678"),
        ("a.srt", "1\n0:0:1,0 --> 0:0:2,0\n가 &\n1234\n\n2\n0:0:3,0 --> 0:0:4,0\n{\\an8}나\n5678\n"),
    ],
)
def test_a_cue_may_end_in_a_number(tmp_path, name, text):
    assert turns_of(read_saved(tmp_path, text, name)) == [(1, None, "가 & 1234"), (3, None, "나 5678")]


@pytest.mark.parametrize("name", ["bare.txt", "whisper.srt", "clova.json", "turns.csv"])
def test_a_recordings_name_gives_the_caller_and_time(tmp_path, name):
    source = read_saved(tmp_path, FORMS[name][0], "통화 녹음 01000001111_260401_093015" + Path(name).suffix)
    assert source.calls.select("caller", "at").rows() == [("01000001111", datetime(2026, 4, 1, 9, 30, 15))]


@pytest.mark.parametrize(
    "document",
    [
        [{"id": "a", "text": "가"}, {"text": "나", "id": "b", "more": [1]}],
        {"count": 2, "calls": [{"id": "a", "text": "가"}, {"id": "b", "text": ["나"]}]},
        {"id": ["a", "b"], "text": ["가", "나"]},
        {"id": {"0": "a", "1": "b"}, "text": {"0": "가", "1": "나"}},
        {"columns": ["id", "text"], "data": [["a", "가"], ["b", "나"]]},
        [["id", "text"], ["a", "가"], ["b", "나"]],
        {"a": {"text": "가"}, "b": {"text": "나"}},
    ],
)
def test_tables_in_json(tmp_path, document):
    source = read_saved(tmp_path, as_json(document), "a.json")
    assert source.calls.select("name", "text", "row").rows() == [("a", "가", 1), ("b", "나", 2)]


def test_a_bad_line_of_json_is_refused_alone(tmp_path):
    source = read_saved(tmp_path, '{"text": "가"}\n\n{"text": "나\n3\n{"text": "다"}', "a.jsonl")
    assert source.calls.select("text", "row").rows() == [("가", 1), ("다", 5)]
    assert list(told(source.refusals)) == [3, 4]
    assert (source.form, source.rows_read, source.rows_passed_over) == ("JSON", 4, 0)


def test_turns_are_put_in_the_order_of_their_numbers(tmp_path):
    source = read_saved(tmp_path, "id,turn,text\na,10,다\nb,1,라\na,1,가\na,2,나")
    assert source.calls.select("name", "text", "row").rows() == [("a", "가\n나\n다", 2), ("b", "라", 3)]


@pytest.mark.parametrize(
    "table",
    [
        "id,date,text\n7,2026-03-14,가\n7,2026-03-15,나",
        "id,start_time,end_time,text\n1,09:05,09:07,가\n2,14:05,14:09,나",
        "start,end,text\n1773464700,1773464760,가\n1773464800,1773464860,나",
    ],
)
def test_calls_that_only_look_like_turns_stay_apart(tmp_path, table):
    assert read_saved(tmp_path, table).calls["text"].to_list() == ["가", "나"]


def test_accented_letters_are_not_taken_for_syllables(tmp_path):
    text = '[{"id": "a", "text": "Zoë Fôrêt-Façâde"}, {"id": "b", "text": "Zoë Fôrêt-Façâde"}]'
    assert read_saved(tmp_path, text, "a.json").calls["text"].to_list() == ["Zoë Fôrêt-Façâde"] * 2


@pytest.mark.parametrize("start", ["1,500", "1 500", "1.5E+03", "１５００"])
def test_offsets_however_spelt_and_a_row_of_totals(tmp_path, start):
    table = f"start\tend\ttext\n{start}\t4000\t가\n#N/A\t6000\t나\n7000\t9000\t다\n합계\t19000\t"
    source = read_saved(tmp_path, table, "a.tsv")
    assert turns_of(source) == [(1.5, None, "가"), (1.5, None, "나"), (7, None, "다")]
    assert (source.rows_read, source.rows_passed_over) == (3, 2)


def test_no_call_is_read_that_may_have_lost_a_line(tmp_path):
    lines = [as_json({"id": call, "speaker": "A", "text": "가"}) for call in "aaabb"]
    lines[1] = lines[1][:-1]
    source = read_saved(tmp_path, "\n".join(lines), "a.jsonl")
    assert (source.calls["name"].to_list(), sorted(told(source.refusals))) == (["b"], [1, 2, 3])
