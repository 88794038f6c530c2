import errno
import hashlib
import json
import os
import sqlite3
import struct
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from casefile import archive, imports, inspection, scores, verdicts
from casefile.archive import MANIFEST
from casefile.backups import back_up
from casefile.folder import DATABASE, RESTORING, Casefile
from casefile.migrations import FORMAT
from casefile.restoring import restore
from records.errors import RingtraceError
from tests.casefile.earlier import EARLIER, build, tables


def quiet(done, total):
    pass


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def original(casefile):
    kept = imports.keep(casefile.evidence, Path("call.txt"), b"invented words")
    with casefile.write() as db:
        imports.record(db, kept)
    return f"evidence/{kept.sha256[:2]}/{kept.sha256}"


@pytest.fixture
def backup(casefile, original, tmp_path):
    assert back_up(casefile, tmp_path / "backup.zip", quiet) == []
    return tmp_path / "backup.zip"


def rewrite(backup, files=None, listed=True, **stated):
    """Changes the backup's files, its manifest, or both. None removes a file."""
    with ZipFile(backup) as old:
        held = {name: old.read(name) for name in old.namelist()} | (files or {})
    manifest = json.loads(held.pop(MANIFEST)) | stated
    held = {name: content for name, content in held.items() if content is not None}
    if listed:
        manifest["files"] = {name: (len(one), hashlib.sha256(one).hexdigest()) for name, one in held.items()}
    with ZipFile(backup, "w") as new:
        for name, content in (held | {MANIFEST: json.dumps(manifest)}).items():
            new.writestr(name, content)


def test_a_restored_workspace_has_all_but_the_graph_and_an_id_of_its_own(casefile, original, tmp_path):
    for name in ("layouts/mine.toml", "evidence/uploads/staged.csv", "graph/graph.lbug", "notes.txt"):
        (casefile.folder / name).parent.mkdir(exist_ok=True)
        (casefile.folder / name).write_text(name)
    held = f"evidence/{imports.HELD}/{imports.hold(casefile.evidence, b'an upload that needs a password')}"
    with closing(sqlite3.connect(casefile.folder / "other.sqlite")) as other:  # its rows are in its log
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (7)")
        before = tables(casefile.folder / DATABASE)
        assert back_up(casefile, tmp_path / "backup.zip", quiet) == []
    copy = restore(tmp_path / "backup.zip", tmp_path / "new" / "copy", quiet)
    assert names(copy.folder) - {"create.lock"} == {
        DATABASE,
        "other.sqlite",
        "layouts/mine.toml",
        original,
        held,
    }
    assert tables(copy.folder / "other.sqlite") == {"t": [{"n": 7}]}
    after = tables(copy.folder / DATABASE)
    assert {name for name in before if before[name] != after[name]} == {
        "workspace",
        "audit",
        "sqlite_sequence",
    }
    assert after["audit"][:-1] == before["audit"] and after["audit"][-1]["action"] == "restore"
    assert tables(casefile.folder / DATABASE)["audit"][-1]["action"] == "backup"
    assert copy.id != casefile.id
    assert inspection.modes(copy) == []
    assert os.name == "nt" or (tmp_path / "backup.zip").stat().st_mode & 0o777 == 0o600


def test_a_backup_beside_a_writer_holds_only_what_was_committed(casefile, original, tmp_path):
    with casefile.lock(), closing(sqlite3.connect(casefile.folder / DATABASE)) as writer:
        verdicts.record(writer, "a", "refuted")
        assert writer.in_transaction
        assert back_up(casefile, tmp_path / "backup.zip", lambda *_: writer.commit()) == []
    copy = restore(tmp_path / "backup.zip", tmp_path / "copy", quiet)
    assert [len(tables(one.folder / DATABASE)["verdicts"]) for one in (casefile, copy)] == [1, 0]


def test_a_model_from_outside_comes_along_without_its_neighbours(casefile, tmp_path):
    parts = {"model.json", "weights.safetensors", "encoder/config.json"}
    (tmp_path / "model" / "encoder").mkdir(parents=True)
    for name in (*parts, "training calls.csv"):
        (tmp_path / "model" / name).write_text(name)
    with casefile.write() as db:
        scores.enforce(db, tmp_path / "model")
        scores.request_all(db, tmp_path / "model")
    back_up(casefile, tmp_path / "backup.zip", quiet)
    copy = restore(tmp_path / "backup.zip", tmp_path / "copy", quiet)
    with copy.read() as db:
        model = scores.in_force(db)
        assert list(scores.waiting(db)) == [model]
    assert copy.owns(model) and names(model) == parts


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"other words")])
def test_harmed_evidence_is_reported_and_the_rest_is_saved(casefile, original, tmp_path, harm):
    harm(casefile.folder / original)
    [problem] = back_up(casefile, tmp_path / "backup.zip", quiet)
    assert "call.txt" in problem.problem
    assert (
        len(tables(restore(tmp_path / "backup.zip", tmp_path / "copy", quiet).folder / DATABASE)["calls"])
        == 2
    )


def test_a_backup_replaces_no_file_even_one_that_comes_meanwhile(casefile, original, tmp_path):
    target = tmp_path / "backup.zip"
    for _ in range(2):
        with pytest.raises(RingtraceError, match="never replaces"):
            back_up(casefile, target, lambda *_: target.write_text("another's"))
        assert target.read_text() == "another's"
    with pytest.raises(RingtraceError, match="own files"):
        back_up(casefile, casefile.folder / "copy.sqlite", quiet)
    assert set(tmp_path.iterdir()) == {casefile.folder, target}


def test_a_full_disk_leaves_neither_a_backup_nor_a_workspace(casefile, backup, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(archive, "_flush", full)
    with pytest.raises(RingtraceError, match="Make room"):
        back_up(casefile, tmp_path / "second.zip", quiet)
    with pytest.raises(RingtraceError, match="Make room"):
        restore(backup, tmp_path / "copy", quiet)
    assert set(tmp_path.iterdir()) == {casefile.folder, backup}


def test_restore_touches_no_workspace_and_no_folder_in_use(casefile, backup, tmp_path):
    (tmp_path / "used" / "evidence").mkdir(parents=True)
    (tmp_path / "used" / "evidence" / "photo.jpg").touch()
    before = {name: (tmp_path / name).read_bytes() for name in names(tmp_path)}
    for folder, cause in ((casefile.folder, "already"), (tmp_path / "used", "not empty"), (backup, "a file")):
        with pytest.raises(RingtraceError, match=cause):
            restore(backup, folder, quiet)
    assert {name: (tmp_path / name).read_bytes() for name in names(tmp_path)} == before


def changed_casefile(backup, change):
    with ZipFile(backup) as old:
        content = bytearray(old.read(DATABASE))
    change(content)
    rewrite(backup, {DATABASE: bytes(content)})


def flip(backup):
    """In the table of codes. Among empty pages, a flipped bit can unpack to the same bytes."""
    content = bytearray(backup.read_bytes())
    with ZipFile(backup) as archive:
        header = archive.getinfo(DATABASE).header_offset
    content[header + 30 + sum(struct.unpack_from("<HH", content, header + 26)) + 10] ^= 1
    backup.write_bytes(content)


HARMS = {
    "cut short": (lambda b, _: os.truncate(b, b.stat().st_size // 2), "damaged"),
    "a flipped bit": (lambda b, _: flip(b), "damaged"),
    "another zip": (lambda b, _: ZipFile(b, "w").close(), "no manifest"),
    "altered": (lambda b, name: rewrite(b, {name: b"INVENTED WORDS"}, listed=False), "its hash"),
    "lacking": (lambda b, name: rewrite(b, {name: None}, listed=False), "manifest"),
    "no casefile": (lambda b, _: rewrite(b, {DATABASE: None}), "missing"),
    "newer": (lambda b, _: rewrite(b, format=FORMAT + 1), "Upgrade"),
    "newer inside": (lambda b, _: changed_casefile(b, lambda c: c.__setitem__(63, FORMAT + 1)), "Upgrade"),
    "bad pages": (
        lambda b, _: changed_casefile(b, lambda c: c.__setitem__(slice(8192, 16384), bytes(8192))),
        "damaged",
    ),
    "a model outside": (lambda b, _: rewrite(b, models={"a": ".."}), "missing"),
    **{
        name: (lambda b, _, name=name: rewrite(b, {name: b"x"}), "no place")
        for name in (
            "../a.sqlite",
            "evidence/../../../a",
            "..\\a.sqlite",
            "C:a.sqlite",
            "graph/owner.address",
        )
    },
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_bad_backup_is_refused_and_leaves_nothing(casefile, original, backup, tmp_path, harm):
    change, cause = HARMS[harm]
    change(backup, original)
    with pytest.raises(RingtraceError, match=cause):
        restore(backup, tmp_path / "new" / "copy", quiet)
    assert set(tmp_path.iterdir()) == {casefile.folder, backup}


def test_what_a_killed_restore_left_is_no_workspace_and_is_restored_over(backup, original, tmp_path):
    for name in (f"{RESTORING}/{DATABASE}", "evidence/half"):
        (tmp_path / "copy" / name).parent.mkdir(parents=True)
        (tmp_path / "copy" / name).touch()
    with pytest.raises(RingtraceError, match="cut short"):
        Casefile.create(tmp_path / "copy")
    assert names(restore(backup, tmp_path / "copy", quiet).folder) - {"create.lock"} == {DATABASE, original}


@pytest.mark.parametrize("number", EARLIER)
def test_a_backup_in_an_earlier_format_is_migrated(backup, tmp_path, number):
    old = build(number, tmp_path / "old") / DATABASE
    rewrite(backup, {DATABASE: old.read_bytes()}, format=number)
    copy = restore(backup, tmp_path / "copy", quiet)
    assert tables(copy.folder / DATABASE)["verdicts"] == tables(old)["verdicts"]
