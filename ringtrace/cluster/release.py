"""Which Ringtrace this is. Two installs from git may share a version number and still score differently."""

from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_SCORING = ("ingest", "models/calls", "records", "ringtrace/cluster")


def _release() -> str:
    digest = sha256()
    paths = [
        _ROOT / "ringtrace/screen.py",
        *(path for part in _SCORING for path in (_ROOT / part).rglob("*")),
    ]
    for path in sorted(paths, key=Path.as_posix):
        if path.suffix in (".py", ".toml", ".json", ".safetensors"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('ringtrace')}+{digest.hexdigest()[:10]}"


RELEASE = _release()
