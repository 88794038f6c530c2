"""Backing a workspace up. No lock is taken, so imports and pages carry on meanwhile."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

from casefile import audit, imports, inspection, keys, transcriptions
from casefile.archive import Manifest, packing
from casefile.connections import connected, explained, settle_names, snapshot
from casefile.folder import DATABASE, MODELS, Casefile
from casefile.inspection import Problem
from records.errors import RingtraceError

# The names that a backup may hold.
CONTENTS = re.compile(rf"[^/]+\.sqlite|{re.escape(keys.FILE)}|(evidence|layouts|{MODELS})/.+")
# A model's folder may hold other things too, such as the calls that it was trained on.
MODEL_PARTS = ("model.json", "weights.safetensors", "encoder/**/*")


def back_up(casefile: Casefile, target: Path, tell: Callable[[int, int], None]) -> list[Problem]:
    """Returns what the workspace lacks or has damaged. That is no reason to leave the rest unsaved."""
    if target.exists() or target.is_symlink():
        raise _taken(target)
    if not target.parent.is_dir():
        raise RingtraceError(f"{target}: there is no folder {target.parent}.")
    if casefile.owns(target) and target.parent.resolve() != casefile.backups:
        raise RingtraceError(f"{target} would be one of the workspace's own files: name another.")
    with explained(target), TemporaryDirectory(dir=target.parent, prefix=".ringtrace-") as scratch:
        problems = _pack(casefile, Path(scratch), tell)
        try:
            target.touch(mode=0o600, exist_ok=False)  # a move alone would replace a file that came meanwhile
        except FileExistsError:
            raise _taken(target) from None
        Path(scratch, "draft").replace(target)
        settle_names(target.parent)
    try:
        with casefile.write() as db:
            audit.log(db, "backup", {"bytes": target.stat().st_size})
    except RingtraceError as error:
        problems.append(
            Problem("audit", f"The audit log has no entry for this backup. {error}", "Run check.")
        )
    return problems


def _pack(casefile: Casefile, scratch: Path, tell: Callable[[int, int], None]) -> list[Problem]:
    # Evidence is on the disk before the casefile names it, so the casefile is copied first.
    copies = {path.name: scratch / path.name for path in casefile.databases()}
    for name, copy in copies.items():
        snapshot(casefile.folder / name, copy)
    problems = [problem for copy in copies.values() for problem in inspection.database(copy)]
    manifest = Manifest(audit.now())
    with connected(copies[DATABASE]) as db:
        originals, models = inspection.originals(db), _models_needed(db)
    files = copies | dict(_within(casefile.layouts, "layouts", "*.toml"))
    if (casefile.folder / keys.FILE).is_file():
        files[keys.FILE] = casefile.folder / keys.FILE
    for number, folder in enumerate(models, 1):
        if parts := dict(_within(Path(folder), f"{MODELS}/{number}", *MODEL_PARTS)):
            manifest.models[folder] = f"{MODELS}/{number}"
            files |= parts
        else:
            remedy = "Put it back, or name another with `ringtrace rescore --model`."
            problems.append(Problem("model", f"The call model in {folder} is missing.", remedy))
    with packing(scratch / "draft", manifest) as add:
        for name, path in files.items():
            add(name, path)
        for name, path in _within(
            casefile.evidence, "evidence", f"{imports.HELD}/*", f"{transcriptions.FOLDER}/*"
        ):
            with suppress(FileNotFoundError):  # it has been read or given up meanwhile
                add(name, path)

        def add_evidence(path: Path) -> str:
            tell(len(manifest.files), len(files) + len(originals))
            return add(path.relative_to(casefile.folder).as_posix(), path)

        problems += inspection.evidence(casefile.evidence, originals, add_evidence)
    return problems


def _models_needed(db: Connection) -> list[str]:
    sql = "SELECT model FROM workspace UNION SELECT folder FROM waiting"
    return [folder for (folder,) in db.execute(sql) if folder]


def _within(folder: Path, name: str, *patterns: str) -> Iterator[tuple[str, Path]]:
    for pattern in patterns:
        for path in sorted(folder.glob(pattern)):
            if path.is_file():
                yield f"{name}/{path.relative_to(folder).as_posix()}", path


def _taken(target: Path) -> RingtraceError:
    return RingtraceError(f"{target} exists, and a backup never replaces a file: name another.")
