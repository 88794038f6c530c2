from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path
from random import Random

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from graph.connect import open_store
from graph.tracing import follow
from records.errors import RingtraceError
from records.money import Channel
from records.tracing import Rule
from tests.graph.ledgers import DAY, START, amlsim, crowd, ledger, pay


@pytest.fixture
def trace(store):
    def run(*payments, account="1", victims=(), **terms):
        if payments:
            store.write_ledger(ledger(*payments, victims=victims))
        found = follow(store, account, **terms)
        assert found.endings["amount"].sum() == found.paid_in == found.transfers["paid_in"].sum()
        return found

    return run


def steps(found):
    return found.transfers.select("hop", "to_account", "traced").rows()


def ends(found, *more):
    return set(found.endings.select("outcome", "account", "amount", *more).rows())


def holdings(found):
    """What each account is left with. None may pass on traced money before it has it."""
    held = Counter()
    for row in found.transfers.iter_rows(named=True):
        held[row["from_account"]] -= row["traced"] - row["paid_in"]
        assert held[row["from_account"]] >= 0 and 0 < row["traced"] <= row["amount"]
        held[row["to_account"]] += row["traced"]
    return held


def assert_same(one, other):
    assert_frame_equal(one.transfers, other.transfers)
    assert_frame_equal(one.endings, other.endings)


def coin_by_coin(payments, first, opening, rule):
    """The reference. Every traced won is an object, which knows how many transfers it has passed."""
    own, coins, carried, paid_in = Counter(opening), defaultdict(list), {}, 0
    for place, payment in enumerate(payments):
        payer, payee, amount = payment.get("from_account"), payment.get("to_account"), payment["amount"]
        if payer == payee:
            continue
        moving = []
        for _ in range(amount if payer else 0):
            if coins[payer] and (rule is Rule.TRACED_FIRST or not own[payer]):
                moving.append(coins[payer].pop(0) + 1)
            elif own[payer]:
                own[payer] -= 1
        hop = min(moving, default=0)
        if payee == first:
            paid_in += amount - len(moving)
            moving += [0] * (amount - len(moving))
        if moving:
            carried[place] = (hop, len(moving))
        coins[payee] += moving
        own[payee] += amount - len(moving)
    return carried, {account: len(held) for account, held in coins.items() if held}, paid_in


@st.composite
def tangles(draw):
    """Cycles, merges and ties among five accounts, of which some have statements with true balances."""
    ends = st.sampled_from([*"112345", None])
    rows = draw(
        st.lists(st.tuples(ends, ends, st.integers(1, 12), st.integers(0, 1)), min_size=8, max_size=25)
    )
    payments, minute = [pay(None, "1", 10, 0)], 0
    for payer, payee, amount, wait in rows:
        minute += wait
        if payer != payee:
            payments.append(pay(payer, payee, amount, minute, channel="transfer" if payee else "cash"))
    opening = {}
    for account in draw(st.sets(st.sampled_from("12345"))):
        own = [
            (row, end) for row in payments for end in ("from", "to") if row.get(f"{end}_account") == account
        ]
        running = [0]
        for row, end in own:
            running.append(running[-1] + (row["amount"] if end == "to" else -row["amount"]))
        opening[account] = draw(st.integers(0, 3)) - min(running)
        for (row, end), change in zip(own, running[1:], strict=True):
            row[f"{end}_balance"] = opening[account] + change
    return payments, opening


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(tangles(), st.sampled_from(Rule), st.integers(0, 3))
def test_every_won_goes_where_the_reference_sends_it(store, trace, tangle, rule, hops):
    payments, opening = tangle
    store.clear()
    found = trace(*payments, rule=rule)
    carried, held, paid_in = coin_by_coin(payments, "1", opening, rule)
    assert found.transfers.select("transfer", "hop", "traced").rows() == [(k, *v) for k, v in carried.items()]
    assert found.paid_in == paid_in
    places = Counter()
    for outcome, account, amount in found.endings.select("outcome", "account", "amount").rows():
        places[None if outcome == "cash" else account] += amount
    assert places == held
    assert dict(+holdings(found)) == held

    cut = trace(rule=rule, hops=hops)
    assert cut.paid_in == paid_in and cut.transfers["hop"].max() <= hops
    assert {place for place, (hop, _) in carried.items() if hop <= hops} <= set(cut.transfers["transfer"])


def muddle(seed):
    """Cycles, merges, ties, gaps in balances, reports and every channel. Ids say nothing of the order."""
    random, payments = Random(seed), []
    for transfer in random.sample(range(1000), 120):
        payer, payee = random.choices([*"11234567", "김철수", None], k=2)
        more = {f"{end}_balance": random.choice([None, random.randint(-20, 150)]) for end in ("from", "to")}
        more |= {"channel": random.choice(["transfer"] * 12 + list(Channel)), "transfer": transfer}
        more |= {"report": random.choice("가나") if payer in ("7", "김철수") else None}
        payments.append(pay(payer, payee, random.randint(1, 99), random.randrange(40) * 60, **more))
    return ledger(*payments, victims=["7"])


TERMS = [{"account": "1"}, {"account": "1", "hops": 1}, {"rule": Rule.TRACED_FIRST}, {"report": "가"}]


@pytest.mark.parametrize("seed", range(5))
def test_no_won_leaves_before_it_arrives_or_ends_twice_however_muddled_the_records(store, seed):
    store.write_ledger(written := muddle(seed))
    in_time = written.transfers.sort("at", "sequence")["transfer"].to_list()
    for terms in TERMS:
        found = follow(store, **terms)
        carried = found.transfers["transfer"].to_list()
        assert carried == [transfer for transfer in in_time if transfer in carried]
        assert found.endings["amount"].sum() == found.paid_in == found.transfers["paid_in"].sum() > 0
        starts = written.transfers.filter(
            (pl.col("from_account") != pl.col("to_account")).fill_null(True),
            pl.col("to_account") == "1"
            if "account" in terms
            else pl.col("report").is_in(list(terms.get("report", "가나"))),
        )
        assert found.paid_in + found.came_back == starts["amount"].sum()
        assert not found.endings.filter(pl.col("action").str.contains("freeze"), account="7").height
        if "hops" in terms:
            continue
        held = holdings(found)
        for account, amount in found.endings.filter(pl.col("action").str.contains("freeze"))[
            "account", "amount"
        ].rows():
            assert amount <= held[account]


@pytest.mark.parametrize("seed", range(5))
def test_both_stores_give_the_same_trace(tmp_path, empty_neo4j, seed):
    with (
        open_store(tmp_path / "embedded", "workspace", None) as embedded,
        open_store(tmp_path / "server", "workspace", empty_neo4j) as server,
    ):
        for store in (embedded, server):
            store.write_ledger(muddle(seed))
        for terms in TERMS:
            one, other = follow(embedded, **terms), follow(server, **terms)
            assert one.transfers["hop"].max() > 0
            assert_same(one, other)


def test_a_payment_from_a_holders_own_money_accuses_nobody(trace):
    found = trace(
        pay("1", "7", 50, -1, from_balance=30),
        pay("김피해", "1", 100, 0, to_balance=130),
        pay("1", "8", 30, 1, from_balance=100),
        pay("1", "2", 60, 2, from_balance=40, to_balance=560),
        pay("2", "9", 400, 3, from_balance=160),
    )
    assert steps(found) == [(0, "1", 100), (1, "2", 60)]
    assert ends(found, "action", "balance", "balance_at", "own_money_spent", "doubts") == {
        ("held", "1", 40, "freeze", 40, START + timedelta(minutes=2), 30, None),
        ("held", "2", 60, "freeze", 160, START + timedelta(minutes=3), 400, None),
    }
    assert steps(trace(rule=Rule.TRACED_FIRST))[1:] == [(1, "8", 30), (1, "2", 60), (2, "9", 60)]


def test_each_way_out_is_named(trace):
    found = trace(
        pay(None, "1", 100, 0, channel="bank"),
        *(pay("1", None, n, 1, channel=way) for n, way in enumerate(["cash", "voucher", "bank"], 1)),
        pay("1", "5", 4, 2, channel="card"),
        pay("1", "김철수", 5, 3),
        pay("1", "2", 85, 4, inferred=True),
    )
    assert ends(found, "counterparty", "action") == {
        ("cash", "1", 1, None, None),
        ("voucher", "1", 2, None, None),
        ("fees", "1", 3, None, None),
        ("card", "1", 4, "holder 5", None),
        ("party", "1", 5, "김철수", "identify payee"),
        ("last seen", "2", 85, None, "freeze and request statement"),
    }
    assert found.endings["doubts"][0] == "inferred pairing; no balance"


def test_money_that_comes_round_is_counted_once_even_past_the_limit_of_hops(trace):
    found = trace(
        *(pay("9", "1", 100, 0), pay("1", "2", 70, 1), pay("2", "3", 70, 2), pay("3", "1", 75, 3)),
        *(pay("1", "김철수", 105, 4), pay("김철수", "1", 20, 5)),
    )
    assert (found.paid_in, found.came_back) == (105, 90)
    assert ends(found) == {("party", "1", 85), ("last seen", "1", 20)}
    assert found.transfers["doubts"][-1].endswith("same name")
    assert ends(trace(hops=1)) == {("not followed", "2", 70), ("not followed", "1", 20), ("party", "1", 15)}


def test_an_order_that_no_record_proves_is_marked(trace):
    found = trace(
        pay("1", "8", 1, 0, precision=60, from_balance=0),
        pay(None, "1", 9, 0, precision=60, to_balance=9),
        pay("1", "2", 9, 0, precision=60, from_balance=0),
        pay("2", "3", 3, 1),
        pay("2", "4", 3, 5, precision=86_400),
        pay("4", "5", 3, 9),
        pay("2", "6", 3, DAY, precision=86_400),
    )
    assumed = found.transfers["doubts"].str.contains("order").fill_null(False)
    assert dict(zip(found.transfers["to_account"], assumed, strict=True)) == {
        **dict.fromkeys("1236", False),
        **dict.fromkeys("45", True),
    }


def test_money_is_not_followed_across_rows_that_are_missing(trace):
    found = trace(
        pay(None, "1", 100, 0, to_balance=100),
        pay(None, "1", 5, 1, to_balance=35),
        pay("1", "2", 20, 2, from_balance=15),
        pay("1", "3", 15, 3, from_balance=0),
        pay("2", "8", 500, 3 * DAY, from_balance=0),  # its statement begins days later
        pay("3", "9", 15, 9, from_balance=0),
    )
    assert ends(found, "action") == {
        ("missing rows", "1", 70, "request statement"),
        ("missing rows", "2", 20, "request statement"),
        ("last seen", "9", 15, "freeze and request statement"),
    }


def test_no_more_is_said_to_sit_in_an_overdrawn_account_than_its_balance(trace):
    found = trace(pay(None, "1", 100, 0, to_balance=60), pay("1", "2", 50, 1, from_balance=10))
    assert ends(found) == {("overdraft", "1", 40), ("held", "1", 10), ("last seen", "2", 50)}


def test_rows_with_no_balance_go_on_from_the_last_one_stated_and_a_payment_to_itself_moves_nothing(trace):
    found = trace(
        pay(None, "1", 100, 0, to_balance=130),
        pay("1", "1", 130, 1),
        pay("1", "2", 40, 2),
        pay("1", "3", 500, 3),  # more than it can have had
    )
    assert steps(found) == [(0, "1", 100), (1, "2", 10), (1, "3", 90)]


def test_since_chooses_the_deposits_and_earlier_ones_are_the_holders_own(trace):
    payments = pay(None, "1", 7, -DAY), pay(None, "1", 2, -540, precision=86_400), pay(None, "1", 10, 0)
    found = trace(*payments, pay("1", "2", 10, 1), since=START)
    assert steps(found) == [(0, "1", 2), (0, "1", 10), (1, "2", 3)]
    nothing = trace(since=START + timedelta(days=1))
    assert nothing.transfers.is_empty() and nothing.transfers.schema == found.transfers.schema
    assert nothing.endings.schema == found.endings.schema


def test_reports_start_traces_and_no_victim_is_proposed_for_freezing(trace):
    found = trace(
        pay("7", "1", 100, 0, report="가"),
        pay("1", "7", 10, 1),  # bait
        pay("7", "5", 10, 2),  # which the victim spends
        pay("1", "8", 90, 3),
        pay("8", "2", 50, 4, report="나"),  # a victim who is made to pass it on
        pay("8", "6", 15, 5),
        pay("이영희", None, 30, 6, channel="cash", report="다"),
        account=None,
        victims=["7", "8"],
    )
    assert (found.paid_in, found.came_back) == (130, 50)
    assert ends(found, "action", "reports") == {
        ("victim", "7", 10, None, "가"),
        ("victim", "8", 25, None, "가"),
        ("last seen", "2", 50, "freeze and request statement", "가"),
        ("last seen", "6", 15, "rule out a victim", "가"),
        ("cash", None, 30, None, "다"),
    }
    assert steps(trace(account=None, report=" 나")) == [(0, "2", 50)]
    assert trace(account="8").victim
    with pytest.raises(RingtraceError, match="has '가', '나', '다'"):
        trace(account=None, report="라")


def test_an_account_that_may_be_a_victims_is_not_proposed_for_freezing(trace):
    found = trace(
        pay("holder 3", "1", 50, 0, report=""),
        pay("2", "1", 50, 1),
        pay("1", "2", 30, 2),
        pay("1", "3", 70, 3),
    )
    assert found.endings.select("account", "action", "caution").rows() == [
        ("3", "rule out a victim", "a victim has the same name"),
        ("2", "rule out a victim", "it paid into the trace, so it may be a victim's"),
    ]


def test_a_victim_of_another_case_is_not_proposed_for_freezing(trace):
    found = trace(
        pay("holder 3", None, 50, 0, channel="cash", report="가"),
        pay(None, "1", 50, 1),
        pay("1", "3", 50, 2),
    )
    assert ends(found, "action") == {("last seen", "3", 50, "rule out a victim")}


@pytest.mark.parametrize(
    ("first", "later", "victims", "action"),
    [
        (1, 0, [], "freeze"),
        (9, 0, [], "freeze"),
        (10, 0, [], "rule out a victim"),
        (1, 9, [], "rule out a victim"),
        (1, 0, ["2"], None),
    ],
)
def test_a_token_payment_into_the_trace_does_not_save_a_collector(trace, first, later, victims, action):
    found = trace(
        pay("2", "1", first, 0, from_balance=20),
        pay("김피해", "1", 100, 1),
        pay("1", "2", 100, 2, to_balance=120),
        pay("2", "1", later, 3, from_balance=120 - later),
        victims=victims,
    )
    assert found.endings.filter(account="2").select("amount", "action").rows() == [(100, action)]


def test_an_account_is_found_however_it_is_typed_and_never_guessed(store):
    names = [
        "004:123456",
        "088:555",
        "004:555",
        "555",
        "777",
        "020:0099",
        "090:33**12 (가)",
        "090:33**12 (나)",
    ]
    store.write_ledger(ledger(*(pay(None, name, 1, 0) for name in names)))
    for typed, account in {
        **dict.fromkeys(["123-456", "004:123456", "국민 123-456", " １２３４５６ "], "004:123456"),
        **{"신한 555": "088:555", ":555": "555", "우리 777": "777", "090:33**12 (나)": "090:33**12 (나)"},
    }.items():
        assert follow(store, typed).account == account
    for typed, cause in {
        "555": r"matches 3 accounts.*004:555.*088:555.*:555",
        "33**12": "matches 2 accounts",
        "신한 123456": "Did you mean 004:123456",
        "99": "Did you mean 020:0099",
        "330012": r"Did you mean 090:33\*\*12",
        "23456": "export accounts",
        "3.33E+12": "spreadsheet",
        **dict.fromkeys(["", "김철수", "\udcff"], "cannot be read"),
    }.items():
        with pytest.raises(RingtraceError, match=cause):
            follow(store, typed)
    with pytest.raises(RingtraceError, match="no victim's report"):
        follow(store)


def test_loading_every_account_at_once_and_looking_less_far_ahead_change_nothing(store, monkeypatch):
    store.write_ledger(crowd(600, 40))
    stepwise = follow(store, "000000000007")
    monkeypatch.setattr("graph.tracing.following.RERUN_AT_MOST", 0)
    monkeypatch.setattr("graph.tracing.histories._STRIDE", 3)
    at_once = follow(store, "000000000007")
    assert stepwise.transfers["hop"].max() > 3
    assert_same(stepwise, at_once)


def test_simulated_laundering_is_conserved_and_in_order(tmp_path):
    path = Path(__file__).parents[3] / "shared" / "data" / "amlsim-transfers.parquet"
    if not path.exists():
        pytest.skip("AMLSim's transfers are not beside the checkout")
    simulated = amlsim(path)
    with open_store(tmp_path, "workspace", None) as store:
        store.write_ledger(simulated)
        found = follow(store, "9999", rule=Rule.TRACED_FIRST)
    deposits = simulated.transfers.filter(to_account="9999")["amount"].sum()
    assert found.endings["amount"].sum() == found.paid_in == deposits - found.came_back
    assert found.transfers["at"].is_sorted() and found.transfers["hop"].max() > 3
    assert +holdings(found) == dict(found.endings["account", "amount"].group_by("account").sum().rows())
