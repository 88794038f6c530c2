import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from models.evaluation import suite
from models.evaluation.baselines import BASELINES
from models.evaluation.rows import PAPER_ROWS
from models.metrics import measure
from records.errors import RingtraceError
from ringtrace.cli import app
from tests.models.calls.fixtures import evaluate_here, one_thread, quickly  # noqa: F401
from tests.models.calls.invented import HONEST, SCAM, table

pytestmark = pytest.mark.usefixtures("quickly")

CALLS = table(40)
BRIEFLY = {"only": ["dropout"], "seeds": 2, "steps": 1}


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """The folder and tables of the whole suite, on one seed."""
    out = tmp_path_factory.mktemp("everything")
    return out, evaluate_here(CALLS, out, seeds=1, steps=1)


def trials(out):
    return {path: path.stat().st_mtime_ns for path in (out / "predictions").glob("*.parquet")}


def predictions(out):
    return pl.concat(map(pl.read_parquet, trials(out)))


def test_the_command_runs_one_experiment_in_a_worker_process(tmp_path):
    CALLS.write_csv(tmp_path / "calls.csv")
    options = ["--out", str(tmp_path / "out"), "--only", "attention", "--seeds", "1", "--steps", "2"]
    result = CliRunner().invoke(
        app, ["evaluate", "calls", str(tmp_path / "calls.csv"), *options], catch_exceptions=False
    )
    assert result.stdout.splitlines() == [str(path) for path in (tmp_path / "out").glob("*.md")] != []
    assert pl.read_csv(tmp_path / "out" / "attention-all-phishing.csv")["three most attended removed"][0] > 0
    assert len(trials(tmp_path / "out")) == 1


def test_every_experiment_writes_its_page_tables_and_plots(everything):
    out, results = everything
    expected = (
        "views baselines paper length scenario sources prefixes dropout attention sweep duplicates extractor"
    )
    assert set(expected.split()) <= set(results) == {page.stem for page in out.glob("*.md")}
    assert results["views"]["f1"]["row"].to_list() == [row.name for row in PAPER_ROWS]
    assert set(BASELINES) <= {row.split(" (")[0] for row in results["baselines"]["f1"]["row"]}
    assert pl.read_csv(out / "views-f1.csv")["f1"].equals(results["views"]["f1"]["f1"])
    assert {"views-f1.png", "views-calibration.png", "sources-alarms.png"} <= {p.name for p in out.iterdir()}
    assert results["extractor"]["types"].is_empty()  # these are not the calls that were labelled


def test_the_calls_predicted_are_those_that_the_split_ids_name(everything):
    out, _ = everything
    parts, predicted = pl.read_parquet(out / "splits.parquet"), predictions(out)
    keys, tuning = ["split", "seed", "name"], pl.col("condition") == "validation"
    assert set(predicted.filter(~tuning).select(keys).rows()) == set(
        parts.filter(part="test").select(keys).rows()
    )
    assert set(predicted.filter(tuning).select(keys).rows()) <= set(
        parts.filter(part="validation").select(keys).rows()
    )


def test_each_row_is_tuned_alike_and_tested_at_its_best_rate(everything):
    out, results = everything
    predicted = predictions(out).filter(split="random")
    for row, f1 in results["views"]["f1"].select("row", "f1").rows():
        tried = predicted.filter(row=row, condition="validation").partition_by("rate", as_dict=True)
        assert {rate for (rate,) in tried} == set(suite.RATES)
        best = min(suite.RATES, key=lambda rate: measure(tried[rate,])["brier"])
        assert measure(predicted.filter(row=row, condition="whole", rate=best))["f1"] == f1


def test_false_alarms_are_counted_on_the_source_left_out_alone(everything):
    out, results = everything
    cell = {"split": "random without clinic", "row": "peer", "condition": "whole"}
    tested = predictions(out).filter(**cell)
    assert "bank" in tested["source"]
    reported = results["sources"]["alarms"].filter(**cell).row(0, named=True)
    assert reported["calls"] == len(tested.filter(source="clinic")) + len(tested.filter(label=1))
    assert reported["false_alarm_rate"] == tested.filter(source="clinic")["flagged"].mean()


def test_a_stopped_run_resumes_without_redoing_a_trial(tmp_path):
    def stop(stage, done, total):
        if done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate_here(CALLS, tmp_path / "stopped", **BRIEFLY, progress=stop)
    finished = trials(tmp_path / "stopped")
    resumed = evaluate_here(CALLS, tmp_path / "stopped", **BRIEFLY)
    assert finished and finished.items() < trials(tmp_path / "stopped").items()
    assert_frame_equal(
        resumed["dropout"]["f1"], evaluate_here(CALLS, tmp_path / "straight", **BRIEFLY)["dropout"]["f1"]
    )


@pytest.mark.parametrize("change", ["calls", "steps", "cues"])
def test_results_of_another_run_are_never_mixed_in(everything, tmp_path, new_cue, change):
    out = shutil.copytree(everything[0], tmp_path / "out")
    before = trials(out)
    if change == "cues":
        new_cue()
    with pytest.raises(RingtraceError, match="other calls, cues or settings"):
        evaluate_here(
            CALLS[1:] if change == "calls" else CALLS, out, seeds=1, steps=2 if change == "steps" else 1
        )
    assert trials(out) == before


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "views.md").write_text("mine")
    with pytest.raises(RingtraceError, match="not empty"):
        evaluate_here(CALLS, tmp_path, **BRIEFLY)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("calls", "options", "cause"),
    [
        (CALLS.with_columns(group="source"), {}, "groups of each label"),
        (CALLS, {"only": ["veiws"]}, "veiws.*Choose from views"),
        (CALLS.drop("source"), {"only": ["sources"]}, "No experiment sources"),
        (CALLS, {"fine_tune": True}, "needs a transformer"),
    ],
)
def test_what_cannot_be_run_is_refused_before_any_work(tmp_path, calls, options, cause):
    with pytest.raises(RingtraceError, match=cause):
        evaluate_here(calls, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_table_with_few_scenarios_can_still_run_other_experiments(tmp_path):
    calls = CALLS.with_columns(text=pl.when(label=1).then(pl.lit(SCAM)).otherwise(pl.lit(HONEST)))
    shares = evaluate_here(calls, tmp_path, only=["duplicates"], seeds=1)["duplicates"]["shares"]
    assert shares.filter(split="random")["near_duplicates"].to_list() == [1]
