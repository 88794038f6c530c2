import hashlib
from contextlib import contextmanager
from datetime import datetime

import numpy as np
import polars as pl
import pytest

from benchmarks.invented.calls import invented_calls
from casefile import calls as stored
from casefile.folder import Casefile
from casefile.wording import ids, sizes
from models.calls.noise import mishear
from models.similarity.sketches import sketch
from records.frames import CALLS, TURNS
from records.links import MATCHES
from ringtrace import similarity, wording

# Invented, like every name and number here.
SCRIPT = """{} 고객님 맞으시죠 여기는 누리창고 정산 부서입니다
맡겨 두신 짐의 보관료가 석 달째 밀려서 오늘 오후에 경매로 넘어갈 예정이에요
지금 {} 계좌로 보내 주시면 제가 경매 목록에서 바로 빼 드릴 수가 있습니다"""
FIRST, SECOND = SCRIPT.format("남궁솔", "731-204-558019"), SCRIPT.format("허채린", "902-117-460233")
GREETING = "여보세요 네 안녕하세요 고객님 무엇을 도와드릴까요 네 알겠습니다 감사합니다"
GENERATED = invented_calls(300, truth=True)


def nobody(_):
    return set()


def index(db, calls):
    wording.index(db, wording.sketch(sizes(db, calls), wording.within(db)))


def matches(db, calls, suspect):
    def suspects(_, asked):
        return stored.numbers(db, suspect(list(ids(db, asked).values())))

    here = wording.within(db)
    return wording.matches(wording.sketch(sizes(db, calls), here), suspects, here)


@contextmanager
def indexed(folder, texts, **logs):
    rows = [(call, call, *logs.get(call, (None, None, None)), text) for call, text in texts.items()]
    with Casefile.create(folder).write() as db:
        stored.add(db, pl.DataFrame(rows, CALLS, orient="row"), pl.DataFrame(schema=TURNS))
        index(db, list(texts))
        yield db


def kinds(db, calls, suspect):
    return matches(db, calls, suspect).select("a", "b", "kind").rows()


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """The generated calls, and a misheard copy of the first forty."""
    rng, texts = np.random.default_rng(0), dict(GENERATED.select("id", "text").iter_rows())
    texts |= {f"{call} copy": mishear(text, 0.12, rng) for call, text in list(texts.items())[:40]}
    with indexed(tmp_path_factory.mktemp("crowd"), texts) as db:
        yield db, texts


def test_two_victims_of_a_script_match_only_while_both_are_suspect(tmp_path):
    with indexed(tmp_path, {"b": SECOND, "a": FIRST}) as db:
        assert kinds(db, ["b"], set) == kinds(db, ["a", "b"], set) == [("a", "b", "script")]
        assert kinds(db, ["a", "b"], {"a"}.intersection) == []


@pytest.mark.parametrize(
    "text", [FIRST, "Your parcel is held at customs until you pay the storage fee in full today."]
)
def test_the_same_words_are_a_duplicate(tmp_path, text):
    with indexed(tmp_path, {"a": text, "b": text.replace(" ", "  ")}) as db:
        ((*_, kind, strength, quote_a, quote_b),) = matches(db, ["a"], nobody).rows()
        assert (kind, strength) == ("duplicate", 1)
        assert quote_a and quote_b and quote_a in text
        assert similarity.similar(db, ["a"], 5).rows() == [("a", "b", 1, 1.0)]


@pytest.mark.parametrize(
    "texts", [("", ""), ("네", "네"), (GREETING, GREETING), (GREETING, f"{GREETING} 네")]
)
def test_greetings_never_match(tmp_path, texts):
    with indexed(tmp_path, dict(zip("ab", texts, strict=True))) as db:
        assert kinds(db, ["a", "b"], set) == []
        assert len(similarity.similar(db, ["a", "b"], 5)) == 2


@pytest.mark.parametrize(
    "logs",
    [
        [(datetime(2026, 3, day), None, None) for day in (2, 5, 9)],
        [(None, None, f"0105550100{n}") for n in range(3)],
        [(datetime(2026, 3, 2), None, None), (datetime(2026, 3, 5), None, None), (None, None, None)],
    ],
)
def test_one_message_played_to_three_victims_is_a_script(tmp_path, logs):
    with indexed(tmp_path, dict.fromkeys("abc", FIRST), **dict(zip("abc", logs, strict=True))) as db:
        assert kinds(db, list("abc"), set) == [(*pair, "script") for pair in ("ab", "ac", "bc")]
        assert kinds(db, list("abc"), nobody) == kinds(db, ["c"], nobody) == []


def test_a_played_message_that_was_logged_twice_is_still_a_duplicate(tmp_path):
    at, callee = datetime(2026, 3, 2, 10), "01055501001"
    logs = {"a": (at, None, callee), "b": (at.replace(second=20), "0255501000", callee)}
    with indexed(tmp_path, dict.fromkeys("abc", FIRST), **logs, c=(at, None, "01055501002")) as db:
        assert kinds(db, list("abc"), nobody) == [("a", "b", "duplicate")]


@pytest.mark.parametrize(("copies", "rate"), [(40, 0.05), (200, 0.15)])
def test_a_template_that_many_calls_follow_is_script_and_not_duplicates(tmp_path, copies, rate):
    rng = np.random.default_rng(0)
    texts = {str(n): mishear(SCRIPT.format("", ""), rate, rng) for n in range(copies)}
    with indexed(tmp_path, texts) as db:
        assert len(kinds(db, list(texts), nobody)) <= copies / 40  # a few pairs are misheard alike
        assert len({end for row in kinds(db, list(texts), set) for end in row[:2]}) > 0.97 * copies


def test_a_dozen_readings_of_a_long_script_are_not_duplicates(tmp_path):
    rng = np.random.default_rng(0)
    texts = {f"{i} {n}": mishear(GENERATED["text"][i], 0.1, rng) for i in range(8) for n in range(12)}
    with indexed(tmp_path, texts) as db:
        assert len(kinds(db, list(texts), nobody)) <= 1


def test_a_copy_is_found_though_most_of_its_turns_are_each_said_by_a_crowd(tmp_path):
    rng = np.random.default_rng(0)
    turns = sorted({turn for text in GENERATED["text"][:8] for turn in text.splitlines() if len(turn) > 30})
    texts = {f"{i} {n}": f"{turn} {n}" for i, turn in enumerate(turns[:24]) for n in range(30)}
    call = "\n".join([*turns[:24], *FIRST.splitlines()[1:]])
    with indexed(tmp_path, texts | {"a": call, "b": mishear(call, 0.05, rng)}) as db:
        assert kinds(db, ["a", "b"], nobody) == [("a", "b", "duplicate")]


def test_copies_are_the_only_duplicates_and_scripts_follow_crews(crowd):
    db, texts = crowd
    crews = dict(GENERATED.drop_nulls("crew").select("id", "crew").iter_rows())
    found = matches(db, list(texts), set(crews).intersection)
    assert found.schema == MATCHES
    copies, scripts = (found.filter(kind=kind).select("a", "b").rows() for kind in ("duplicate", "script"))
    assert len(copies) >= 34
    assert all(b == f"{a} copy" for a, b in copies)
    assert {end for pair in scripts for end in pair} == crews.keys()
    assert np.mean([crews[a] == crews[b] for a, b in scripts]) > 0.9
    assert all(qa in texts[a] and qb in texts[b] and 0 < s <= 1 for a, b, _, s, qa, qb in found.iter_rows())


@pytest.mark.parametrize("reference", [600, 60])
def test_a_copy_ranks_first_in_or_out_of_the_reference_and_in_any_batch(crowd, monkeypatch, reference):
    monkeypatch.setattr(similarity, "REFERENCE", reference)
    monkeypatch.setattr(similarity, "MOST_VOICES", 200)
    db, texts = crowd
    asked = [call for call in texts if call.endswith("copy")]
    found = similarity.similar(db, asked, 3)
    assert found.filter(rank=1)["other"].to_list() == [call.removesuffix(" copy") for call in asked]
    alone, together = similarity.similar(db, asked[-1:], 3), found.tail(3)
    assert alone["other"].equals(together["other"])
    assert np.allclose(alone["strength"], together["strength"], atol=2e-4)
    everything = similarity.similar(db, asked[:1], 500)
    assert set(everything["other"]) == texts.keys() - {asked[0]}
    assert everything["rank"].to_list() == list(range(1, len(texts)))
    assert everything["strength"].is_sorted(descending=True)
    assert everything["strength"].is_between(0, 1).all()
    assert everything["strength"][0] > 0.8 > 0.3 > everything["strength"].median()


def test_a_call_with_few_words_is_like_nothing(tmp_path):
    texts = dict(GENERATED[:80].select("id", "text").iter_rows()) | {"hello": "여보세요", "empty": ""}
    with indexed(tmp_path, texts) as db:
        found = similarity.similar(db, list(texts), 100)
    assert found.filter(call="empty")["strength"].max() == 0
    assert (
        found.filter(*(~pl.col(end).is_in(["hello", "empty"]) for end in ("call", "other")))["strength"].min()
        >= 0.01
    )
    assert found.filter(call="hello")["strength"].max() < 0.5
    assert (found.filter(rank=1)["other"] == "hello").sum() < 4


def test_indexing_twice_and_forgetting(tmp_path):
    def size():
        return db.execute("SELECT total(length(postings)) FROM wording_blocks").fetchone()[0]

    with indexed(tmp_path, {"a": FIRST, "b": FIRST}) as db:
        whole = size()
        index(db, ["a", "a", "b", "unknown"])
        assert size() == whole
        similarity.forget(db, ["b", "unknown"])
        assert size() == whole / 2
        assert kinds(db, ["a"], set) == []
        index(db, ["a", "b"])
        assert size() == whole
        assert matches(db, [], set).schema == MATCHES
        assert similarity.similar(db, ["unknown"], 5).is_empty()


def test_a_lone_call_has_nothing_like_it(tmp_path):
    with indexed(tmp_path, {"a": FIRST}) as db:
        assert similarity.similar(db, ["a"], 5).is_empty()


def test_stored_hashes_stay_as_casefiles_hold_them():
    digest = hashlib.sha256((sketch([FIRST], np.array([0])) >> 32).astype("<u8").tobytes()).hexdigest()[:12]
    assert digest == "7c78a26bf61f"
