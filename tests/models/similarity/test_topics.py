import numpy as np
import polars as pl

from models.similarity.topics import GAIN, Topics


def test_an_opening_is_nearer_its_own_storys_ending_though_they_share_no_word():
    rng = np.random.default_rng(0)
    # [story, opening or ending, word, syllable]: invented words, each of one story's one half.
    words = rng.permutation(11172)[: 4 * 2 * 30 * 2].reshape(4, 2, 30, 2) + ord("가")

    def half(story, which):
        return " ".join("".join(map(chr, word)) for word in rng.choice(words[story, which], 80))

    texts = [f"{half(call % 4, 0)} {half(call % 4, 1)}" for call in range(48)]
    topics = Topics.learn(pl.DataFrame({"text": texts, "label": 1, "group": list(map(str, range(48)))}))
    openings, endings = (topics.of([half(story, which) for story in range(4)]) for which in (0, 1))
    alike = openings @ endings.T / GAIN
    assert alike.diagonal().min() > 0.8
    assert alike[~np.eye(4, dtype=bool)].max() < 0.1


def test_calls_with_no_known_pair_have_a_topic_too():
    assert np.isfinite(Topics.shipped().of(["", "hello", "뷁"])).all()
