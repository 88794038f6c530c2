"""Decoding, finding voices, and keeping inventions out."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.speech import hearing, sound, voices
from ingest.speech.inventions import Phrase, loops
from ingest.speech.transcriber import Transcriber
from records.errors import RingtraceError
from tests.ingest.speech.studio import RATE, amr, encoded, silence, voice

SPEECH = np.r_[silence(2), voice(2), silence(1)]
TIME = np.arange(9 * RATE) / RATE
HISS = np.random.default_rng(0).normal(0, 0.05, len(TIME))


def tracks(content):
    return voices.tracks(sound.Sound(content).blocks())


def hear(samples, model):
    content = encoded(samples)
    return hearing.hear(sound.Sound(content).blocks(), tracks(content), model, lambda done: None)


@pytest.mark.parametrize(
    ("form", "codec", "rate"),
    [
        ("mp3", "libmp3lame", 8000),
        ("ipod", "aac", 44100),
        ("wav", "pcm_mulaw", 8000),
        ("ogg", "libopus", 48000),
        ("flac", "flac", 16000),
    ],
)
def test_a_voice_is_found_at_its_time_in_every_format(form, codec, rate):
    [(start, end, _)] = voices.windows(tracks(encoded(SPEECH, form, codec, rate)))
    assert (start / voices.PER_SECOND, end / voices.PER_SECOND) == pytest.approx((1.8, 4.2), abs=0.25)


def test_amr_decodes_and_is_not_played_as_it_is():
    found = sound.Sound(amr(3))
    assert found.media_type is None
    assert sum(block.shape[1] for block in found.blocks()) == pytest.approx(3 * RATE, abs=100)


@pytest.mark.parametrize(
    "samples",
    [
        silence(5),
        silence(0.01),
        HISS,
        HISS * (TIME % 3 < 1),
        0.1 * (np.sin(2 * np.pi * 440 * TIME) + np.sin(2 * np.pi * 480 * TIME)) * (TIME % 3 < 1),
        0.1 * np.sin(2 * np.pi * 180 * TIME) + HISS / 50,
    ],
    ids=["silence", "an instant", "hiss", "bursts", "ringing", "hum"],
)
def test_no_model_is_loaded_for_a_recording_with_no_voice(samples):
    content = encoded(samples)
    with pytest.raises(RingtraceError, match="no speech"):
        Transcriber("/no/such/model", print).transcribe("a.wav", content, content)


def test_a_speaker_on_each_channel_takes_turns():
    left, right = np.r_[voice(2), silence(2), voice(2)], np.r_[silence(2.5), voice(1, 220), silence(2.5)]
    heard = hear([left + right / 20, right + left / 20], lambda x: [Phrase(0, len(x) / RATE, "네", -0.1)])
    assert [(one.speaker, round(one.start)) for one in heard.segments] == [
        ("화자 1", 0),
        ("화자 2", 2),
        ("화자 1", 4),
    ]


@pytest.mark.parametrize("other", [1, 0.5, -1, 0])
def test_the_same_sound_on_both_channels_gives_no_speakers(other):
    heard = hear([SPEECH, other * SPEECH], lambda x: [Phrase(0, 2, "네", -0.1)] * bool(x.std() > 0.01))
    assert [one.speaker for one in heard.segments] == [None]


@pytest.mark.parametrize(
    "phrases",
    [
        [Phrase(0, 2, "시청해 주셔서 감사합니다.", -0.1)],
        [Phrase(0, 2, "안전 계좌로 보내세요", -1.5), Phrase(0, 2, "안전 계좌로 보내세요", -0.1)],
        [Phrase(0, 2, "계좌로 " * 9, -0.1)],
        [Phrase(0, 1, "지금 바로 안전 계좌로 보내세요", -0.1)] * 3,
        [Phrase(0, 0.1, "서울중앙지검에서 연락드렸고 명의가 도용되었습니다", -0.1)],
        [Phrase(20, 22, "안전 계좌로 보내세요", -0.1)],
    ],
    ids=["credits", "unsure, then echoed", "loop", "loop of phrases", "too fast", "after the end"],
)
def test_an_invention_is_left_out_and_its_place_is_told(phrases):
    heard = hear(SPEECH, lambda samples: phrases)
    assert heard.segments == []
    assert heard.unheard == [pytest.approx((1.8, 4.2), abs=0.25)]


def test_what_follows_a_loop_is_heard_afresh():
    answers = iter(
        [[Phrase(0, 3, "여보세요", -0.2), Phrase(3, 6, "네" * 30, -0.1)], [Phrase(0, 3, "누구세요", -0.2)]]
    )
    heard = hear(voice(6), lambda samples: next(answers))
    assert [(round(one.start), one.text) for one in heard.segments] == [(0, "여보세요"), (3, "누구세요")]


@pytest.mark.parametrize(
    "said", ["네 네 네 네 네", "010-0000-0000", "여보세요? 여보세요? 여보세요?", "100,000,000원"]
)
def test_what_people_repeat_is_no_loop(said):
    assert not loops(said)


def test_long_speech_is_heard_whole_in_memory_that_does_not_grow():
    def peak(minutes):
        block, lengths = voice(sound.BLOCK / RATE + 1)[None, : sound.BLOCK].astype(np.float32), []
        count = minutes * 60 * RATE // sound.BLOCK

        def model(samples):
            lengths.append(len(samples) / RATE)
            return [Phrase(0, lengths[-1], "네", -0.1)]

        tracemalloc.start()
        found = voices.tracks(block for _ in range(count))
        hearing.hear((block for _ in range(count)), found, model, lambda done: None)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert max(lengths) <= 30
        assert sum(lengths) == pytest.approx(count * sound.BLOCK / RATE, abs=1)
        return most

    assert peak(12) < 1.5 * peak(2)


def test_too_long_a_recording_is_refused(monkeypatch):
    monkeypatch.setattr(sound, "LONGEST_HOURS", 0.001)
    with pytest.raises(RingtraceError, match="longer than"):
        tracks(encoded(SPEECH))


def test_a_list_of_other_files_is_no_recording(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other.wav").write_bytes(encoded(SPEECH))
    with pytest.raises(RingtraceError, match="is no recording"):
        sound.Sound(b"ffconcat version 1.0\nfile other.wav\n")


WHOLE = [encoded(voice(1), *kind) for kind in [(), ("mp3", "libmp3lame"), ("ipod", "aac")]] + [amr(1)]


@given(st.sampled_from(WHOLE), st.floats(0, 1), st.binary(max_size=300), st.booleans())
def test_a_damaged_file_is_read_or_refused(whole, where, junk, cut):
    at = int(where**3 * len(whole))
    try:
        found = tracks(whole[:at] + junk + (b"" if cut else whole[at + len(junk) :]))
    except RingtraceError as error:
        assert "recording" in str(error) or "sound" in str(error)
    else:
        assert np.isfinite(found[0].level).all()
