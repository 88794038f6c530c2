from pathlib import Path

from ringtrace.settings import Settings


def test_settings_come_from_the_environment_in_any_case_and_an_empty_one_is_unset(monkeypatch):
    monkeypatch.setenv("ringtrace_cues", "mine")
    monkeypatch.setenv("RINGTRACE_KEY", "open sesame")
    monkeypatch.setenv("RINGTRACE_WORKSPACE", "")
    settings = Settings()
    assert settings.ringtrace_cues == Path("mine")
    assert settings.ringtrace_workspace is None
    assert settings.key() == "open sesame"
    assert "sesame" not in repr(settings)
    assert Settings(ringtrace_cues=None).ringtrace_cues is None
