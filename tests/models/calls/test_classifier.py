import json
import shutil
from dataclasses import fields, replace

import polars as pl
import pytest
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from ingest.transcript import prepare
from models.calls.classifier import CONFIG, FORMAT, SHIPPED, WEIGHTS, Classifier, save
from models.calls.design import VIEWS, Design
from models.calls.examples import invented_calls, numbered
from models.calls.mvgc import new_network
from records.errors import RingtraceError
from records.frames import Reason, Status
from records.subgraphs import subgraphs_of
from tests.models.calls.invented import (
    CHAIN,
    HONEST,
    HONEST_LINES,
    QUALIFIED,
    SCAM,
    SCAM_LINES,
    TYPES,
    VOCABULARY,
    extraction,
)

lines = st.lists(st.sampled_from(SCAM_LINES + HONEST_LINES), max_size=6)
calls = lines.map("\n".join)


@pytest.fixture(scope="module")
def shipped():
    return Classifier.load()


@pytest.fixture(scope="module")
def sensitive():
    """Random weights keep scores away from 0 and 1, where rounding would hide a difference."""
    torch.manual_seed(0)
    network = new_network(Design(), VOCABULARY)
    torch.nn.init.normal_(network.encoder.evidence.weight, std=0.05)
    return Classifier(network.double().eval(), Design(), VOCABULARY, "random")


@pytest.fixture(scope="module")
def score(extract):
    def run(classifier, *written):
        texts, _ = prepare(numbered(list(written)))
        return classifier.score(texts, subgraphs_of(extract(texts)))

    return run


def assert_same(one, other, ignoring=("call",)):
    for part in fields(one):
        frames = (getattr(scoring, part.name).drop(ignoring, strict=False) for scoring in (one, other))
        assert_frame_equal(*frames, check_exact=True)


@settings(max_examples=20)
@given(call=calls, before=st.lists(calls, max_size=2), after=st.lists(calls, max_size=2))
def test_an_answer_does_not_depend_on_the_batch(sensitive, score, call, before, after):
    among = score(sensitive, *before, call, *after).only([str(len(before))])
    assert_same(among, score(sensitive, call))


@settings(max_examples=20)
@given(written=st.lists(calls, min_size=1, max_size=3), seed=st.integers(0, 99))
def test_an_answer_does_not_depend_on_the_order_of_the_subgraphs_rows(sensitive, extract, written, seed):
    texts = numbered(written)
    found = subgraphs_of(extract(texts))
    shuffled = {
        p.name: getattr(found, p.name).sample(fraction=1, shuffle=True, seed=seed) for p in fields(found)
    }
    assert_same(sensitive.score(texts, found), sensitive.score(texts, replace(found, **shuffled)), ())


@settings(max_examples=20)
@given(
    said=lines.filter(lambda said: len(said) > 3),
    labels=st.sampled_from(
        [("사기범: ", "피해자: "), ("상담원: ", "고객: "), ("[화자 1] ", "[화자 2] "), ("", "")]
    ),
    ending=st.sampled_from(["\n", "\r\n", "\n\n", " "]),
    cut=st.integers(1, 20),
)
def test_a_score_does_not_depend_on_speaker_labels_or_line_breaks(
    sensitive, score, said, labels, ending, cut
):
    turns = [f"{labels[i % 2]}{line[:cut]}\n{line[cut:]}" for i, line in enumerate(said)]
    scores = score(sensitive, " ".join(said), ending.join(turns)).scores.drop("call")
    assert scores.row(0) == scores.row(1)


def test_the_evidence_shown_sums_to_one(shipped, score):
    scoring = score(shipped, SCAM, "검찰입니다", HONEST, SCAM + HONEST * 5)
    weights = scoring.scores.select(pl.sum_horizontal(f"weight_{view}" for view in VIEWS)).to_series()
    assert weights.gather([0, 2, 3]).to_list() == pytest.approx([1] * 3, abs=1e-3)
    for frame, keys in ((scoring.fact_attention, ["call"]), (scoring.qualifier_attention, ["call", "fact"])):
        sums = frame.group_by(keys).agg(pl.col("attention").sum())
        assert set(sums["call"]) == {"0", "3"}
        assert sums["attention"].to_list() == pytest.approx([1] * len(sums), abs=1e-4)
    assert scoring.scores.select("reason", "weight_lexical").row(1) == (Reason.TOO_SHORT, None)
    assert set(scoring.passages["call"]) == {"0", "2", "3"}


def test_the_shipped_model_flags_a_plain_scam_and_not_small_talk(shipped, score):
    answers = score(shipped, SCAM, HONEST).scores
    assert answers.select("status", "scam_type").rows() == [
        (Status.FLAGGED, "authority"),
        (Status.NOT_FLAGGED, None),
    ]


def test_the_end_of_a_long_call_is_read(shipped, score):
    opening = "\n".join([HONEST] * 300)
    scoring = score(shipped, opening, f"{opening}\n{SCAM}")
    assert scoring.scores["score"][1] > scoring.scores["score"][0]
    assert scoring.only(["1"]).passages.top_k(1, by="attention")["end"][0] > len(opening)


@pytest.mark.parametrize("before", [0, 5, 10])
def test_small_talk_cannot_bury_a_scam(shipped, score, before):
    invented = invented_calls()
    talk = invented.filter(source="invented talk_life.toml")["text"].to_list()[:10]
    scams = invented.filter(scam_type="authority").top_k(10, by=pl.col("text").str.len_chars())["text"]
    # Twice over, since these are half as long as a stretch.
    buried = ["\n".join([*talk[:before], scam, scam, *talk[before:]]) for scam in scams]
    *found, alone = score(shipped, *buried, "\n".join(talk)).scores["flagged"]
    assert sum(found) >= 7 and not alone


def test_wording_alone_cannot_raise_a_flag(score):
    alarmed = Classifier.load()
    alarmed.network.encoder.evidence.weight.data.fill_(1.0)
    answer = score(alarmed, HONEST).scores
    assert answer.select("score", "flagged", "reason").row(0) == (1.0, False, Reason.NO_FACTS)


def test_names_that_the_model_never_saw_are_harmless(shipped):
    def answer(new):
        facts, qualifiers = [*CHAIN, (new, 1, 5)], [*QUALIFIED, (4, new, new)]
        found = extraction(facts, qualifiers, [*TYPES, new])
        found = replace(found, facts=found.facts.with_columns(act=pl.Series(["statement"] * 4 + [new])))
        return shipped.score(numbered([SCAM]), subgraphs_of(found))

    one, other = answer("hologram"), answer("teleport")
    assert_frame_equal(one.scores, other.scores)
    assert 0 <= one.scores["score"][0] <= 1
    assert one.fact_attention["attention"].sum() == pytest.approx(1, abs=1e-4)


def test_a_saved_model_answers_as_it_did(sensitive, score, tmp_path):
    save(sensitive.network, sensitive.design, VOCABULARY, tmp_path / "first")
    loaded = Classifier.load(tmp_path / "first")
    assert (loaded.design, loaded.vocabulary) == (sensitive.design, VOCABULARY)
    before, after = (score(model, SCAM, HONEST).scores.drop("model") for model in (sensitive, loaded))
    assert_frame_equal(before, after, abs_tol=1e-3)

    save(loaded.network, loaded.design, VOCABULARY, tmp_path / "second")
    assert Classifier.load(tmp_path / "second").version == loaded.version != Classifier.load().version


def configure(**changes):
    def change(folder):
        (folder / CONFIG).write_text(json.dumps(json.loads((folder / CONFIG).read_text()) | changes))

    return change


DAMAGE = {
    "no folder": shutil.rmtree,
    "no weights": lambda folder: (folder / WEIGHTS).unlink(),
    "weights cut short": lambda folder: (folder / WEIGHTS).write_bytes((SHIPPED / WEIGHTS).read_bytes()[:-9]),
    "foreign weights": lambda folder: safetensors.torch.save_file({"w": torch.ones(2)}, folder / WEIGHTS),
    "a pickle": lambda folder: torch.save({"w": torch.ones(2)}, folder / WEIGHTS),
    "empty settings": lambda folder: (folder / CONFIG).write_text(""),
    "foreign settings": lambda folder: (folder / CONFIG).write_text('{"format": "layers-model"}'),
    "a list": lambda folder: (folder / CONFIG).write_text("[]"),
    "unknown view": configure(design={"views": ["acoustic"]}),
    "other vocabulary": configure(vocabulary={"entities": [], "relations": [], "acts": [], "qualifiers": []}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_or_foreign_folder_is_refused(tmp_path, damage):
    DAMAGE[damage](shutil.copytree(SHIPPED, tmp_path / "mine"))
    with pytest.raises(RingtraceError, match="mine is not a model"):
        Classifier.load(tmp_path / "mine")


def test_a_newer_model_asks_for_an_upgrade(tmp_path):
    configure(format=FORMAT + 1, design=None)(shutil.copytree(SHIPPED, tmp_path / "mine"))
    with pytest.raises(RingtraceError, match=r"newer.*upgrade"):
        Classifier.load(tmp_path / "mine")


def test_the_shipped_model_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) <= 8_000_000


def test_the_shipped_model_knows_the_ontology(shipped):
    assert shipped.vocabulary == VOCABULARY, "the ontology has changed: train the shipped model again"
