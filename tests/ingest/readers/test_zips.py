import io
import shutil
import subprocess
import unicodedata
import zipfile

import pytest
import pyzipper
from msoffcrypto.format.ooxml import OOXMLFile

from ingest.readers import limits, read
from tests.ingest.saving import as_xlsx, as_zip, read_saved, saved


def read_all(folder, content, **options):
    return list(read([saved(folder, content, "case.zip")], **options))


def unflagged(name):
    """A zip whose member has these bytes for a name, and no flag that says what they are."""
    return as_zip({"x" * len(name): "가"}).replace(b"x" * len(name), name)


@pytest.mark.parametrize("name", ["사건/똠 통화.txt", "책.txt"])
@pytest.mark.parametrize(
    "encode",
    [
        lambda name: name.replace("/", "\\").encode("cp949"),
        lambda name: unicodedata.normalize("NFD", name).encode(),
    ],
)
def test_korean_names(tmp_path, name, encode):
    assert read_saved(tmp_path, unflagged(encode(name)), "case.zip").path == tmp_path / "case.zip" / name


def test_nested_zips_and_litter(tmp_path):
    inner = as_zip({"b.txt": "나", "Thumbs.db": "x"})
    members = {
        "d/": "",
        "d/in.ZIP": inner,
        "a.txt": "가",
        "__MACOSX/._a.txt": "x",
        "d/~$c.xlsx": "x",
        "e.png": "x",
    }
    skipped = []
    a, b, refusal = read_all(tmp_path, as_zip(members), on_skip=skipped.append)
    assert (a.path, a.content) == (tmp_path / "case.zip/a.txt", "가".encode())
    assert (b.path, b.content) == (tmp_path / "case.zip/d/in.ZIP/b.txt", "나".encode())
    assert refusal.path.name == "e.png"
    assert [file.path.name for file in skipped] == ["._a.txt", "Thumbs.db", "~$c.xlsx"]
    assert [source.content for source in read([b.path])] == [b.content]
    assert "holds no z.txt" in next(read([tmp_path / "case.zip/z.txt"])).cause


@pytest.mark.parametrize("name", ["../../a.txt", "/tmp/a.txt", "C:\\x\\..\\a.txt"])
def test_a_member_stays_under_its_zip_and_is_never_written(tmp_path, name):
    source = read_saved(tmp_path, as_zip({name: "가"}), "case.zip")
    assert source.path.resolve().is_relative_to(tmp_path.resolve() / "case.zip")
    assert [file.name for file in tmp_path.iterdir()] == ["case.zip"]


def test_a_damaged_member_is_refused_alone(tmp_path):
    content = as_zip({"a.txt": "first", "b.txt": "second"}, zipfile.ZIP_STORED).replace(b"first", b"worst")
    refusal, source = read_all(tmp_path, content)
    assert (refusal.cause, source.content) == ("it is damaged in the zip", b"second")


def locked_by_aes(folder):
    content = io.BytesIO()
    with pyzipper.AESZipFile(content, "w", pyzipper.ZIP_DEFLATED, encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword("암호".encode("cp949"))
        for name in ("a.txt", "b.txt"):
            archive.writestr(name, "secret words " + name)
    return content.getvalue()


def locked_by_zip(folder):
    if not shutil.which("zip"):
        pytest.skip("the program zip writes the older cipher")
    for name in ("a.txt", "b.txt"):
        (folder / name).write_text("secret words " + name)
    subprocess.run(["zip", "-qm", "-P", "암호", "made.zip", "a.txt", "b.txt"], cwd=folder, check=True)
    return (folder / "made.zip").read_bytes()


@pytest.mark.parametrize("lock", [locked_by_aes, locked_by_zip])
def test_a_locked_zip(tmp_path, lock):
    content, answers = lock(tmp_path), iter(["틀림", "암호"])
    assert [refusal.password for refusal in read_all(tmp_path, content)] == ["missing"]
    (refusal,) = read_all(tmp_path, content, password=lambda path: "틀림")
    assert (refusal.path.name, refusal.password) == ("case.zip", "wrong")
    sources = read_all(tmp_path, content, password=lambda path: next(answers))
    assert [source.calls["text"][0] for source in sources] == ["secret words a.txt", "secret words b.txt"]
    for source in sources:
        assert source.encrypted
        assert b"secret" not in source.content
        (again,) = read_all(tmp_path, source.content, password="암호")
        assert again.calls.equals(source.calls)


def test_a_locked_workbook_in_a_zip(tmp_path):
    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(as_xlsx([["text"], ["가"]]))).encrypt("900101", locked)
    content = as_zip({"a.xlsx": locked.getvalue()})
    assert [refusal.password for refusal in read_all(tmp_path, content, password="1")] == ["wrong"]
    (source,) = read_all(tmp_path, content, password={tmp_path / "case.zip/a.xlsx": "900101"}.get)
    assert (source.calls["text"].to_list(), source.content) == (["가"], locked.getvalue())


def test_limits_of_zips(tmp_path, monkeypatch):
    nested = as_zip({"a.txt": "가"})
    for _ in range(limits.ZIP_DEPTH - 1):
        nested = as_zip({"a.zip": nested})
    assert read_saved(tmp_path, nested, "a.zip").calls.height == 1
    assert "more than 5 deep" in read_saved(tmp_path, as_zip({"a.zip": nested}), "a.zip").cause
    assert "Deflate" in read_saved(tmp_path, as_zip({"a.txt": "가"}, zipfile.ZIP_BZIP2), "a.zip").cause
    assert "100,000 files" in read_saved(tmp_path, b"PK\x01\x02" * 100_001, "a.zip").cause
    monkeypatch.setattr(limits, "ZIP_ANY_RATIO_BYTES", 0)
    bomb = as_zip({"a.txt": bytes(10**6)})
    for content in (bomb, as_zip({"in.zip": bomb})):
        assert "200 times its size" in read_saved(tmp_path, content, "a.zip").cause
