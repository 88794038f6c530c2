"""Properties of the whole, against histories whose true transfers are known."""

from collections import Counter
from random import Random

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.ledger import reconcile
from records.money import ACCOUNTS, LEDGER_ROWS, TRANSFERS
from tests.ingest.ledger.invented import (
    DAY,
    HOLDERS,
    HOUR,
    MINUTE,
    frames,
    history,
    listed,
    reconciled,
    report,
    statement,
)

seeds = st.integers(0, 2**32).map(Random)
fewer = settings(max_examples=settings.default.max_examples // 3)


def downloads(random, truths, account, precisions, **form):
    """Overlapping stretches that cover the statement, cut at any row."""
    count = len(statement(truths, account))
    cuts = sorted(random.choices(range(count + 1), k=random.randrange(3)))
    return [
        statement(truths, account, precision=random.choice(precisions), **form)[
            max(0, start - random.randrange(2, 5)) : stop + random.randrange(2, 5)
        ]
        for start, stop in zip([0, *cuts], [*cuts, count], strict=True)
    ]


def evidence(random, truths, names=True):
    files = []
    for account in HOLDERS:
        form = {"clock": random.randrange(-20, 20), "numbers": random.random() < 0.3, "names": names}
        files += downloads(random, truths, account, (1, MINUTE), **form)
    for _ in range(random.randrange(3)):
        start, precision = random.randrange(len(truths)), random.choice((1, MINUTE))
        part = truths[start : start + 12]
        files.append([listed(t.payer, t.payee, t.second, t.amount, precision=precision) for t in part])
    paid = random.sample(truths, 3)
    files.append(
        [report(HOLDERS[t.payer], t.payee, t.second + random.randrange(HOUR), t.amount) for t in paid]
    )
    return files


def without_ids(result):
    return result.transfers.drop("transfer").rows(), result.accounts.rows(), sorted(result.notices["message"])


def assert_statements_keep_their_order(files, result):
    place = {transfer: place for place, transfer in enumerate(result.transfers["transfer"])}
    transfers = iter(result.sources["transfer"])
    for rows in files:
        places = [place[next(transfers)] for _ in rows]
        assert len(set(places)) == len(places)
        if rows and "side" in rows[0]:
            assert places == sorted(places)


@fewer
@given(seeds)
def test_every_transfer_is_counted_once_between_its_true_accounts(random):
    truths = history(random, 30, amounts=(500, 1000, 2000), pauses=(0, 1, 20, 90, HOUR))
    files = evidence(random, truths)
    result = reconciled(*files)
    found = Counter(result.transfers.select("from_account", "to_account", "amount").rows())
    assert found == Counter((truth.payer, truth.payee, truth.amount) for truth in truths)
    assert result.transfers["report"].count() == 3
    assert result.transfers.select("at", "sequence").is_unique().all()
    assert result.transfers.equals(result.transfers.sort("at", "sequence"))
    assert (result.transfers.schema, result.accounts.schema) == (TRANSFERS, ACCOUNTS)


@fewer
@given(seeds)
def test_each_row_joins_its_own_transfer_and_statements_keep_their_order(random):
    truths = history(random, 30, amounts=range(1, 10**6), pauses=(0, 0, 1, 20, HOUR))
    files = evidence(random, truths, names=random.random() < 0.5)
    result = reconciled(*files)
    told = [row.get("truth") for rows in files for row in rows]
    joined = {pair for pair in zip(told, result.sources["transfer"], strict=True) if pair[0] is not None}
    assert len(joined) == result.transfers.height == len(truths)
    assert_statements_keep_their_order(files, result)


@fewer
@given(seeds)
def test_downloads_cut_through_equal_rows_give_the_whole_statement(random):
    truths = history(random, 50, amounts=(1000, 2000, 5000), pauses=(0, 0, 0, 20, 9 * HOUR))
    account = truths[0].payer
    files = downloads(random, truths, account, (1, MINUTE, DAY))
    result = reconciled(*files)
    balances = result.transfers.select(pl.coalesce("from_balance", "to_balance")).to_series()
    assert balances.to_list() == [row["balance"] for row in statement(truths, account)]
    assert result.notices.is_empty()


@fewer
@given(seeds)
def test_the_order_of_arrival_changes_nothing_but_the_ids(random):
    truths = history(random, 30, amounts=(500, 1000), pauses=(0, 1, 20, 90))
    files = list(enumerate(rows for rows in evidence(random, truths, names=False) if random.random() < 0.8))
    first = reconcile(*frames(dict(files)))
    random.shuffle(files)
    assert without_ids(reconcile(*frames(dict(files)))) == without_ids(first)


def test_no_rows_make_no_transfers():
    result = reconcile(LEDGER_ROWS.to_frame().with_columns(file=0))
    assert result.transfers.is_empty() and result.accounts.is_empty()
