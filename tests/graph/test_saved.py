import json
import re
from datetime import timedelta
from pathlib import Path

import pytest

from graph.saved import patterns, saved
from records.errors import RingtraceError
from tests.graph.ledgers import DAY, START, M, ledger, pay


def run(store, name, **parameters):
    pattern = saved(name)
    rows = store.query(pattern.cypher, pattern.arguments(parameters)).to_dicts()
    return [row | {"transfers": sorted(json.loads(row["transfers"]))} for row in rows]


def accounts(rows):
    return {row["account"] for row in rows}


def test_pass_through(store):
    store.write_ledger(
        ledger(
            *(pay("김철수", "1", 10 * M, 0), pay("1", "9", 6 * M, 5)),
            pay("1", None, 3 * M, 30, channel="cash", from_balance=M),
            *(pay("8", "2", 10 * M, 0), pay("2", "9", 10 * M, 31)),  # too late
            *(pay("8", "3", 10 * M, 0), pay("3", "9", 9 * M - 1, 5)),  # too little
            *(pay("4", "9", 10 * M, 0), pay("8", "4", 10 * M, 0)),  # paid before it arrived
            *(pay("8", "5", M - 1, 0), pay("5", "9", M - 1, 5)),  # too small
            *(pay("8", "6", M, 0, precision=86_400), pay("6", "9", M, 0, precision=86_400)),
            *(pay("8", "7", M, 0, precision=60), pay("7", "9", M, 0, precision=60)),
        )
    )
    first, second = run(store, "pass-through")
    assert first == {
        **{"account": "1", "holder": "holder 1", "at": START, "paid_in": 10 * M, "paid_out": 9 * M},
        **{"payments": 2, "last_at": START + timedelta(minutes=30), "paid_by": "김철수"},
        **{"lowest_balance": M, "transfers": [0, 1, 2]},
    }
    assert (second["account"], second["paid_by"]) == ("7", "8")
    assert accounts(run(store, "pass-through", minutes=31.5, share="0.5", least="1,000")) == set("12357")
    assert "6" in accounts(run(store, "pass-through", minutes=DAY))


@pytest.mark.parametrize(("name", "counted"), [("fan-in", "payers"), ("fan-out", "payees")])
def test_fans(store, name, counted):
    def fan(hub, others, minutes, amount=M, **more):
        ends = [(other, hub) if name == "fan-in" else (hub, other) for other in others]
        return [pay(*pair, amount, minute, **more) for pair, minute in zip(ends, minutes, strict=True)]

    five = ["11", "12", "13", "김철수", "이영희"]
    store.write_ledger(
        ledger(
            *fan("1", [*five, "14", "14"], [0, 1, 2, 3, 4, 5, DAY]),
            *fan("1", five, [9 * DAY] * 5),
            *fan("2", five, [0, 1, 2, 3, DAY + 1]),  # too slow
            *fan("3", [*five[:4], "11", "3"], range(6)),  # one twice, and itself
            *fan("4", five, range(5), 499_999),
            *fan("5", five, range(5), channel="card"),
        )
    )
    [found] = run(store, name)
    assert found == {
        **{"account": "1", "holder": "holder 1", counted: 6, "amount": 7 * M, "first_at": START},
        **{"last_at": START + timedelta(days=1), "transfers": list(range(7))},
    }
    assert accounts(run(store, name, hours=25, least=1)) == set("124")
    assert accounts(run(store, name, **{counted: 4})) == set("123")
    assert run(store, name, **{counted: 7}) == []


def test_withdrawals_under_a_limit(store):
    def cash(account, amounts, minutes=(0, 1, 2), channel="cash"):
        return [pay(account, None, *pair, channel=channel) for pair in zip(amounts, minutes, strict=True)]

    store.write_ledger(
        ledger(
            *cash("1", [990_000, 900_000, 999_999], (0, 0, DAY)),
            *cash("2", [990_000, 990_000, M]),
            *cash("3", [990_000, 990_000, 899_999]),
            *cash("4", [990_000] * 3, (0, 1, DAY + 1)),
            *cash("5", [990_000] * 3, channel="card"),
            *cash("6", [9_900_000] * 3),
        )
    )
    [found] = run(store, "under-limit")
    assert (found["account"], found["withdrawals"], found["transfers"]) == ("1", 3, [0, 1, 2])
    assert accounts(run(store, "under-limit", under=10 * M)) == {"6"}


def test_cycles(store):
    def ring(name, minutes, amounts=None):
        stops = [f"{name}{place}" for place in range(len(minutes))]
        return list(map(pay, stops, [*stops[1:], stops[0]], amounts or [M] * len(stops), minutes))

    store.write_ledger(
        ledger(
            *ring("1", [0, 0, 7 * DAY], [10 * M, 8 * M, 9 * M]),
            *(row for size in (2, 4, 5, 6, 7) for row in ring(str(size), range(size))),
            *ring("31", [2, 1, 0]),  # backward in time, wherever it starts
            *ring("32", [0, 1, 7 * DAY + 1]),
            *ring("33", [0, 1, 2], [M, 499_999, 499_999]),
            *ring("34", [0, 1], [499_999] * 2),
            *(pay("8", "김철수", M, 0), pay("김철수", "8", M, 1), pay("9", "9", M, 0), pay("9", "9", M, 1)),
        )
    )
    first, *others = run(store, "cycles")
    assert first == {
        **{"account": "10", "holder": "holder 10", "route": "10 > 11 > 12 > 10", "largest_sent": 10 * M},
        **{"largest_returned": 9 * M, "first_at": START, "last_at": START + timedelta(days=7)},
        "transfers": [0, 1, 2],
    }
    assert {row["account"]: len(row["transfers"]) for row in others} == {"20": 2, "40": 4, "50": 5, "60": 6}
    assert others[-1]["route"] == "60 > 61 > 62 > 63 > 64 > 65 > 60"
    assert accounts(run(store, "cycles", days=8, share=0.4, least=1)) >= {"320", "330", "340"}


def test_every_pattern_runs_on_an_empty_graph_and_is_documented(store):
    manual = (Path(__file__).parents[2] / "docs" / "graph.md").read_text(encoding="utf-8")
    for pattern in patterns():
        assert run(store, pattern.name) == []
        [row] = [line for line in manual.splitlines() if line.startswith(f"| `{pattern.name}` |")]
        assert re.search("[가-힣]", pattern.title_ko) and re.search("[가-힣]", pattern.finds_ko)
        for name, parameter in pattern.parameters.items():
            assert f"`{name}={parameter.default}`" in row


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("../marker", {}, "There are .* fan-in, fan-out"),
        ("fan_in", {"hour": 1}, "It has payers, hours, least"),
        ("ring-summary", {"ring": "R1"}, "It has none"),
        ("qualifiers-by-month", {"other_family": "threat"}, "one of urgency, coercion"),
        ("links-between-rings", {"strength": 50}, "from 0 to 1"),
        *(("number", {"number": value}, "must be digits") for value in ("-", "공일공", "1' OR '1", "\ud800")),
        ("cycles", {"share": 90}, "at most 1"),
        *(("cycles", {"days": value}, "must be a number") for value in ("", "0,5", "nan", -1, 1e30, None)),
    ],
)
def test_a_wrong_name_or_value_is_explained(name, parameters, cause):
    with pytest.raises(RingtraceError, match=cause):
        saved(name).arguments(parameters)
