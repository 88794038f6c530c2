import polars as pl
import pytest
from typer.testing import CliRunner

import ringtrace
from models.calls.classifier import SHIPPED, WEIGHTS, Classifier
from records.errors import RingtraceError
from records.holdout import is_set_aside
from ringtrace import learning
from ringtrace.cli import app
from tests.models.calls.fixtures import one_thread, quickly  # noqa: F401
from tests.models.calls.invented import HONEST, SCAM, table

pytestmark = pytest.mark.usefixtures("quickly")

CALLS = table(40)
ASIDE = pl.Series(is_set_aside(group) for group in CALLS["group"])


def test_a_model_trained_from_nothing_classifies_and_reports_on_the_calls_set_aside(tmp_path):
    CALLS.write_csv(tmp_path / "calls.csv")
    stages, out = [], tmp_path / "models" / "mine"
    figures = ringtrace.train_calls(
        tmp_path / "calls.csv", out, steps=30, progress=lambda *at: stages.append(at)
    )
    assert ("Training", 30, 30) in stages and list(out.parent.iterdir()) == [out]

    answers = ringtrace.classify_texts([SCAM, HONEST, *CALLS.filter(ASIDE)["text"]], model=out)
    assert answers["flagged"][:2].to_list() == [True, False]
    wrong = (answers["flagged"][2:] != CALLS.filter(ASIDE)["label"].cast(pl.Boolean)).sum()
    (row,) = figures.iter_rows(named=True)
    assert (row["part"], row["calls"], row["false_alarms"] + row["missed"]) == (
        "set aside",
        ASIDE.sum(),
        wrong,
    )


def test_a_model_depends_on_its_seed_and_not_on_the_calls_set_aside(tmp_path):
    def weights(name, calls, seed):
        ringtrace.train_calls(calls, tmp_path / name, steps=2, seed=seed)
        return (tmp_path / name / WEIGHTS).read_bytes()

    (tmp_path / "empty").mkdir()
    first = weights("empty", CALLS, 1)
    assert [first == weights("without", CALLS.filter(~ASIDE), 1), first == weights("other", CALLS, 2)] == [
        True,
        False,
    ]


def test_honest_calls_alone_adapt_the_shipped_model(tmp_path):
    # A theatre rehearses a scam every day. Labelled honest, its lines are what there is to unlearn.
    lines = [
        f"자 연극 연습 시작합니다 대본 {page}쪽 읽어 보세요\n{SCAM}\n좋아요 다음 장면" for page in range(12)
    ]
    calls = pl.DataFrame({"text": lines, "label": 0, "group": CALLS["group"][:12]})
    shipped = (SHIPPED / WEIGHTS).read_bytes()
    figures = ringtrace.train_calls(calls, tmp_path / "mine", start_from="shipped")

    rows = figures.rows_by_key(["part", "model"], named=True, unique=True)
    before, after = (ringtrace.classify_texts(lines, model=model) for model in (None, tmp_path / "mine"))
    assert (after["score"] < before["score"]).all()  # of the calls set aside too
    for model, answers in (("before", before), ("after", after)):
        assert rows["set aside", model]["false_alarms"] == answers["flagged"].filter(ASIDE[:12]).sum()
        assert rows["trained on", model]["false_alarms"] == answers["flagged"].filter(~ASIDE[:12]).sum()
    assert rows["invented scams", "after"]["recall"] > 0.5
    assert (SHIPPED / WEIGHTS).read_bytes() == shipped
    assert Classifier.load(tmp_path / "mine").version != Classifier.load().version


def test_the_command_learns_from_a_workspaces_verdicts(demo_folder, tmp_path):
    with ringtrace.Workspace(demo_folder) as workspace:
        verdicts = ["confirmed", "refuted", "refuted", "confirmed", "refuted", "inconclusive"]
        for call, verdict in zip(workspace.calls()["id"], verdicts, strict=False):
            workspace.record_verdict(call, verdict)
    options = [
        "--from",
        "shipped",
        "--steps",
        "2",
        "--workspace",
        str(demo_folder),
        "--out",
        str(tmp_path / "mine"),
    ]
    result = CliRunner().invoke(app, ["train", "calls", "--verdicts", *options], catch_exceptions=False)
    figures = pl.read_csv(result.stdout.encode()).filter(pl.col("part") != "invented scams")
    assert dict(figures.group_by("model").agg(pl.col("calls").sum()).rows()) == {"before": 5, "after": 5}
    assert Classifier.load(tmp_path / "mine").design == Classifier.load().design


@pytest.mark.parametrize("arguments", [[], ["calls.csv", "--verdicts"]])
def test_the_command_takes_a_file_or_verdicts(tmp_path, arguments):
    with pytest.raises(RingtraceError, match="either"):
        CliRunner().invoke(
            app, ["train", "calls", *arguments, "--out", str(tmp_path)], catch_exceptions=False
        )


@pytest.mark.parametrize(
    ("calls", "options", "cause"),
    [
        (CALLS.drop("label"), {}, "no label column"),
        (CALLS.with_columns(label=2), {}, "must be 1"),
        (CALLS.with_columns(label=None), {}, "must be 1"),
        (CALLS.filter(label=0), {}, "0 phishing.*--from shipped"),
        (CALLS.with_columns(text=pl.when(label=0).then("text")), {}, "0 phishing"),
        (CALLS.clear(), {"start_from": "shipped"}, "No call is left"),
        (CALLS.filter(ASIDE), {"start_from": "shipped"}, "No call is left"),
        (CALLS, {"start_from": SHIPPED.parent}, "not a model"),
        (CALLS, {"start_from": "shipped", "fine_tune": True}, "keeps its encoder"),
        (CALLS, {"fine_tune": True}, "needs a transformer"),
    ],
)
def test_what_cannot_be_trained_is_refused_and_leaves_nothing(tmp_path, calls, options, cause):
    with pytest.raises(RingtraceError, match=cause):
        ringtrace.train_calls(calls, tmp_path / "mine", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("out", [".", "notes.txt"])
def test_nothing_is_overwritten(tmp_path, out):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(RingtraceError, match="exists"):
        ringtrace.train_calls(CALLS, tmp_path / out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failed_save_leaves_no_half_of_a_model(tmp_path, monkeypatch):
    def save(network, design, vocabulary, folder):
        folder.mkdir()
        raise OSError("the disk is full")

    monkeypatch.setattr(learning, "save", save)
    with pytest.raises(OSError, match="full"):
        ringtrace.train_calls(CALLS, tmp_path / "mine", steps=1)
    assert not list(tmp_path.iterdir())


def test_copies_of_a_call_share_a_group_when_the_table_gives_none():
    texts = [SCAM, "사기범: " + SCAM.replace("\n", " "), SCAM.replace("\n", ". "), HONEST]
    groups = learning.labelled_calls(pl.DataFrame({"text": texts, "label": [1, 1, 1, 0]}))["group"]
    assert groups[0] == groups[1] == groups[2] != groups[3]
