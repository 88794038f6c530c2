import numpy as np
import pytest

from benchmarks.invented.calls import invented_calls
from models.calls.noise import mishear
from models.similarity.passages import shared_passages

FIRST = "보관 창고 열쇠가 어제 저녁에 바뀌어서 새 번호표를 받으셔야 합니다"
SECOND = "파란 봉투에 담긴 서류는 우체국 삼층 창구로 가져오시면 돼요"


def test_passages_are_found_in_either_order():
    a, b = f"여보세요 {FIRST} 날씨가 좋네요 {SECOND}", f"{SECOND}. 누구라고 했지? {FIRST}!"
    found = [(a[p.start_a : p.end_a], b[p.start_b : p.end_b]) for p in shared_passages(a, b)]
    assert found == [(FIRST, FIRST), (SECOND, SECOND)]


def test_a_passage_runs_through_errors():
    heard = "보관 장고 열쇠가 어제 저녁 바뀌어서 세 버노표를 받으셔야 합니다"
    assert shared_passages(FIRST, heard) == [(0, len(FIRST), 0, len(heard))]


@pytest.mark.parametrize("other", ["", "네", "hello 123", SECOND])
def test_nothing_is_shared(other):
    assert shared_passages(FIRST, other) == shared_passages(other, FIRST) == []


def test_a_text_that_repeats_itself_is_one_passage():
    text = " ".join([FIRST] * 200)
    assert shared_passages(text, text) == [(0, len(text), 0, len(text))]


def test_spans_never_overlap_and_cover_a_misheard_copy():
    rng = np.random.default_rng(0)
    for text in invented_calls(30)["text"]:
        heard = mishear(text, 0.1, rng)
        found = shared_passages(text, heard)
        for side, whole in ((slice(0, 2), text), (slice(2, 4), heard)):
            edges = [edge for span in sorted(passage[side] for passage in found) for edge in span]
            assert edges == sorted(edges)
            assert 0.7 * len(whole) < sum(edges[1::2]) - sum(edges[::2]) <= len(whole)
