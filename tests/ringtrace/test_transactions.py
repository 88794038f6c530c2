import io
import subprocess
import sys

import polars as pl
import pytest
from sklearn.metrics import fbeta_score
from typer.testing import CliRunner

import ringtrace
from ringtrace.cli import app
from tests.models.transactions.invented import payments

NORMAL, LABELLED = payments(400), payments(200, 12, seed=1)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transactions")
    NORMAL.write_csv(folder / "normal.csv")
    LABELLED.write_csv(folder / "labelled.csv")
    given = [folder / "normal.csv", "--labelled", folder / "labelled.csv", "--method", "supervised"]
    result = run("train", "transactions", *given, "--out", folder / "model")
    assert "Not used (constant): year." in result.stderr and "best F2" in result.stdout
    return folder


def test_scoring_imports_no_learning_library_and_agrees_with_python(folder):
    line = [
        "-X",
        "importtime",
        "-m",
        "ringtrace",
        "score",
        folder / "labelled.csv",
        "--model",
        folder / "model",
    ]
    ended = subprocess.run([sys.executable, *line], capture_output=True, encoding="utf-8", check=True)
    assert "numpy" in ended.stderr and not [n for n in ("sklearn", "scipy", "torch") if n in ended.stderr]
    scores = pl.read_csv(io.StringIO(ended.stdout))
    assert scores.equals(ringtrace.score_transactions(LABELLED, folder / "model"))
    assert scores["flagged"].equals(LABELLED["label"] == 1)


def test_a_file_as_users_save_it_scores_the_same(folder, tmp_path):
    (tmp_path / "a.csv").write_bytes(LABELLED.write_csv(separator=";", decimal_comma=True).encode("cp949"))
    (tmp_path / "b.tsv").write_text("Payments\n\n" + LABELLED.write_csv(separator="\t"), encoding="utf-8")
    LABELLED.write_parquet(tmp_path / "c.parquet")
    LABELLED.write_excel(tmp_path / "d.xlsx")
    expected = ringtrace.score_transactions(LABELLED, folder / "model")
    for path in sorted(tmp_path.iterdir()):
        assert ringtrace.score_transactions(path, folder / "model").equals(expected), path.name


def test_a_bad_cell_costs_its_own_row_and_no_other(folder, tmp_path):
    spoiled = LABELLED.with_columns(pl.col("fee").cast(pl.String))
    spoiled[150, "fee"], spoiled[151, "amount"] = "#REF!", None
    spoiled.write_csv(tmp_path / "in.csv")
    result = run("score", tmp_path / "in.csv", "--model", folder / "model", "--out", tmp_path / "out.parquet")
    scores, clean = (
        pl.read_parquet(tmp_path / "out.parquet"),
        ringtrace.score_transactions(LABELLED, folder / "model"),
    )
    assert scores["score"].ne_missing(clean["score"]).arg_true().to_list() == [150, 151]
    assert scores["reason"][150:152].to_list() == ["not a number: fee", "blank: amount"]
    assert "Could not score 2 rows" in result.stderr


def test_mistakes_are_named_and_leave_nothing_behind(folder, tmp_path):
    for options, cause in [({"budget": 5}, "0.01 is 1%"), ({"method": "svm"}, "no method svm")]:
        with pytest.raises(ringtrace.RingtraceError, match=cause):
            ringtrace.train_transactions(NORMAL, tmp_path / "new", **options)
    with pytest.raises(ringtrace.RingtraceError, match="new folder"):
        ringtrace.train_transactions(NORMAL, folder / "model")
    with pytest.raises(ringtrace.RingtraceError, match="not a model made by"):
        ringtrace.score_transactions(NORMAL, tmp_path)
    with pytest.raises(ringtrace.RingtraceError, match="no column fee"):
        ringtrace.score_transactions(NORMAL.drop("fee"), folder / "model")
    with pytest.raises(ringtrace.RingtraceError, match="need 20 frauds"):
        ringtrace.evaluate_transactions(LABELLED, tmp_path / "new")
    assert not list(tmp_path.iterdir())


def test_an_evaluation_can_be_repeated_from_its_splits(tmp_path):
    blurred = pl.col("distance") - 17 * pl.col("label")
    table = payments(800, 60).with_columns(blurred, paid_time="serial").drop("today", "serial").reverse()
    table[0, "label"] = None
    table.write_parquet(tmp_path / "table.parquet")
    run("evaluate", "transactions", tmp_path / "table.parquet", "--out", tmp_path, "--seeds", 1)

    splits = pl.read_parquet(tmp_path / "transactions-splits.parquet")

    def part(split, name):
        return table[splits.filter(split=split, part=name)["row"]]

    ringtrace.train_transactions(part("paper", "train"), tmp_path / "m", labelled=part("paper", "validation"))
    test = part("paper", "test")
    f2 = fbeta_score(test["label"], ringtrace.score_transactions(test, tmp_path / "m")["flagged"], beta=2)
    summary = pl.read_csv(tmp_path / "transactions-summary.csv")
    assert 0.5 < f2 < 1 and summary.filter(split="paper", scorer="gmm")["f2"].item() == pytest.approx(f2)
    assert part("by time", "validation")["paid_time"].max() < part("by time", "test")["paid_time"].min()
    page, plots = (tmp_path / "transactions.md").read_text(encoding="utf-8"), list(tmp_path.glob("*.png"))
    assert "| by time | peer |" in page and len(plots) == 6 and all(plot.name in page for plot in plots)
