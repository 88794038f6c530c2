import re
import tomllib
from pathlib import Path

import polars as pl
import pytest

from ingest.cuebook import MENTIONABLE, QUALIFIERS, SHIPPED, read_cuebook
from ingest.extractor import Extractor
from records.errors import RingtraceError
from records.ontology import ONTOLOGY


def relations(extractor, text):
    return extractor.extract(pl.DataFrame({"call": ["a"], "text": [text]})).facts["relation"].to_list()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "cues", ['[words]\ntransfer = "충전"', '[relations.demand_transfer]\ndemand = ["충전 ~3 주세요"]']
)
def test_one_entry_adds_a_phrase(tmp_path, cues, encoding):
    (tmp_path / "more.toml").write_text(cues, encoding=encoding)
    shipped, extended = Extractor(), Extractor(tmp_path)
    assert relations(shipped, "충전해 주세요") == []
    assert relations(extended, "충전해 주세요") == ["demand_transfer"]
    assert relations(extended, "송금해 주세요") == ["demand_transfer"]
    assert extended.fingerprint != shipped.fingerprint


def test_the_fingerprint_ignores_comments_and_where_the_files_are(tmp_path):
    for name, comment in (("a", ""), ("b", "# ours\n")):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.toml").write_text(comment + '[words]\nx = "충전"', encoding="utf-8")
    assert read_cuebook(tmp_path / "a").fingerprint == read_cuebook(tmp_path / "b").fingerprint


def test_the_example_in_the_docs_works(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    (tmp_path / "coins.toml").write_text(re.findall("(?s)```toml\n(.*?)```", page)[0], encoding="utf-8")
    assert relations(Extractor(tmp_path), "테더를 이 지갑으로 보내 주세요") == ["demand_transfer"]


@pytest.mark.parametrize(
    ("cues", "cause"),
    [
        ("[words", "line 1|end of document"),
        ("[verbs]", "'verbs' is not one of words"),
        ("words = 3", "expected a table"),
        ("[relations]\nthreaten = 3", "expected a table"),
        ("[relations.sing]", "'sing' is not one of impersonate"),
        ("[relations.threaten]\nshout = []", "'shout' is not one of statement"),
        ("[relations.threaten]\nobject = 'cat'", "'cat' is not one of prosecutor"),
        ("[relations.threaten]\ndemand = [1]", "must be a pattern"),
        ("[relations.threaten]\ndemand = ['@nothing']", "no word list @nothing"),
        ("[relations.threaten]\ndemand = ['OTP']", "cannot read 'O'"),
        ("[relations.threaten]\ndemand = ['가 ~3']", "begin and end with a word"),
        ("[relations.threaten]\ndemand = ['~3 가']", "cannot read '~'"),
        ("[relations.threaten]\ndemand = ['']", "begin and end with a word"),
        ("[relations.threaten]\ndemand = ['가 ~999 나']", "at most 300"),
        ("[relations.threaten]\ndemand = ['(가|나']", "not closed"),
        ("[relations.threaten]\ndemand = ['가|']", "words of 1 to 30"),
        (f"[relations.threaten]\ndemand = ['{'(가|나)' * 20}']", "over 5,000 words"),
        ("[qualifiers.urgency]\nsoon = '곧'", "'soon' is not one of immediate"),
        ("[acts.denial]\nbefore = '안'", "'before' is not one of next"),
        ("[words]\nloop = '@loop'", "includes itself"),
        ("[words]\ntransfer = 'wire'", "cannot read 'w'"),
        ("[words]\ntransfer = '가|'", "words of 1 to 30"),
        ("[words]\ntransfer = ['가']", "one pair of quotes"),
        ("[words]\nBad = '가'", "a to z"),
        ("[misheard]\n'검거' = 'x'", "Hangul syllables alone"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, cues, cause):
    (tmp_path / "mine.toml").write_text(cues, encoding="utf-8")
    with pytest.raises(RingtraceError, match=rf"^[^\n]*mine\.toml: [^\n]*({cause})[^\n]*$"):
        read_cuebook(tmp_path)


def test_a_file_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "mine.toml").write_text('[words]\nx = "충전"', encoding="cp949")
    with pytest.raises(RingtraceError, match="save it again as UTF-8"):
        read_cuebook(tmp_path)


@pytest.mark.parametrize("name", [".", "missing"])
def test_a_folder_without_cues_is_refused(tmp_path, name):
    with pytest.raises(RingtraceError, match="not a folder with"):
        read_cuebook(tmp_path / name)


def test_the_shipped_cues_cover_the_ontology():
    book = read_cuebook()
    labels = {(cue.section, cue.label) for cue in book.cues}
    assert {("relations", name) for name in ONTOLOGY.relations if name != "mention"} <= labels
    assert {("entities", name) for name in MENTIONABLE} <= labels
    implied = {word for words in book.settings.values() for word in words}
    assert set(QUALIFIERS) <= implied | {f"{cue.label}={cue.key}" for cue in book.cues}


def test_every_shipped_list_has_room_to_grow(tmp_path):
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in SHIPPED.glob("*.toml")]
    names = [name for file in files for name in file.get("words", {})]
    words = " ".join(f"쀍{chr(ord('가') + n)}" for n in range(100))
    lines = ["[words]", *(f'{name} = "{words}"' for name in names)]
    (tmp_path / "more.toml").write_text("\n".join(lines), encoding="utf-8")
    assert len(read_cuebook(tmp_path).cues) == len(read_cuebook().cues)


def test_cues_compile_once_until_their_file_is_edited(tmp_path):
    (tmp_path / "more.toml").write_text('[words]\ntransfer = "충전"', encoding="utf-8")
    first = Extractor(tmp_path)
    assert Extractor(tmp_path)._matcher is first._matcher
    (tmp_path / "more.toml").write_text('[words]\ntransfer = "적립"', encoding="utf-8")
    assert relations(first, "충전해 주세요") == ["demand_transfer"]
    assert relations(Extractor(tmp_path), "충전해 주세요") == []
