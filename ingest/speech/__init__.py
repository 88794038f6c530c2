"""From a recording to timed words. Only `sound` needs PyAV, and only `whisper` needs transformers."""

SUFFIXES = [
    ".mp3", ".m4a", ".wav", ".amr", ".awb", ".aac", ".ogg", ".oga", ".opus", ".flac", ".wma",
    ".3gp", ".3ga", ".mp4", ".mov", ".webm", ".mka", ".caf", ".aif", ".aiff", ".au",
]  # fmt: skip
RATE = 16_000  # samples a second, as Whisper takes them
DEFAULT_MODEL = "openai/whisper-large-v3-turbo"
NEEDS_EXTRA = 'a recording needs the speech extra: pip install ".[speech]"'


def clock(second: float) -> str:
    minutes, seconds = divmod(int(second), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
