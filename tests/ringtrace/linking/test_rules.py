import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casefile import decisions
from records.errors import RingtraceError
from tests.ringtrace.linking.scenes import Scene, account, named, phone

MOBILE = "01055501234"


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def crews(count, size, *shared):
    """Crews that each have an account of their own."""
    return {f"c{crew:02}-{n}": [account(7000 + crew), *shared] for crew in range(count) for n in range(size)}


def test_a_shared_account_makes_a_ring_and_the_reason_quotes_both_sides(scene):
    scene.add(a=[account(71, quote="여기로 71")], b=[account(71, quote="71 입니다")], c=[account(72)])
    assert scene.rings() == {"R1": ["a", "b"]}
    [link] = scene.links().to_dicts()
    assert (link["kind"], link["standing"]) == ("account", "strong")
    assert link["reason"] == "The same account: 71. a: “여기로 71”. b: “71 입니다”."


def test_what_everyone_shares_links_nothing(scene):
    scene.add(**{name: [phone(1301, key=None), named("persona", "김민수", key=None)] for name in "ab"})
    assert scene.links().is_empty()


@pytest.mark.parametrize(
    ("mention", "joins", "note"),
    [
        (phone(MOBILE, "caller"), True, "can be forged"),
        (phone("025550123", "caller"), False, "can be forged"),
        (phone(MOBILE, "callee"), False, "victim's own"),
        (account(71, "own"), False, "victim's own"),
        (account(71, "prop"), False, "prop in the story"),
    ],
)
def test_an_identifiers_role_limits_its_strength(scene, mention, joins, note):
    scene.add(a=[mention], b=[mention])
    assert bool(scene.rings()) == joins
    assert note in scene.links()["reason"].item()


def test_digits_with_no_bank_join_an_account_only_while_one_fits(scene):
    scene.add(a=[account(71)], b=[account(71, bank="004")])
    assert scene.groups() == [["a", "b"]]
    scene.add(c=[account(71, bank="088")])
    assert scene.links().is_empty()


def test_one_name_suggests_and_a_persona_with_a_story_joins(scene):
    persona, suspect = named("persona", "표진묵", weight=0.7), named("suspect", "탁기웅", weight=0.7)
    scene.add(a=[persona, suspect], b=[persona, suspect], c=[persona])
    assert scene.groups() == [["a", "b"]]
    assert scene.links().filter(b="c")["standing"].to_list() == ["suggested"] * 2


def test_a_detail_in_forty_recordings_is_no_story(scene):
    branch = named("place", "가람동 지점", weight=0.45)
    scene.add(a=[branch], b=[branch])
    assert scene.links()["kind"].to_list() == ["story"]
    scene.add(**{f"c{n}": [branch] for n in range(38)})
    assert scene.links().is_empty()


def test_honest_calls_are_not_linked_by_their_call_centre(scene):
    desk = [phone("07055501234", "caller"), named("persona", "표진묵", weight=0.7)]
    scene.add("not flagged", **{f"h{n}": desk for n in range(25)})
    scene.add(a=desk[:1], b=desk[:1])
    assert scene.links().is_empty()
    assert scene.raised() == []


def test_a_call_that_names_a_rings_account_is_raised_and_stays_out(scene):
    scene.add("not flagged", named=[account(71, "unclear")], mother=[phone(MOBILE, "callee")])
    scene.add(a=[account(71), phone(MOBILE, "callee")], b=[account(71)])
    assert (scene.raised(), scene.groups()) == (["named"], [["a", "b"]])
    scene.judge("named", "confirmed")
    assert (scene.raised(), scene.groups()) == ([], [["a", "b", "named"]])


def test_a_dismissed_call_is_not_raised_again(scene):
    scene.add("not flagged", refuted=[account(71)], rejected=[account(71)])
    scene.add(a=[account(71)])
    scene.judge("refuted", "refuted")
    scene.decide("rejected", "a rejected", "refuted rejected")
    scene.add(b=[account(71)])
    assert scene.raised() == []


def test_a_call_is_no_longer_raised_once_its_reason_is_gone(scene):
    scene.add("not flagged", named=[account(71)], other=[account(72)], third=[account(73)])
    scene.add(a=[account(71)], b=[account(72)], c=[account(73)])
    assert scene.raised() == ["named", "other", "third"]
    scene.judge("a", "refuted")
    scene.decide("rejected", "b other")
    scene.remove("c")
    assert scene.raised() == []


@pytest.mark.parametrize(
    ("count", "hub"), [(5, phone(MOBILE, "caller")), (21, account(99)), (21, phone(MOBILE))]
)
def test_one_hub_does_not_fuse_many_rings(scene, count, hub):
    scene.add(**crews(count, 3, hub))
    assert [len(ring) for ring in scene.groups()] == [3] * count
    between = scene.links().filter(note="HUB")
    assert between.height and set(between["standing"]) == {"suggested"}


def test_a_call_that_lists_many_accounts_fuses_none(scene):
    scene.add(**crews(4, 2), summary=[account(7000 + crew) for crew in range(4)])
    assert [len(ring) for ring in scene.groups()] == [2] * 4


@pytest.mark.parametrize("run", [2, 14])
def test_forty_calls_three_phones_and_nine_accounts_are_one_case(scene, run):
    scene.add(
        **{f"c{n}": [account(7000 + n % 9), phone(f"0105550123{n // run % 3}", "caller")] for n in range(40)}
    )
    assert [len(ring) for ring in scene.groups()] == [40]


def test_links_grow_in_step_with_a_large_ring(scene):
    scene.add(**crews(1, 200))
    assert [len(ring) for ring in scene.groups()] == [200]
    assert scene.links().height < 4 * 200


def test_decisions_outrank_scores_and_undoing_a_merge_restores_both_ids(scene):
    weak = named("persona", "표진묵", weight=0.5)
    scene.add(a=[account(71)], b=[account(71), weak])
    scene.add(c=[account(72), weak], d=[account(72)], e=[account(72)])
    apart = {"R1": ["a", "b"], "R2": ["c", "d", "e"]}
    assert scene.rings() == apart
    scene.decide("accepted", "b c")
    scene.score("not flagged", "b")
    assert scene.rings() == {"R1": ["b", "c", "d", "e"]}
    scene.score("flagged", "b")
    assert scene.rings() == {"R1": list("abcde")}
    assert scene.links().filter(kind="persona")["decided_by"].item() == "수사관"
    scene.decide(None, "b c")
    assert scene.rings() == apart


def test_a_new_call_does_not_bring_back_one_whose_links_were_rejected(scene):
    scene.add(a=[account(71)], b=[account(71)], misheard=[account(71)])
    scene.decide("rejected", "a misheard", "b misheard")
    scene.add(d=[account(71)])
    assert scene.rings() == {"R1": ["a", "b", "d"]}
    scene.decide(None, "a misheard")
    assert scene.rings() == {"R1": ["a", "b", "d", "misheard"]}


def test_a_ring_that_dissolves_comes_back_under_its_id(scene):
    scene.add(a=[account(71)], b=[account(71)])
    scene.score("not flagged", "a")
    scene.add(c=[account(72)], d=[account(72)])
    scene.score("flagged", "a")
    assert scene.rings() == {"R1": ["a", "b"], "R2": ["c", "d"]}


def test_a_decision_on_no_link_is_refused(scene):
    with pytest.raises(RingtraceError, match="No link"), scene.casefile.write() as db:
        decisions.record(db, ["absent"], "accepted", "", "")


MENTION = st.one_of(
    st.builds(
        account,
        st.integers(71, 73),
        st.sampled_from(["pay to", "own"]),
        bank=st.sampled_from([None, "004", "088"]),
    ),
    st.builds(phone, st.sampled_from([MOBILE, "025550123"]), st.sampled_from(["caller", "contact"])),
    st.builds(named, st.sampled_from(["persona", "suspect"]), st.just("표진묵"), weight=st.just(0.6)),
)


@settings(max_examples=12)
@given(
    st.lists(st.tuples(st.lists(MENTION, max_size=3), st.booleans()), min_size=3, max_size=7), st.randoms()
)
def test_rings_do_not_depend_on_the_order_of_arrival_or_on_what_came_and_went(calls, random):
    with tempfile.TemporaryDirectory() as folder:
        whole, piecemeal = Scene(Path(folder, "whole")), Scene(Path(folder, "piecemeal"))
        calls = {f"c{n}": call for n, call in enumerate(calls)}
        whole.add(**{name: said for name, (said, _) in calls.items()})
        piecemeal.add(gone=[account(71, bank="020"), phone(MOBILE)])
        for name in random.sample(sorted(calls), len(calls)):
            piecemeal.add("flagged" if calls[name][1] else "not flagged", **{name: calls[name][0]})
        piecemeal.remove("gone")
        piecemeal.score("flagged", *calls)
        assert piecemeal.groups() == whole.groups()
        shown = ["a", "b", "kind", "strength", "standing"]
        assert piecemeal.links()[shown].equals(whole.links()[shown])
