import numpy as np
import polars as pl
import pytest

from models.transactions.density import Method
from records.errors import RingtraceError
from tests.models.transactions.invented import payments, trained

NORMAL, LABELLED = payments(1500), payments(600, 30, seed=1, start=1500)
LATER = payments(3000, 60, seed=2, start=10**6).with_columns(year=2025)


def rates(training, table=LATER):
    """Recall, and the share of normal rows flagged."""
    flagged = training.scorer.answer(table)["flagged"]
    return flagged.filter(table["label"] == 1).mean(), flagged.filter(table["label"] == 0).mean()


@pytest.mark.parametrize("method", Method)
def test_every_method_finds_later_frauds_and_learns_no_counter_text_or_label(method):
    training = trained(NORMAL, LABELLED, method)
    recall, alarms = rates(training)
    assert recall > 0.95 and alarms < 0.005
    assert sorted(training.scorer.columns) == ["amount", "distance", "fee", "today"]


@pytest.mark.parametrize("method", ["gmm", "gaussian", "histogram"])
@pytest.mark.parametrize(("rows", "width"), [(300, 40), (31_000, 3)])
def test_a_budget_holds_on_new_rows_with_heavy_tails(method, rows, width):
    table = pl.DataFrame(np.random.default_rng(0).standard_t(2, (rows + 5000, width)))
    flagged = trained(table[:rows], method=method, budget=0.05).scorer.answer(table[rows:])["flagged"]
    assert flagged.mean() == pytest.approx(0.05, abs=3 * np.sqrt(0.05 * 0.95 * (1 / rows + 1 / 5000)))


def everyday(rows, seed):
    random = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            "amount": random.lognormal(10, 1, rows).round(-3),
            "hour": random.integers(0, 24, rows),
            "new": random.random(rows) < 0.1,
            "count": random.poisson(1.5, rows),
            "tip": np.where(random.random(rows) < 0.7, 0, random.exponential(5, rows)),
            "balance": random.normal(0, 1e6, rows),
        }
    )


@pytest.mark.parametrize("method", ["gmm", "gaussian", "histogram"])
def test_one_wild_value_is_flagged_in_any_kind_of_column(method):
    scorer, new = trained(everyday(5000, 0), method=method).scorer, everyday(20_000, 1)
    assert 0.0002 < scorer.answer(new)["flagged"].mean() < 0.003
    for name, value in {"amount": 5e7, "hour": 99, "count": 25, "tip": 500, "balance": 1e7}.items():
        reasons = scorer.answer(new[:200].with_columns(pl.lit(value).alias(name)))["reason"]
        assert reasons.fill_null("").str.starts_with(f"{name} is {value:.0f} (usually").mean() > 0.95, name


def test_twenty_rows_are_enough_and_fewer_are_refused():
    recall, alarms = rates(trained(NORMAL[:20]))
    assert recall > 0.9 and alarms < 0.1
    with pytest.raises(RingtraceError, match="needs 20 normal rows; 19"):
        trained(NORMAL[:19])


@pytest.mark.parametrize("spelling", [{0: "0", 1: "1"}, {0: False, 1: True}, {0: None, 1: " Fraud"}])
def test_frauds_marked_among_the_normal_rows_are_labels_and_never_normal(spelling):
    mixed = payments(1500, 300).select(pl.exclude("label"), CLASS=pl.col("label").replace_strict(spelling))
    training = trained(mixed)
    assert (training.figures["normal_rows"], training.figures["rule"]) == (1200, "best F2")
    assert rates(training)[0] > 0.95


def test_labelled_frauds_are_taken_out_of_an_unlabelled_export():
    export = payments(1500, 300)
    training = trained(export.drop("label"), export.filter(label=1))
    recall, alarms = rates(training)
    assert training.figures["normal_rows"] == 1200 and recall > 0.95 and alarms < 0.005


def test_labels_weigh_the_columns_and_leave_none_unwatched():
    def table(rows, frauds, seed):
        values, label = np.random.default_rng(seed).normal(size=(rows, 40)), np.arange(rows) < frauds
        values[label, 7] += 6
        return pl.DataFrame(values).with_columns(label=label.astype(int))

    training = trained(table(2000, 0, 0), table(2000, 40, 1))
    new = table(2000, 100, 2)
    assert rates(training, new)[0] > 0.9 > 0.7 > rates(trained(table(2000, 0, 0)), new)[0]
    assert training.scorer.answer(new.with_columns(pl.col(training.scorer.columns[-1]) + 40))["flagged"].all()


def test_frauds_that_show_in_no_single_column_are_still_found():
    def cheated(table):
        fee = pl.when(label=1).then(pl.col("amount") * 0.016).otherwise("fee")
        return table.with_columns(fee=fee, distance=pl.col("distance") - 25 * pl.col("label")).drop("today")

    recall, alarms = rates(trained(cheated(NORMAL), cheated(LABELLED)), cheated(LATER))
    assert recall > 0.9 and alarms < 0.005


def test_a_column_that_only_frauds_change_is_kept():
    normal, labelled = (t.select("amount", "label", abroad="label") for t in (NORMAL, LABELLED))
    assert rates(trained(normal, labelled), LATER.with_columns(abroad="label")) == (1, 0)


def test_supervised_learns_what_no_line_separates_and_the_mixture_finds_normal():
    def table(rows, seed):
        x, y = np.random.default_rng(seed).normal(size=(2, rows))
        return pl.DataFrame({"x": x, "y": y, "label": (np.hypot(np.abs(x) - 1, y) < 0.3).astype(int)})

    recall, alarms = rates(trained(table(3000, 0), method="supervised"), table(3000, 1))
    assert recall > 0.85 and alarms < 0.03
    assert rates(trained(table(3000, 0).filter(label=0)), table(3000, 1))[0] < 0.1


def test_copies_of_a_fraud_do_not_vouch_for_each_other():
    meaningless = payments(40, seed=5).with_columns(label=pl.lit(1, pl.Int64))
    training = trained(pl.concat([NORMAL[:800], meaningless, meaningless]), method="supervised")
    assert training.figures["f2"] < 0.5


def test_one_fraud_sets_no_threshold():
    training = trained(NORMAL, payments(100, 1))
    assert training.figures["rule"] == "budget 0.001"
    assert "A threshold by F2 needs 3 frauds; the labels have 1." in training.notices


def test_the_user_overrules_the_choice_of_columns():
    columns = trained(NORMAL, keep=["Serial"], ignore=["fee"]).scorer.columns
    assert columns == ["serial", "amount", "distance", "today"]


@pytest.mark.parametrize(
    ("normal", "options", "cause"),
    [
        (NORMAL.select("shop", "year"), {}, r"shop \(not numbers\), year \(constant\)"),
        (NORMAL.with_columns(label=2), {}, "data row 1 has 2"),
        (NORMAL.with_columns(label=1), {}, "no normal row"),
        (NORMAL.with_columns(Class=1), {}, "they differ"),
        (NORMAL, {"labelled": LABELLED.drop("label")}, "no label column"),
        (NORMAL, {"labelled": LABELLED.drop("fee")}, "has no column fee"),
        (NORMAL, {"method": "supervised"}, "needs 10 labelled frauds"),
        (NORMAL, {"ignore": ["fees"]}, "no column fees"),
        (pl.DataFrame(np.random.default_rng(0).normal(size=(30, 501))), {}, "up to 500 columns"),
    ],
)
def test_a_refusal_names_its_cause(normal, options, cause):
    with pytest.raises(RingtraceError, match=cause):
        trained(normal, **options)
