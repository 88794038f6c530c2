import polars as pl
import pytest

import ringtrace
from ringtrace.screen import MOST_POINTS

LINES = [
    "여보세요 서울중앙지검 수사관입니다 통화 괜찮으십니까",
    "네 그런데 무슨 일로 전화를 주셨나요",
    "본인 명의 대포통장이 범죄에 사용되어 피해자 입증을 하셔야 합니다",
    "아무에게도 말하지 마시고 지금 바로 안전계좌로 이체하세요",
]


def test_each_turn_scores_as_that_prefix_would_alone():
    prefixes = ["\n".join(LINES[: count + 1]) for count in range(len(LINES))]
    by_turn = ringtrace.classify_texts(prefixes[-1], turns=True)
    assert by_turn["turn"].to_list() == [0, 1, 2, 3]
    assert by_turn.select("score", "status").equals(
        ringtrace.classify_texts(prefixes).select("score", "status")
    )
    assert by_turn["score"].n_unique() > 1


@pytest.mark.parametrize("count", [MOST_POINTS, MOST_POINTS + 1, 173])
def test_a_long_call_is_thinned_and_ends_at_its_own_score(count):
    text = "\n".join((LINES * count)[:count])
    by_turn = ringtrace.classify_texts([text], turns=True)
    assert by_turn.height == MOST_POINTS
    assert by_turn.select("turn", "score").row(-1) == (
        count - 1,
        ringtrace.classify_texts([text])["score"][0],
    )


@pytest.mark.parametrize("turns", [False, True])
def test_what_is_not_scored_has_a_row_and_a_reason(turns):
    scored = ringtrace.classify_texts(
        ["", "네", "Hello, this is your bank calling about a card."], turns=turns
    )
    assert scored.select("name", "score", "flagged", "status").rows() == [
        (name, None, False, "not scored") for name in "012"
    ]
    assert scored["reason"].null_count() == 0
    assert ringtrace.classify_texts([], turns=turns).schema == scored.schema


def test_a_refusal_raises_unless_the_caller_takes_it(tmp_path, demo_calls):
    paths = [tmp_path / "absent.txt", demo_calls]
    with pytest.raises(ringtrace.RingtraceError, match=r"absent\.txt"):
        ringtrace.classify(paths)
    refusals = []
    scored = ringtrace.classify(paths, on_refusal=refusals.append)
    assert [refusal.path for refusal in refusals] == paths[:1]
    assert scored["name"].to_list() == pl.read_csv(demo_calls)["id"].to_list()


def test_rows_do_not_depend_on_how_the_calls_are_shared_among_threads(demo_calls, monkeypatch):
    whole = ringtrace.classify(demo_calls)
    monkeypatch.setattr("ringtrace.batches.MOST_CALLS", 12)
    assert ringtrace.classify(demo_calls).equals(whole)


def test_a_device_that_is_not_there_is_an_error_and_never_the_cpu(demo_calls, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    for device, message in [("cuda", "needs a GPU"), ("tpu", "must be cpu or cuda")]:
        with pytest.raises(ringtrace.RingtraceError, match=message):
            ringtrace.classify(demo_calls, device=device)
