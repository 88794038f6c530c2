import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.matching import Matcher
from ingest.patterns import Notation
from ingest.stretches import Partition
from records.canonical import Canonical, spell


def find(pattern, *texts):
    notation = Notation({"fruit": ["사과", "포도", "!사과문"]}, {"포도": ["보도"]})
    text = Canonical.of(texts)
    matcher = Matcher([notation.pattern(pattern)], notation.slot("요|!필요"))
    matches, _ = matcher.find(text, Partition.at(text.bounds))
    return [spell(text.codes[start:end]) for start, end in zip(matches.start, matches.end, strict=True)]


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        ("@fruit", "사과와 포 도", ["사과", "포도"]),
        ("@fruit", "사과문과 사과", ["사과"]),
        ("(풋|(청|홍)|)사과", "홍사과", ["홍사과", "사과"]),
        ("사과 주스", "사과 주스", ["사과주스"]),
        ("사과 주스", "사과로 주스", []),
        ("사과 ~2 주스", "사과로 된 주스", ["사과로된주스"]),
        ("사과 ~2 주스", "사과로 만든 주스", []),
        ("사과 ~5 주스", "사과예요 주스", []),
        ("사과 ~5 주스", "사과가 필요한 주스", ["사과가필요한주스"]),
        ("사과 ~~5 주스", "사과예요 주스", ["사과예요주스"]),
        ("사과 ~5 주스 ~1 병", "사과 주스 말고 주스 병", ["사과주스말고주스병"]),
        ("계란", "개란", ["개란"]),
        ("공문", "곰문", []),
        ("공문발송", "곰문 팔쏭", ["곰문팔쏭"]),
        ("포도", "보도", []),
        ("포도즙", "보도즙", ["보도즙"]),
        ("포도 ~2 주스", "보도 주스", ["보도주스"]),
    ],
)
def test_notation(pattern, text, found):
    assert find(pattern, text) == found


@pytest.mark.parametrize("pattern", ["사과주스", "사과 주스", "사과 ~9 주스", "사과 ~~9 주스"])
def test_nothing_matches_across_two_calls(pattern):
    assert find(pattern, "사과", "", "주스") == []


def test_an_exclusion_does_not_reach_into_the_next_call():
    assert find("@fruit", "사과", "문") == ["사과"]


@given(st.text("가나다라", max_size=30), st.integers(0, 4), st.integers(0, 4))
def test_agrees_with_a_regular_expression(text, first, second):
    expected = re.search(f"가.{{0,{first}}}나.{{0,{second}}}다", text)
    assert bool(find(f"가 ~{first} 나 ~{second} 다", text)) == bool(expected)


@given(st.lists(st.text("가나다요", max_size=25), min_size=1, max_size=3), st.integers(0, 6), st.booleans())
def test_every_end_is_found_whichever_slot_is_rarest(texts, gap, leaves):
    """Each with its latest start. A gap holds no 요 unless it may leave the clause."""
    between = f"{'.' if leaves else '[^요]'}{{0,{gap}}}"
    whole = re.compile(f"(?:가|나나나나){between}(?:다|가나){between}나")
    expected = []
    for text in texts:
        spans = [(start, end) for end in range(len(text) + 1) for start in range(end)]
        latest = {end: text[start:end] for start, end in spans if whole.fullmatch(text, start, end)}
        expected += latest.values()
    tilde = "~~" if leaves else "~"
    assert sorted(find(f"가|나나나나 {tilde}{gap} 다|가나 {tilde}{gap} 나", *texts)) == sorted(expected)


def test_repetition_does_not_multiply_matches():
    assert len(find("가 ~~50 가 ~~50 가 ~~50 가", "가" * 500)) == 497
