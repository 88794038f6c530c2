"""Every sentence here is invented."""

import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from ingest.extractor import CALLS_AT_ONCE, Extractor
from records.frames import ENTITIES, FACTS, QUALIFIERS, TEXTS

SENTENCES = [
    "여기는 대검찰청이고 저는 한가람 수사관입니다.",
    "선생님 명의로 된 수협 통장이 창고에서 발견됐습니다.",
    "가족에게도 말씀하시면 안 됩니다.",
    "지금 당장 안전계좌로 300만 원을 이체하세요.",
    "어제 동생이랑 우체국 앞에서 국수를 먹었어요.",
    "카드론을 상환하려고 하는데요.",
    "돈을 먼저",
    "송금해",
    "주세요",
]
# Longer than a qualifier's reach.
ASIDE = "날이 참 춥네요. " * 12
calls = st.lists(st.sampled_from(SENTENCES), max_size=8).map(" ".join)


@pytest.fixture(scope="module")
def extract():
    extractor = Extractor()
    return lambda *texts: extractor.extract(
        pl.DataFrame({"call": [f"c{n}" for n in range(len(texts))], "text": texts}, TEXTS)
    )


def assert_same(left, right, ignoring):
    for part in ("entities", "facts", "qualifiers"):
        assert_frame_equal(*(getattr(each, part).drop(ignoring, strict=False) for each in (left, right)))


def quotes(text, extraction, relation):
    spans = extraction.facts.filter(relation=relation).select("start", "end")
    return [text[start:end] for start, end in spans.iter_rows()]


def qualifiers(extraction, relation):
    found = extraction.qualifiers.join(extraction.facts.filter(relation=relation), on=["call", "fact"])
    return set(found["value"])


def test_a_demand_has_its_parties_its_words_and_its_qualifiers(extract):
    text = " ".join(SENTENCES[:4])
    found = extract(text)
    demand = found.facts.filter(relation="demand_transfer").row(0, named=True)
    entities = found.entities.select("type", "name").rows()
    assert demand["act"] == "demand"
    assert entities[demand["subject"]] == ("caller", "발신자")
    assert entities[demand["object"]] == ("account", "안전계좌")
    assert text[demand["start"] : demand["end"]] == SENTENCES[3]
    assert set(found.qualifiers.filter(fact=demand["fact"]).select("family", "value").rows()) == {
        ("urgency", "immediate"),
        ("institutional_pretext", "prosecution"),
        ("transfer_channel", "bank_transfer"),
        ("transfer_channel", "safe_account"),
        ("requested_action", "pay"),
    }


def test_a_misheard_name_is_the_same_entity(extract):
    found = extract("서울 중앙 지검입니다. 네 중앙지금이요. 서울중앙지방검찰청 맞아요.")
    assert found.entities.filter(type="prosecutor")["name"].to_list() == ["서울중앙지검"]


def test_an_entity_in_no_other_fact_is_mentioned_once(extract):
    found = extract("우체국에 갔어요. 우체국이 닫혀 있었어요.")
    assert found.facts.select("relation", "start", "end").rows() == [("mention", 0, 9)]


def test_a_request_with_no_named_object_asks_for_an_action(extract):
    found = extract("누구에게도 발설하시면 안 됩니다.")
    assert found.entities.select("type", "name").rows()[1] == ("requested_action", "비밀 유지")


def test_the_customer_is_the_subject_of_their_own_wish(extract):
    found = extract("제가 상환 처리를 하려고 하는데요.")
    assert found.entities["type"][found.facts["subject"][0]] == "victim"


def test_a_claimed_institution_stays_in_its_own_call(extract):
    found = extract(SENTENCES[0], SENTENCES[3])
    assert found.qualifiers.filter(family="institutional_pretext")["call"].unique().to_list() == ["c0"]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["가상계좌가 나왔어요. 거기로 입금하세요."], {"pay", "virtual_account"}),
        (["거기로 입금하세요. 가상계좌예요."], {"pay", "virtual_account"}),
        (["거기로 입금하세요. 아니면 유치장이에요."], {"pay", "arrest"}),
        ([f"거기로 입금하세요. {ASIDE} 가상계좌예요."], {"pay"}),
        (["거기로 입금하세요.", "가상계좌예요."], {"pay"}),
        (["거기로 입금하세요. 저는 내일까지 휴가예요."], {"pay"}),
        (["거기로 입금하세요. 남은 건 창구에서 현금으로 찾으세요."], {"pay"}),
        (["가상계좌가 나왔어요. 거기로 입금하실 필요 없습니다."], set()),
    ],
)
def test_a_demand_takes_spare_qualifiers_from_the_clauses_beside_it(extract, texts, values):
    found = extract(*texts)
    assert "demand_transfer" in found.facts["relation"]
    assert qualifiers(found, "demand_transfer") == values


def test_a_spare_qualifier_goes_to_the_nearest_fact_alone(extract):
    found = extract("거기로 입금하세요. 남은 건 현금으로 찾으세요. 창구가 한가해요.")
    assert qualifiers(found, "demand_transfer") == {"pay"}
    assert "counter" in qualifiers(found, "demand_cash")


@pytest.mark.parametrize(
    ("text", "pretexts"),
    [
        (f"{SENTENCES[0]} {ASIDE} 거기로 입금하세요.", {"prosecution"}),
        (f"거기로 입금하세요. {SENTENCES[0]}", {"prosecution"}),
        (f"거기로 입금하세요. {ASIDE} {SENTENCES[0]}", set()),
        (f"저는 한가람 경위입니다. 거기로 입금하세요. {SENTENCES[0]}", {"police"}),
    ],
)
def test_a_fact_has_the_pretext_last_claimed_or_about_to_be(extract, text, pretexts):
    assert qualifiers(extract(text), "demand_transfer") == {"pay", *pretexts}


def test_a_mention_has_a_pretext_only_as_part_of_the_claim(extract):
    found = extract("그건 저희 카드사 몫이죠. 우체국은 닫혀 있었어요.")
    assert found.facts["relation"].to_list() == ["mention", "mention"]
    assert found.qualifiers.select("fact", "value").rows() == [(0, "lender")]


def test_a_quotation_keeps_to_its_own_turn(extract):
    text = "아 네 네\n그 돈을 송금하세요\n네"
    assert quotes(text, extract(text), "demand_transfer") == ["그 돈을 송금하세요"]


@pytest.mark.parametrize("filler", ["음 그 저 ", "음그저"])
def test_a_clause_with_no_ending_is_capped(extract, filler):
    text = filler * 200 + "송금해 주시고 " + filler * 200
    (quote,) = quotes(text, extract(text), "demand_transfer")
    assert "송금해 주시고" in quote
    assert len(quote) < 150


@pytest.mark.parametrize("texts", [(), ("",), ("hello 123 😀", ""), ("그렇구나",)])
def test_nothing_to_find_gives_empty_frames(extract, texts):
    found = extract(*texts)
    for frame, schema in ((found.entities, ENTITIES), (found.facts, FACTS), (found.qualifiers, QUALIFIERS)):
        assert frame.schema == schema
        assert frame.is_empty()


@given(calls, st.randoms())
def test_only_syllables_decide_the_facts(extract, text, random):
    syllables = re.sub("[^가-힣]", "", text)
    retyped = "".join(each + random.choice(["", "", " ", "\n", ". ", "7", "?", "😀"]) for each in syllables)
    assert_same(extract(text), extract(retyped), ignoring=["start", "end"])


@given(st.lists(calls, min_size=1, max_size=4))
def test_a_call_has_the_same_facts_in_any_batch(extract, texts):
    together = extract(*texts)
    for n, text in enumerate(texts):
        assert_same(together.only([f"c{n}"]), extract(text), ignoring="call")


def test_a_batch_longer_than_one_slice_loses_no_call(extract):
    assert extract(*[SENTENCES[3]] * (CALLS_AT_ONCE + 1)).facts["call"].n_unique() == CALLS_AT_ONCE + 1


@given(calls)
def test_the_frames_keep_their_contract(extract, text):
    found = extract(text)
    facts, entities = found.facts, found.entities
    assert facts["fact"].to_list() == list(range(len(facts)))
    assert entities["entity"].to_list() == list(range(len(entities)))
    assert {*facts["subject"], *facts["object"]} == {*entities["entity"]}
    assert (facts["subject"] != facts["object"]).all()
    assert facts["start"].is_sorted()
    assert entities.select("type", "name").is_unique().all()
    assert found.qualifiers.is_unique().all()
    padded = f" {text} "
    for start, end in facts.select("start", "end").iter_rows():
        assert start < end
        assert padded[start] == padded[end + 1] == " "
