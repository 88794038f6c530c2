import unicodedata

import pytest

from ingest.readers import Refusal, limits, read
from records.frames import RAW_CALLS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("text", ["네", "여보세요", "A: 똠방각하?\r\nB: 네.", "ㅋㅋㅋ!!! 010-1234-5678"])
def test_short_korean_text_in_any_encoding(tmp_path, text, encoding):
    path = tmp_path / unicodedata.normalize("NFD", "통화.TXT")
    path.write_bytes(text.encode(encoding))
    (source,) = read([path])
    assert source.calls.schema == RAW_CALLS
    assert source.calls.rows() == [("통화", text, None, None, None, None)]
    assert source.content == text.encode(encoding)


def test_walks_folders_in_order_without_litter_or_repeats(tmp_path):
    for name in ["b.txt", "a/z.txt", ".DS_Store", "._b.txt", "Thumbs.db", "~$c.csv", "__MACOSX/b.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("여보세요", encoding="utf-8")
    skipped = []
    found = read([tmp_path, tmp_path / "b.txt", tmp_path / "a"], on_skip=skipped.append)
    assert [source.calls["name"][0] for source in found] == ["z", "b"]
    assert [file.path.name for file in skipped] == [
        ".DS_Store",
        "._b.txt",
        "Thumbs.db",
        "__MACOSX",
        "~$c.csv",
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.csv", b"\xef\xbb\xbf \n", "empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\xff\xff", "not text"),
        ("a.txt", b"MZ\0\0\0", "binary"),
        ("a.xyz", b"x", ".xyz files are not supported; give text, a table"),
        ("a.hwp", b"x", "save it as .txt"),
        ("a.zip", b"PK", "the zip is damaged"),
        ("a.json", b'{"segments": [{"text": 1}, {"start": 2}]}', "Whisper JSON, but at segments[1].text"),
        ("a.json", b'{"result": "FAILED", "segments": []}', "its result is FAILED"),
        ("a.json", b'[{"text": "a"},\n{"text": "b', "not valid JSON"),
        ("a.srt", b"no times here", "no line of times"),
        ("a.html", b"<table><tr><td>text<tr><td>a<!-- <tr><td>b", "the page is damaged"),
        ("a.txt", None, "no such file"),
        pytest.param("a.txt", b"a" * (limits.CALL_CHARACTERS + 1), "longer than 1,000,000", id="long"),
        ("a.csv", b"id,words\n1,x", "no text column"),
        ("a.csv", b"id,text\n", "no rows"),
        ("a.csv", b"text,Text\na,b", "two columns"),
        pytest.param("a.csv", b"," * 30_000, "more than 20,000 cells", id="wide"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_are_read(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.txt").write_text("여보세요", encoding="utf-8")
    refusal, source = read([tmp_path / name, tmp_path / "good.txt"])
    assert str(refusal).startswith(f"{tmp_path / name}: ")
    assert cause in refusal.cause
    assert source.calls.height == 1


def test_a_file_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 3)
    (tmp_path / "a.csv").write_bytes(b"text\na")
    assert "larger than" in next(read([tmp_path])).cause


def test_an_empty_folder(tmp_path):
    assert list(read([tmp_path])) == [Refusal(tmp_path, "the folder holds no files")]
