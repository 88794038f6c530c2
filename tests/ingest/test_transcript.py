import re
import textwrap
import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.transcript import prepare
from records.frames import TEXTS, TURNS
from records.holdout import is_set_aside


def prepared(*texts):
    return prepare(pl.DataFrame({"call": [str(i) for i in range(len(texts))], "text": texts}))


def turns_of(text):
    texts, turns = prepared(text)
    return [(turn["speaker"], texts["text"][0][turn["start"] : turn["end"]]) for turn in turns.to_dicts()]


def syllables(*texts):
    return prepared(*texts)[0]["text"].str.replace_all("[^가-힣]", "").to_list()


@pytest.mark.parametrize("gap", ["\n", " ", "\r\n\r\n"])
@pytest.mark.parametrize(
    ("first", "second", "speakers"),
    [
        ("사기범: ", "피해자 : ", ("사기범", "피해자")),
        ("A:", "B:", ("A", "B")),
        ("화자 1 ", "화자2: ", ("화자 1", "화자2")),
        ("SPEAKER_00: ", "Speaker 1 ", ("SPEAKER_00", "Speaker 1")),
        ("[고객] ", "【홍보팀】", ("고객", "홍보팀")),
        ("(상담원) ", "(이영희) ", ("상담원", "이영희")),
        ("참석자 1 00:01\n", "참석자 2 1:02:03\n", ("참석자 1", "참석자 2")),
        ("김민수 00:01\n", "엄마 12:30\n", ("김민수", "엄마")),
        ("[00:01] 검사: ", "[오후 2:05] 고객: ", ("검사", "고객")),
        ("14:05 검사: ", "14:06 고객: ", ("검사", "고객")),
        ("검사 (00:01): ", "[고객 00:09] ", ("검사", "고객")),
        ("고객：\n", "김민수 수사관：\n", ("고객", "김민수 수사관")),
        ("사장님: ", "은행 직원: ", ("사장님", "은행 직원")),
        ("한빛은행 상담원: ", "피해자 이영희: ", ("한빛은행 상담원", "피해자 이영희")),
        ("고객(여): ", "김 검사: ", ("고객여", "김 검사")),
    ],
)
def test_labels_and_times_leave_the_words(first, second, speakers, gap):
    text = f"{first}우산을 두고 가셨어요{gap}{second}내일 찾으러 갈게요"
    assert turns_of(text) == list(zip(speakers, ["우산을 두고 가셨어요", "내일 찾으러 갈게요"], strict=True))


@pytest.mark.parametrize(
    "words",
    [
        "내일 3:30에 만나요",
        "고객 10:30 에 오세요",
        "그러니까 (웃음) 맞아요 [기침] (신분증) 주세요",
        "참석자 3명이 늦어요",
        "준비물은 이렇습니다: 도장",
        "계좌번호: 110-123-456789",
        "주소는 https://example.com/a 입니다",
        "상담은 1:1 입니다",
    ],
)
def test_spoken_words_are_not_labels(words):
    assert turns_of(words) == [(None, words)]
    assert turns_of(f"검사: {words}\n고객: {words}") == [("검사", words), ("고객", words)]


def test_a_name_that_ends_a_turn_is_spoken():
    assert turns_of("고객: 저는 김민수\n상담사: 네")[0] == ("고객", "저는 김민수")
    assert turns_of("상담사: 누구요 고객: 김민수 상담사: 네")[1] == ("고객", "김민수")


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize("word", ["잠깐만", "음", "검찰청에", "계좌", "엄마", "고객님"])
@pytest.mark.parametrize("speaker", ["피해자", "상담사", "A", "김민수 수사관", "이영희"])
def test_a_word_before_the_first_label_is_spoken(word, gap, speaker):
    turns = turns_of(f"{word}{gap}{speaker}: 누구세요\n사기범: 접니다")
    assert turns == [(None, word), (speaker, "누구세요"), ("사기범", "접니다")]


def test_a_first_word_that_is_also_a_whole_turn_is_spoken():
    assert syllables("음\n고객: 누구세요\n상담사: 음\n고객: 끊을게요") == ["음누구세요음끊을게요"]


@pytest.mark.parametrize("speaker", ["강력반 형사", "한빛카드 김민수 팀장", "피해자 이영희"])
def test_a_first_label_keeps_its_office_or_role(speaker):
    assert turns_of(f"{speaker}: 계세요\n고객: 네") == [(speaker, "계세요"), ("고객", "네")]


def test_clova_notes_heading_is_not_speech():
    note = "새로운 노트\n2026.03.14 토 오후 2:05 ・ 3분 12초\n홍길동\n\n참석자 1 00:01\n여보세요\n계세요\n"
    assert turns_of(note) == [("참석자 1", "여보세요 계세요")]


def test_roles():
    _, turns = prepared("보이스피싱범: 가 손님 2: 나 상담사: 다 [고객센터] 라")
    assert turns["role"].to_list() == ["perpetrator", "victim", "unknown", "unknown"]


def test_normalises():
    text = unicodedata.normalize("NFD", "\ufeff고\u200b객:\u3000안녕\x00하세요\t\t１２")
    assert turns_of(text) == [("고객", "안녕하세요 12")]


def test_long_unlabelled_text_is_cut():
    assert turns_of("우산을 두고 가셨습니다 " * 20) == [(None, "우산을 두고 가셨습니다")] * 20
    assert [len(words) for _, words in turns_of("가" * 450)] == [200, 200, 50]


@pytest.mark.parametrize("batch_bytes", [5, 1000])
def test_keeps_every_row_in_order(monkeypatch, batch_bytes):
    monkeypatch.setattr("ingest.transcript._BATCH_BYTES", batch_bytes)
    texts, turns = prepared("나중", "", None, "고객:", "고객: 먼저")
    assert texts.rows() == [("0", "나중"), ("1", ""), ("2", ""), ("3", ""), ("4", "먼저")]
    assert turns["call"].to_list() == ["0", "4"]
    assert [frame.schema for frame in prepared()] == [TEXTS, TURNS]


@given(
    st.lists(
        st.text("고객화자비번일이삼12 0:[]()\n\r.A\x01\x1f\u2028😀", max_size=60), min_size=1, max_size=5
    )
)
def test_turns_are_the_lines_of_the_text(raw):
    texts, turns = prepared(*raw)
    for call, text in texts.iter_rows():
        spans = turns.filter(call=call).select("start", "end").rows()
        assert [text[start:end] for start, end in spans] == text.splitlines()


STYLES = [
    ("사기범: ", "피해자: "),
    ("상담사:\n", "손님:\n"),
    ("화자 1 ", "화자 2 "),
    ("A: ", "B: "),
    ("[고객] ", "[상담원] "),
    ("(상담원) ", "(고객) "),
    ("김민수 수사관: ", "이영희: "),
    ("참석자 1 {}\n", "참석자 2 {}\n"),
    ("[{}] 고객: ", "[{}] 은행 직원: "),
]
LAYOUTS = [
    lambda text, width: text,
    lambda text, width: text.replace("\n", " "),
    lambda text, width: text.replace("\n", "\r\n"),
    lambda text, width: textwrap.fill(text, width, break_long_words=False),
    lambda text, width: re.sub(f"(.{{{width}}})", "\\1\n", text.replace("\n", " ")),
]
LINES = [
    "네",
    "우산을 두고 가셨어요.",
    "내일 3:30에 오실래요?",
    "(웃음) 그러게요",
    "비밀번호가 어떻게 되세요",
    "일이삼사 이고요",
    "인증 번호는 오육칠",
    "팔구공",
    "이사 가는 사이에 그",
    "참석자 3명이 늦어서",
]


def labelled(lines, style):
    return "\n".join(style[i % 2].format(f"{i // 60:02}:{i % 60:02}") + line for i, line in enumerate(lines))


@pytest.mark.parametrize("style", STYLES)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=8), st.booleans(), st.integers(7, 60))
def test_labels_and_line_breaks_change_no_syllable(style, lines, swapped, width):
    text = labelled(lines, style[::-1] if swapped else style)
    plain, *others = syllables(" ".join(lines), *(layout(text, width) for layout in LAYOUTS))
    assert others == [plain] * len(LAYOUTS)


def test_labels_and_line_breaks_change_no_syllable_of_real_calls(corpus_path):
    corpus = pl.read_csv(corpus_path, infer_schema=False)
    calls = [text for group, text in corpus.select("group", "text").rows() if not is_set_aside(group)]
    expected = syllables(*calls)
    bare = [re.sub(r"(?m)^(상담사|손님|사기범|피해자):", "", text) for text in calls]
    variants = [bare, [LAYOUTS[1](text, 0) for text in calls], [LAYOUTS[4](text, 37) for text in calls]]
    variants.append([labelled(text.split("\n"), STYLES[i % len(STYLES)]) for i, text in enumerate(bare)])
    for variant in variants:
        # Counted, so that a failure prints no real call.
        changed = sum(a != b for a, b in zip(syllables(*variant), expected, strict=True))
        assert changed == 0


@pytest.mark.parametrize(
    "said", ["08:13에 출금됐습니다", "어제 09:01:30까지 오세요", "네 08:13에 한 번 11:20:30에 또 한 번"]
)
def test_a_time_with_a_particle_was_said(said):
    texts, _ = prepare(pl.DataFrame({"call": ["a", "b"], "text": [said, f"[00:05] {said}"]}))
    assert texts["text"].to_list() == [said, said]
