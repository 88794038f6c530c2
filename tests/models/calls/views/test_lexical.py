import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from models.calls.views.lexical import LexicalView, Windows
from models.calls.views.ngrams import NgramEncoder
from records.canonical import Canonical
from tests.models.calls.invented import HONEST, SCAM


@pytest.fixture(scope="module")
def opinions():
    """Of a view in which every n-gram counts."""
    view = LexicalView(NgramEncoder()).double()
    torch.nn.init.normal_(view.encoder.evidence.weight)
    return lambda *texts: view(view.encoder.prepare(texts)).logits.detach()


@given(st.lists(st.text("가나다 a.\n", max_size=60), min_size=1, max_size=4), st.integers(1, 12))
def test_windows_hold_every_syllable_once(texts, size):
    canonical = Canonical.of(texts)
    windows = Windows.over(np.diff(canonical.bounds), size)
    read = [""] * len(texts)
    for call, start, end in zip(windows.call, *windows.spans(canonical), strict=True):
        read[call] += texts[call][start:end]
    assert set(windows.call) == set(range(len(texts)))
    assert Canonical.of(read).codes.tolist() == canonical.codes.tolist()
    assert (windows.end - windows.start <= 1.5 * size).all()


def test_wording_that_training_never_met_says_nothing():
    view = LexicalView(NgramEncoder())
    assert not view(view.encoder.prepare([SCAM, ""])).logits.any()


def test_the_last_syllable_of_a_long_call_is_read(opinions):
    one, other = opinions(HONEST * 300 + "네", HONEST * 300 + "왜")
    assert (one - other).abs().max() > 1e-9


def test_no_ngram_runs_from_one_call_into_the_next(opinions):
    calls = [SCAM, "", "네", "아니", HONEST]
    torch.testing.assert_close(opinions(*calls), torch.cat([opinions(call) for call in calls]))


def test_order_counts_but_spacing_and_like_sounds_do_not(opinions):
    written, misspelt, reordered = opinions("계좌 이체", "게좌이채.", "이체 계좌")
    assert torch.equal(written, misspelt)
    assert not torch.allclose(written, reordered)


def test_attention_sums_to_one_over_a_calls_windows():
    view = LexicalView(NgramEncoder())
    torch.nn.init.normal_(view.encoder.evidence.weight, std=0.1)
    *long, short = view(view.encoder.prepare([SCAM * 9, "네"])).attention.tolist()
    assert len(set(long)) > 1
    assert (sum(long), short) == pytest.approx((1, 1))
