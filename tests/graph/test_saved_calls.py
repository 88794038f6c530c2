"""The patterns across calls, on one invented case. Each row that must not be found says why."""

import json
from dataclasses import replace
from datetime import timedelta

import polars as pl
import pytest

from graph.saved import LISTS, saved
from records import frames
from tests.graph.invented import invented_scores
from tests.graph.ledgers import DAY, START, M, ledger, pay
from tests.graph.ties import calls_of, link, names, ties

PHONE, OTHER_PHONE, SHOWN = "01055501111", "01055502222", "0255503333"
REPORT = "report:2026-1"


def at(minute):
    return START + timedelta(minutes=minute)


# a and b are two rings, `a1copy` is a second transcript of a1, and the calls in h are not flagged.
MINUTES = {"a1": 0, "a1copy": 0, "a2": 60, "a3": 31 * DAY, "b1": 0, "b2": None, "h1": 0, "h2": 0, "h3": 0}
RINGS = dict.fromkeys(MINUTES) | dict.fromkeys(["a1", "a1copy", "a2", "a3"], "R1") | {"b1": "R2", "b2": "R2"}
FACTS = [
    *((call, "threaten", ["coercion:arrest", "coercion:summons"]) for call in ("a1", "h1")),
    *((call, "threaten", ["coercion:arrest"]) for call in ("a1", "a2", "a3", "b1")),
    *((call, "demand_transfer", ["transfer_channel:atm"]) for call in ("a1", "a2", "a3", "h1")),
    ("b2", "demand_cash", ["transfer_channel:cash", "coercion:arrest"]),  # both on one fact
]


def said(members, kind, thing, role="unclear", **more):
    return [names(member, kind, thing, role, quote=f"{member} {thing}", **more) for member in members.split()]


NAMINGS = [
    *said("a1 a2 h1", "account", "004:11", "pay to"),
    *said("a1", "account", "004:11", "unclear"),  # one call twice
    *said("a1 a1copy", "account", "004:12", "pay to", holder="박가명"),  # one recording twice
    *said("b1", "account", "004:21", "pay to"),
    *said("b2", "account", "004:22", "pay to"),
    *said("a2 b1 h2", "account", "004:90", "own"),
    *said("a3 b1 h2", "account", "0000", "pay to", common=True),
    *said("a3", "account", "004:13", "prop"),
    *said("h3", "account", "004:31", "pay to"),
    *said("a1 a2", "phone", PHONE, "contact"),
    *said("a3", "phone", OTHER_PHONE, "contact"),
    *(names(member, "phone", SHOWN, "caller") for member in ("b1", "b2", "h2")),
    *said("a1 b1 h3", "phone", "1301", "contact", common=True),
    *said("b1 b2", "phone", "01055509999", "callee"),
    *said("a1 a3", "persona", "오가명 검사"),
    *said("b1 b2", "persona", "남가명 대리"),  # one phone
    *said("a1 b1", "persona", "김 검사", common=True),
    *said("a1 a2", "suspect", "한가명"),
    *said("a3", "place", "한가명"),  # another kind
    *said("a1 b1", "place", "서울", common=True),
    *said("a1 a3 h1", "website", "check.example"),
    *said("b1", "app", "가명지킴이"),
    *said("a1 h2", "website", "portal.example", common=True),
    *said("a1", "amount", str(3 * M), common=True),
    *said("a2", "amount", str(7 * M), common=True),
    *said("b1 h1", "amount", str(5 * M), common=True),  # b1 demands nothing, and h1 is not flagged
]
REPORTED = [
    *said(REPORT, "account", "004:11", "pay to"),
    *said(REPORT, "account", "004:14", "pay to"),
    *said(REPORT, "phone", "1301", "caller", common=True),
]
LINKS = [
    link("a1", "a1copy", "duplicate"),
    link("a1", "a2"),
    link("a3", "b1", "script", "suggested", 0.4),
    link("a1", "a3", "script", "suggested"),  # within a ring
    link("a2", "b1", "script", "rejected"),
    link("a2", "h3", "script", "suggested"),  # to no ring
]
PAYMENTS = [
    pay("004:91", "004:11", 3 * M, 30, report="2026-1"),
    pay("004:92", "004:11", 3 * M, -1),  # before the call
    pay("004:92", "004:11", 3 * M + 1, 30),
    pay("004:92", "004:11", 3 * M, 3 * DAY + 1),  # too late
    pay("김가명", "004:11", 3 * M, -540, precision=86_400),  # some time that day
    pay("004:92", "004:80", 7 * M, 90),  # the sum of a2, to an account that it does not name
    pay("004:11", "004:70", 2 * M, 100),
    pay("004:11", "004:70", M, 110),
    pay("004:11", None, 900_000, 120, channel="cash"),
    pay("004:11", "004:71", M, -60),  # before any call, and from one ring alone
    pay("004:11", "004:71", 99_999, 130),
    pay("004:21", "004:70", 4 * M, 8 * DAY),
    pay("004:21", "004:71", 499_999, 9 * DAY),
    pay("004:90", "004:71", 5 * M, 10),  # from a victim's own account
    pay("004:22", "004:72", M, -90 * DAY),  # b2 has no time
    pay("004:31", "004:72", M, 10),  # named by no flagged call
    pay("004:92", "004:14", M, 0),
]


@pytest.fixture
def run(store):
    batch = calls_of(
        {call: None if minute is None else at(minute) for call, minute in MINUTES.items()}, FACTS
    )
    store.write_calls(batch)
    scoring = invented_scores(batch)
    scores = scoring.scores.with_columns(flagged=~pl.col("call").str.starts_with("h"))
    store.write_scores(replace(scoring, scores=frames.conform(scores, frames.SCORES)))
    store.write_ties(ties(RINGS, NAMINGS, LINKS))
    store.write_ledger(ledger(*PAYMENTS, unseen=["004:14"]))
    store.write_ties(ties({REPORT: "R1"}, REPORTED, at=at(30), amount=3 * M))

    def answer(name, columns, **parameters):
        pattern = saved(name)
        found = store.query(pattern.cypher, pattern.arguments(parameters))
        return [
            tuple(
                sorted(json.loads(row[column])) if column in (*LISTS, "transfers") else row[column]
                for column in columns.split()
            )
            for row in found.to_dicts()
        ]

    return answer


def test_what_several_calls_share(run):
    assert run("shared-accounts", "account holder calls first_at last_at roles named_in quote") == [
        ("004:11", "holder 004:11", 3, at(0), at(60), ["pay to", "unclear"], ["a1", "a2", "h1"], "a1 004:11")
    ]
    assert run("shared-accounts", "account", calls=4) == []
    assert run("shared-phones", "phone calls forgeable named_in first_at") == [
        (SHOWN, 3, True, ["b1", "b2", "h2"], at(0)),
        (PHONE, 2, False, ["a1", "a2"], at(0)),
    ]
    assert run("persona-phones", "persona phone_count phones calls named_in last_at") == [
        ("오가명 검사", 2, [PHONE, OTHER_PHONE], 2, ["a1", "a3"], at(31 * DAY))
    ]
    assert run("persona-phones", "persona", phones=1) == [("오가명 검사",), ("남가명 대리",)]
    assert run("shared-stories", "kind detail calls named_in") == [("suspect", "한가명", 2, ["a1", "a2"])]
    assert run("websites", "kind identifier first_at last_at calls flagged_calls named_in") == [
        ("website", "check.example", at(0), at(31 * DAY), 3, 2, ["a1", "a3", "h1"]),
        ("app", "가명지킴이", at(0), at(0), 1, 1, ["b1"]),
    ]
    assert run("qualifiers-by-month", "month qualifier other_qualifier calls") == [
        ("2026-03", "arrest", "atm", 2),
        ("2026-03", "summons", "atm", 1),
        ("2026-04", "arrest", "atm", 1),
        ("unknown", "arrest", "cash", 1),
    ]
    assert run("qualifiers-by-month", "qualifier other_qualifier calls", other_family="coercion") == [
        ("arrest", "summons", 1)
    ]
    assert run("number", "name ring role", number="+82 10-5550-1111") == [
        ("a1", "R1", "contact"),
        ("a2", "R1", "contact"),
    ]
    assert run("number", "identifier name ring", number="００４:１４") == [("004:14", "2026-1", "R1")]
    assert run("number", "name ring forgeable", number="3333") == [
        *(("b1", "R2", True), ("h2", None, True), ("b2", "R2", True))
    ]
    assert run("number", "name", number="5550") == []
    numbers = [row for row in [*NAMINGS, *REPORTED] if row["kind"] in ("account", "phone")]
    assert len(run("number", "name")) == len(numbers)


def test_from_calls_to_money(run):
    assert run("demand-then-transfer", "name amount paid_by account paid_at amount_quote transfers") == [
        ("a1", 3 * M, "004:91", "004:11", at(30), "a1 3000000", [0]),
        ("a1", 3 * M, "김가명", "004:11", at(-540), "a1 3000000", [4]),
    ]
    assert run("demand-then-transfer", "transfers", hours=73) == [([0],), ([3],), ([4],)]
    assert run("demand-same-amount", "name paid_to report transfers") == [
        ("a1", "004:11", "2026-1", [0]),
        ("a1", "004:11", None, [4]),
        ("a2", "004:80", None, [5]),
    ]
    assert run("demand-same-amount", "transfers", least=4 * M) == [([5],)]
    assert run("named-account-payees", "account to_account channel amount payments named_in transfers") == [
        ("004:11", "004:70", "transfer", 3 * M, 2, ["a1", "a2"], [6, 7]),
        ("004:22", "004:72", "transfer", M, 1, ["b2"], [14]),
        ("004:11", None, "cash", 900_000, 1, ["a1", "a2"], [8]),
    ]
    assert run("ring-collectors", "account rings accounts amount transfers") == [
        ("004:70", ["R1", "R2"], ["004:11", "004:21"], 7 * M, [6, 7, 11])
    ]
    assert run("ring-collectors", "account", least=499_999) == [("004:70",), ("004:71",)]
    assert run("missing-statements", "account said_holder in_ledger sightings named_in") == [
        ("004:12", "박가명", False, 2, ["a1", "a1copy"]),
        ("004:14", None, True, 1, ["2026-1"]),
    ]
    assert run("calls-and-reports", "report loss name identifier role_in_call") == [
        ("2026-1", 3 * M, name, "004:11", role)
        for name, role in [("a1", "pay to"), ("a1", "unclear"), ("a2", "pay to"), ("h1", "pay to")]
    ]


def test_rings(run, store):
    assert run("ring-summary", "ring calls flagged_calls reports loss last_at accounts phones personas") == [
        (
            *("R1", 4, 4, 1, 3 * M, at(31 * DAY)),
            *(["004:11", "004:12", "004:14"], [PHONE, OTHER_PHONE], ["오가명 검사"]),
        ),
        ("R2", 2, 2, 0, 0, at(0), ["004:21", "004:22"], [SHOWN], ["남가명 대리"]),
    ]
    assert run("ring-timeline", "name kind loss", ring="r1") == [
        *(("a1", "call", None), ("a1copy", "call", None), ("2026-1", "report", 3 * M)),
        *(("a2", "call", None), ("a3", "call", None)),
    ]
    assert len(run("ring-timeline", "name")) == 7
    assert run("unflagged-in-rings", "name ring identifier forgeable named_in") == [
        ("h1", "R1", "004:11", False, ["2026-1", "a1", "a2"]),
        ("h2", "R2", SHOWN, True, ["b1", "b2"]),
    ]
    assert run("links-between-rings", "ring other_ring name other_name kind strength reason") == [
        ("R1", "R2", "a3", "b1", "script", 0.4, "a3 and b1")
    ]
    assert run("links-between-rings", "link", strength=0.5) == []

    store.write_ties(ties({"b1": "R2", "b2": "R2"}))
    assert run("ring-summary", "ring calls accounts phones personas")[1] == ("R2", 2, [], [], [])
