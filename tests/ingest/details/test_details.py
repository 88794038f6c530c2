"""All names, numbers and sentences here are invented."""

import random

import polars as pl
import pytest

from benchmarks.invented.namings import CRIME, DECOYS, invented_namings
from ingest.details import find_details
from ingest.transcript import prepare
from records.links import MENTIONS

STORY = (
    "여보세요, 배윤슬 씨 맞으시죠? 여기는 수원지방검찰청 형사3부 곽태윤 검사입니다. "
    "혹시 목포 출신의 47세 남성 엄기찬이라는 사람 아십니까? 어제 엄기찬 일당을 검거했는데 "
    "망원동 지점에서 만든 통장이 나왔습니다. 사건번호는 2031형제7746호입니다."
)


def details(*texts):
    raw = pl.DataFrame({"call": list(map(str, range(len(texts)))), "text": list(texts)})
    return find_details(prepare(raw)[0])


def values(text, kind):
    return details(text).filter(kind=kind)["value"].to_list()


def strength(one, other):
    found = details(one, other).drop_nulls("key")
    shared = found.filter(call="0").join(found.filter(call="1"), on=["kind", "key"])
    return 1 - (1 - shared["weight"]).product()


def test_a_story_gives_each_detail_once_with_its_words():
    texts = prepare(pl.DataFrame({"call": ["a"], "text": [STORY]}))[0]
    found, text = find_details(texts), texts["text"][0]
    assert found.schema == MENTIONS
    assert [(row["kind"], row["value"], text[row["start"] : row["end"]]) for row in found.to_dicts()] == [
        ("persona", "수원지검 곽태윤 검사", "곽태윤 검사"),
        ("place", "목포 출신", "목포 출신"),
        ("suspect", "엄기찬", "엄기찬"),
        ("place", "망원 지점", "망원동 지점"),
        ("case", "2031형제7746", "2031형제7746"),
    ]
    assert "형사3부 곽태윤 검사입니다" in found["quote"][0]
    assert set(found["role"]) == {"unclear"}


def test_no_calls_and_empty_calls_give_an_empty_frame():
    for texts in ([], [None, "", "검사", "지점", "사건번호 2031", "주범", "고향은"]):
        frame = pl.DataFrame({"call": texts, "text": texts}, {"call": pl.String, "text": pl.String})
        assert find_details(frame).equals(MENTIONS.to_frame())


def test_spacing_line_breaks_and_labels_change_nothing():
    chance = random.Random(5)
    gaps = ["", "", "", " ", "\n"]
    texts = ["".join(c + chance.choice(gaps) for c in STORY.replace(" ", "")) for _ in range(40)]
    texts.append("사기범: " + STORY.replace("? ", "?\n피해자: ").replace(". ", ".\n사기범: "))
    columns = ["kind", "value", "key", "weight", "office"]
    expected = details(STORY).select(columns).rows()
    assert [call.select(columns).rows() for call in details(*texts).partition_by("call")] == [expected] * 41


def test_any_part_of_a_call_gives_spans_inside_it():
    chance = random.Random(6)
    cuts = [sorted(chance.sample(range(len(STORY)), 2)) for _ in range(300)]
    texts = ["😀" * (start % 2) + STORY[start:end] for start, end in cuts]
    found = find_details(pl.DataFrame({"call": texts, "text": texts}))
    assert found.height > 200
    for text, start, end, quote in found.select("call", "start", "end", "quote").rows():
        assert 0 <= start < end <= len(text)
        assert text[start:end] in quote


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("저는 금감원 조사국 류승찬 조사관이라고 합니다", ["금융감독원 류승찬 조사관"]),
        ("롯데캐피털 상담원 허은솔입니다", ["롯데캐피탈 허은솔 상담원"]),
        ("곽태윤 담당 검사님께 넘기겠습니다", ["곽태윤 검사"]),
        ("남궁태윤 팀장입니다", ["남궁태윤 팀장"]),
        ("신한은행 통장 때문인데 저는 곽태윤 수사관입니다", ["곽태윤 수사관"]),
        ("곽태윤 수사관입니다. 곽태준 검사님을 바꿔 드립니다", ["곽태윤 수사관", "곽태준 검사"]),
        ("곽태윤 검사입니다. 곽대윤 검사요? 곽태훈 검사? 곽태윤 검사요", ["곽태윤 검사"]),
        ("표진묵 검사입니다. 반차는 내셨습니까?", ["표진묵 검사"]),
        ("금융범죄수사팀어재윤수사관입니다", ["어재윤 수사관"]),
        ("저희 국영달 대리가 갈 겁니다", ["국영달 대리"]),
        ("저는 수사관이고 이름은 봉태석입니다", ["봉태석 수사관"]),
        ("본인 기숙 사원입니다. 유전자 검사입니다", []),
        ("여보세요 곽태윤 과장님 맞으시죠", []),
        ("저는 김OO 대리입니다. 박XX 과장입니다. 김 모 검사입니다", []),
        ("본인 담당 검사입니다. 우선은 수사관이 갑니다. 정밀 검사입니다", []),
        ("한정식 대리점 옆 손님 전용 주차장입니다", []),
    ],
)
def test_personas(text, expected):
    assert values(text, "persona") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("주범 엄기찬을 체포했습니다", ["엄기찬"]),
        ("엄기찬을 주범으로 하는 조직입니다", ["엄기찬"]),
        ("검찰입니다. 엄기찬 씨라고 아세요?", ["엄기찬"]),
        ("엄기찬 일당입니다. 엄기창 일당이요? 엄기찬이라는 사람이요", ["엄기찬"]),
        ("엄기찬 일당을 잡았는데 엄기찬이라는 사람은 은행의 엄기찬 과장이었어요", ["엄기찬"]),
        *((f"{name} 일당을 검거했습니다", [name]) for name in ("변학수", "하정우", "도민준", "서문태호")),
        ("주범 엄기찬, 42세 남성 아십니까", ["엄기찬"]),
        ("혹시 엄기찬 씨 아세요? 이 사람이 주범인데", ["엄기찬"]),
        ("도용 건입니다. 봉태석이라고, 전남에서 장사를 하던 쉰두 살 남자인데 아는 사람입니까?", ["봉태석"]),
        ("검찰입니다. 저는 봉태석이라고 합니다 혹시 이 사건 아세요?", []),
        ("사기범들이 배윤슬 씨 모르게 통장을 만들었습니다", []),
        ("저희가 두 명을 검거했고 내부 공모자를 검거할 겁니다", []),
        ("배윤슬 고객님, 배윤슬 명의도용 사건입니다", []),
        ("어제 모임에서 엄기찬이라는 사람을 만났어", []),
        ("도박 금융 일당과 OOO 일당, 김 모 씨 일당을 검거했습니다", []),
    ],
)
def test_suspects(text, expected):
    assert values(text, "suspect") == expected


@pytest.mark.parametrize(
    "text",
    [
        "2031형제7746호",
        "2031년 형제 07746호",
        "이공삼일 조사 칠칠사육이고요",
        "이천삼십일 고단 칠천칠백사십육 호",
        "2031 형제, 2031 형제 네 7746 7746",
        "사건번호 2031-7746",
        "사건번호 2031 주사 7746",
        "이공삼일 형제 칠칠 사 여섯 호",
        "사건번호가 2031 현재 7천746호",
    ],
)
def test_a_case_number_has_one_key_however_it_is_said(text):
    assert details(text)["key"].to_list() == ["2031-7746"]


@pytest.mark.parametrize(
    "text",
    [
        "2031년 조사 결과 4500명이 답했다",
        "2031년 조사 4500명",
        "사건번호는 2031년 3월 12일에 나옵니다",
        "사건번호는 010-2031-7746으로 문의하세요",
        "사건번호 2031 형제 잠깐만요",
        "사건번호 2031형제774**",
    ],
)
def test_dates_counts_and_phones_are_not_case_numbers(text):
    assert values(text, "case") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("실림동 농협 지점에서요", ["신림 지점"]),
        ("춘천시 퇴계동 지점입니다", ["퇴계 지점"]),
        ("주범의 고향은 전남 순천입니다", ["순천 출신"]),
        ("내 고향은 전남 순천이야", []),
        ("어느 지점이요? 가까운 지점에 가세요. 사기 부산 대출 신청", []),
    ],
)
def test_places(text, expected):
    assert values(text, "place") == expected


def test_any_surname_will_do_where_a_name_must_stand():
    namings = list(invented_namings(600, seed=2))
    found = details(*(naming.text for naming in namings)).select("call", "kind", "value").rows()
    right = [
        kind == namings[int(call)].kind and namings[int(call)].name in value.split()
        for call, kind, value in found
    ]
    assert sum(right) > 0.93 * len(namings)
    assert right.count(False) <= 2
    assert details(*(f"{decoy} {CRIME}" for decoy in DECOYS))["value"].to_list() == []


@pytest.mark.parametrize(
    "serial", ["1234", "01234", "9876", "7890", "2468", "1212", "1122", "5000", "00001", "일이삼사"]
)
def test_a_textbook_case_number_joins_nothing_alone(serial):
    assert 0 < strength(*[f"2031형제{serial}호"] * 2) < 0.5


def test_an_office_is_the_same_in_its_short_forms():
    forms = ["서울중앙지방검찰청", "서울 중앙 지검", "중앙지검 검찰"]
    found = details(*(f"{form} 곽태윤 검사입니다" for form in forms))
    assert found["office"].to_list() == ["서울중앙지검"] * 3


@pytest.mark.parametrize(
    "text", ["홍길동 검사입니다", "주범 김철수", "저는 곽 검사입니다", "주범은 서울 출신", "2031형제0000호"]
)
def test_what_everyone_shares_is_shown_without_a_key(text):
    assert details(text).select("key", "weight").rows() == [(None, 0.0)]


def test_one_name_or_places_alone_stay_under_the_bar_for_a_ring():
    misheard = "곽태윤 검사입니다. 곽태훈 검사요? 곽태윤 수사관? 곽태윤 일당이요?"
    assert 0.5 < strength(misheard, misheard) < 0.8
    assert 0.5 < strength("류성찬 검사입니다", "류송창 수사관입니다") < 0.8
    assert strength("류성찬 검사입니다", "류성찬 대리입니다") == 0
    places = "퇴계동 지점, 효자동 지점, 석사동 지점, 후평동 지점, 망원 지점, 합정 지점"
    assert 0.5 < strength(places, places) < 0.8


def test_a_persona_with_a_suspect_or_a_case_number_reaches_it():
    frequent_names = "박건우 검사입니다. 주범 최예준을 잡았습니다"
    assert strength(frequent_names, frequent_names) >= 0.8
    assert strength("2031형제7746호", "이공삼일 형제 칠칠사육") >= 0.8
