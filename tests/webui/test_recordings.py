"""A recording from its import to its playing, with a tiny Whisper."""

import shutil
import wave
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
import pyzipper

import ringtrace
from ingest.readers import read
from ingest.speech import sound, transcriber
from ingest.speech.transcriber import STAGE, Transcriber
from tests.ingest.speech.studio import SENTENCE, amr, encoded, parrot, silence, voice
from tests.webui.fixtures import copy_of

NAME = "통화 녹음 01023456789_260314_101502"
SPEECH = np.r_[silence(1), voice(2), silence(4), voice(2)]
MP3, LOCKED = encoded(SPEECH, "mp3", "libmp3lame"), encoded(SPEECH[:60_000])
WHY = {"reason": "피해 확인"}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return parrot(tmp_path_factory.mktemp("models") / "parrot")


@pytest.fixture(scope="module")
def imported(tmp_path_factory, model):
    folder, told = tmp_path_factory.mktemp("recordings"), []
    (files := folder / "files").mkdir()
    (files / f"{NAME}.mp3").write_bytes(MP3)
    (files / "damaged.m4a").write_bytes(encoded(voice(1), "ipod", "aac")[:3000])
    (files / "beside.ogg").write_bytes(encoded(SPEECH[:50_000], "ogg", "libopus", 48000))
    (files / "beside.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\n택배 기사입니다\n", "utf-8")
    (files / "alone.txt").write_text("내일 뵙겠습니다", "utf-8")
    with pyzipper.AESZipFile(files / "case.zip", "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(b"sesame")
        archive.writestr("locked.wav", LOCKED)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RINGTRACE_WHISPER", str(model))
        with ringtrace.Workspace(folder / "workspace", progress=lambda *step: told.append(step)) as workspace:
            outcome = workspace.ingest(files, password="sesame")
    return folder / "workspace", outcome, told


@pytest.fixture
def site(imported, open_site, tmp_path):
    return open_site(copy_of(imported[0], tmp_path / "copy"))


def address(site, name=NAME):
    """Of the last call with this name."""
    with site.casefile.read() as db:
        ids = db.execute("SELECT id FROM calls WHERE name = ? ORDER BY number", (name,)).fetchall()
    return f"/api/calls/{ids[-1][0]}"


def test_a_recording_becomes_a_timed_and_masked_call_that_names_its_model(imported, site, viewer):
    _, outcome, told = imported
    assert [(one.path.name, "damaged" in one.cause) for one in outcome.refusals] == [("damaged.m4a", True)]
    assert "its words are a machine's transcript, by parrot" in [one.cause for one in outcome.notices]
    assert (STAGE, 9, 9) in told
    call = viewer.get(address(site)).json()
    assert call["text"].splitlines() == [SENTENCE.replace("4821", "****")] * 2
    assert [round(turn["second"]) for turn in call["turns"]] == [1, 7]
    assert call["caller"] == "01023456789"
    assert "parrot" in viewer.get(address(site).removeprefix("/api") + "/recording").text


def test_the_same_sound_again_needs_no_model_even_after_a_restore(site, tmp_path, monkeypatch):
    monkeypatch.setenv("RINGTRACE_WHISPER", str(tmp_path / "none"))
    (copies := tmp_path / "copies").mkdir()
    (copies / "renamed.mp3").write_bytes(MP3)
    (copies / "unlocked.wav").write_bytes(LOCKED)
    with ringtrace.Workspace(site.casefile.folder) as workspace:
        workspace.backup(tmp_path / "backup.zip")
    with ringtrace.Workspace(tmp_path / "restored") as workspace:
        workspace.restore(tmp_path / "backup.zip")
        outcome = workspace.ingest(copies)
        assert (outcome.added, outcome.known, outcome.refusals) == (0, 2, [])
        workspace.undo(workspace.imports()["import"].drop_nulls())
    assert [path for path in (tmp_path / "restored" / "evidence").rglob("*") if path.is_file()] == []


def test_classify_transcribes_too(model, tmp_path, monkeypatch):
    monkeypatch.setenv("RINGTRACE_WHISPER", str(model))
    (tmp_path / "a.mp3").write_bytes(MP3)
    heard, typed = ringtrace.classify(tmp_path), ringtrace.classify_texts(f"{SENTENCE}\n{SENTENCE}")
    assert heard.drop("name").equals(typed.drop("name"))


def test_without_the_extra_only_the_recording_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(transcriber, "find_spec", lambda name: None)
    (tmp_path / "a.amr").write_bytes(amr(1))
    (tmp_path / "b.txt").write_text("내일 뵙겠습니다", "utf-8")
    refused = []
    assert ringtrace.classify(tmp_path, on_refusal=refused.append)["name"].to_list() == ["b"]
    assert 'pip install ".[speech]"' in refused[0].cause


def test_a_pickle_is_never_loaded(model, tmp_path):
    import torch
    from safetensors.torch import load_file

    weights = shutil.copytree(model, tmp_path / "pickled") / "model.safetensors"
    torch.save(load_file(weights), weights.with_name("pytorch_model.bin"))
    weights.unlink()
    (tmp_path / "a.mp3").write_bytes(MP3)
    with Transcriber(str(weights.parent), lambda *step: None).in_force():
        [refusal] = read([tmp_path / "a.mp3"])
    assert "does not load" in refusal.cause


def test_a_download_is_announced_first_and_only_once(model, monkeypatch):
    from ingest.speech import whisper

    events = []

    def download(name, allow_patterns, local_files_only=False):
        if not local_files_only:
            events.append("fetched")
        if "fetched" not in events:
            raise FileNotFoundError
        return model

    monkeypatch.setattr(whisper, "snapshot_download", download)
    for _ in range(2):
        whisper.Whisper("someone/model", events.append)
    assert "someone/model from http" in events[0]
    assert events[1:] == ["fetched"]


def test_hearing_takes_the_role_and_one_reason_from_each_person(site, viewer, investigator, admin):
    call = address(site)
    assert viewer.post(f"{call}/recording", params=WHY).status_code == 403
    assert investigator.post(f"{call}/recording").status_code == 422
    assert investigator.get(f"{call}/audio").status_code == 428
    assert investigator.post(f"{call}/recording", params=WHY).status_code == 204
    assert investigator.get(f"{call}/audio").content == MP3
    for span, part in [("10-19", MP3[10:20]), ("10-", MP3[10:]), ("-5", MP3[-5:]), ("0-0", MP3[:1])]:
        answer = investigator.get(f"{call}/audio", headers={"Range": f"bytes={span}"})
        assert (answer.status_code, answer.content) == (206, part)
    assert investigator.get(f"{call}/audio", headers={"Range": f"bytes={len(MP3)}-"}).status_code == 416
    assert [person.get(f"{call}/audio").status_code for person in (viewer, admin)] == [403, 428]
    assert investigator.get(f"{address(site, 'locked')}/audio").status_code == 428
    assert [entry["reason"] for entry in site.log("reveal")] == [WHY["reason"]]


def test_a_locked_recording_needs_its_password(site, investigator):
    call = address(site, "locked")
    answers = [
        investigator.post(f"{call}/recording", params=WHY, data={"password": word})
        for word in ("no", "sesame")
    ]
    assert [answer.status_code for answer in answers] == [423, 204]
    assert investigator.get(f"{call}/audio").content == LOCKED


def test_a_transcript_plays_the_recording_beside_it_converted(site, investigator):
    assert investigator.get(f"{address(site, 'alone')}/recording").json() is None
    call = address(site, "beside")
    found = investigator.get(f"{call}/recording").json()
    assert (found["name"], found["transcribed"], found["model"]) == ("beside.ogg", False, None)
    investigator.post(f"{call}/recording", params=WHY)
    with wave.open(BytesIO(investigator.get(f"{call}/audio").content)) as played:
        assert played.getnframes() == pytest.approx(50_000, abs=400)


def test_the_page_plays_from_a_turn_and_asks_why_once(site, page):
    page.goto(address(site).removeprefix("/api"))
    page.click("#turn-1 .play")
    page.fill("#reason-dialog [name=reason]", WHY["reason"])
    page.locator("#reason-dialog .primary").click()
    page.wait_for_selector("#turn-1.playing")
    page.reload()
    page.click("#turn-0 .play")
    page.wait_for_selector("#turn-0.playing")
    assert len(site.log("reveal")) == 1


def test_real_whisper_hears_korean():
    from huggingface_hub import try_to_load_from_cache

    sample = Path(__file__).parents[3] / "shared" / "samples" / "authority-call.mp3"
    weights = try_to_load_from_cache("openai/whisper-tiny", "model.safetensors")
    if not (sample.exists() and isinstance(weights, str)):
        pytest.skip("needs the sample beside the checkout, and openai/whisper-tiny in the hub's cache")
    clip = encoded(np.r_[silence(5), next(sound.Sound(sample.read_bytes()).blocks())[0, :40_000], silence(5)])
    heard = Transcriber(str(Path(weights).parent), lambda *step: None).transcribe("a.wav", clip, clip)
    assert all(4.5 < start < 7.5 for start, _, _ in heard.segments)
    assert sum("가" <= letter <= "힣" for _, _, words in heard.segments for letter in words) >= 3
