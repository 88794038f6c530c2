"""Making a new workspace from a backup."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from casefile import audit, inspection
from casefile.archive import Manifest, unpack
from casefile.backups import CONTENTS
from casefile.connections import connected, settle_names
from casefile.folder import DATABASE, MODELS, OWN, RESTORING, Casefile, founding
from casefile.migrations import migrate
from records.errors import RingtraceError


def restore(backup: Path, folder: Path, tell: Callable[[int, int], None]) -> Casefile:
    """The folder must be new or empty. The casefile moves in last: until then there is no workspace."""
    if not backup.is_file():
        raise RingtraceError(f"There is no file {backup}.")
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    _require_room(folder)
    staged = folder / RESTORING
    try:
        with founding(folder):
            _require_room(folder)
            _empty(folder)
            try:
                staged.mkdir(mode=0o700)
                manifest = unpack(backup, staged, lambda name: bool(CONTENTS.fullmatch(name)), tell)
                _adopt(backup, staged, folder, manifest)
                for part in sorted(staged.iterdir(), key=lambda part: part.name == DATABASE):
                    part.rename(folder / part.name)
            except BaseException:
                if not (folder / DATABASE).exists():
                    _empty(folder)
                raise
            staged.rmdir()
            settle_names(folder)
    except BaseException:
        with suppress(OSError):
            if [path.name for path in folder.iterdir()] == ["create.lock"]:
                (folder / "create.lock").unlink()
            for path in made:
                path.rmdir()
        raise
    return Casefile(folder)


def _require_room(folder: Path) -> None:
    """Nothing is here, but for what a restore that was killed left behind."""
    names = {path.name for path in folder.iterdir()} - {"create.lock"} if folder.is_dir() else set()
    if DATABASE in names:
        raise RingtraceError(f"{folder} is a workspace already. Restore into a new --workspace.")
    if names and not (RESTORING in names and all(map(OWN.fullmatch, names))):
        raise RingtraceError(f"{folder} is not empty. Restore into a new --workspace.")


def _empty(folder: Path) -> None:
    """The staging folder goes last, since it is what marks the rest as a restore's."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name == RESTORING):
        if OWN.fullmatch(path.name) and path.name != "create.lock":
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _adopt(backup: Path, staged: Path, folder: Path, manifest: Manifest) -> None:
    """Give the copy an id of its own.

    A graph answers only to the id that filled it. So the original's graph, which may have gone on since the
    backup, is never taken for this workspace's, and the two never write into one Neo4j database.
    """
    places = {name.rpartition("/")[0] for name in manifest.files if name.startswith(f"{MODELS}/")}
    if DATABASE not in manifest.files or not all(
        name in places for name in map(str, manifest.models.values())
    ):
        raise RingtraceError(f"{backup} is not a Ringtrace backup: its casefile or a model is missing.")
    migrate(staged / DATABASE, None)  # the backup is its copy
    for path in sorted(staged.glob("*.sqlite")):
        if problems := inspection.structure(path):
            raise RingtraceError(f"{backup} cannot be restored. {problems[0].problem}")
    with connected(staged / DATABASE) as db:
        (original,), workspace = db.execute("SELECT id FROM workspace").fetchone(), uuid.uuid4().hex
        db.execute("UPDATE workspace SET id = ?", (workspace,))
        for old, name in manifest.models.items():
            for table, column in (("workspace", "model"), ("waiting", "folder"), ("models", "folder")):
                sql = f"UPDATE {table} SET {column} = ? WHERE {column} = ?"
                db.execute(sql, (str(folder.resolve() / name), old))
        audit.log(db, "restore", {"workspace": workspace, "original": original, "backup": manifest.at})
    for part in ("evidence", "graph"):
        (staged / part).mkdir(mode=0o700, exist_ok=True)
