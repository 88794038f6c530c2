"""A large import is linked in many short transactions, to the same end as in one."""

import shutil
from collections import Counter
from itertools import count
from unittest.mock import Mock

import pytest

from casefile import calls, links, members, rings
from casefile.folder import Casefile
from ringtrace import batches, crew, linking, ties, wording
from ringtrace.progress import silent
from tests.ringtrace.linking import scenes
from tests.ringtrace.linking.scenes import Scene, account, gibberish

# Four crews, each with an account and a script. The last two calls are one recording.
NAMES = [f"c{n:02}" for n in range(13)]
WORDS = [f"{gibberish(n % 4)} {gibberish(f'{n} a')} {gibberish(f'{n} b')}" for n in (*range(12), 11)]


class Crash(Exception):
    pass


@pytest.fixture
def scene(tmp_path, monkeypatch):
    """Scored, and not yet linked."""
    monkeypatch.setattr(batches, "MOST_CALLS", 3)
    monkeypatch.setattr(linking, "AT_ONCE", 3)
    monkeypatch.setattr(crew.pl, "thread_pool_size", lambda: 1)
    with monkeypatch.context() as patch:
        patch.setattr(scenes, "link", lambda *_: None)
        scene = Scene(tmp_path / "scene")
        scene.add(words=WORDS, **{name: [account(70 + min(n, 11) % 4)] for n, name in enumerate(NAMES)})
    return scene


def copy(scene, folder):
    return Scene(shutil.copytree(scene.casefile.folder, folder))


def outcome(scene):
    with scene.casefile.read() as db:
        assert not members.unlinked(db)
        return links.listing(db).rows(), rings.listing(db).rows()


@pytest.fixture
def whole(scene, tmp_path, monkeypatch):
    whole = copy(scene, tmp_path / "whole")
    with monkeypatch.context() as patch, whole.casefile.write() as db:
        patch.setattr(batches, "MOST_CALLS", 100)
        patch.setattr(linking, "AT_ONCE", 100)
        linking.link(db, NAMES)
    assert Counter(whole.links()["kind"]) == {"account": 15, "script": 14, "duplicate": 1}
    assert len(whole.groups()) == 4
    return outcome(whole)


@pytest.mark.parametrize(("cores", "round_"), [(2, 30), (1, 2)])
def test_batches_rounds_and_processes_change_nothing(scene, whole, monkeypatch, cores, round_):
    monkeypatch.setattr(crew.pl, "thread_pool_size", lambda: cores)
    monkeypatch.setattr(linking, "ROUND", round_)
    linking.catch_up(scene.casefile, silent)
    assert outcome(scene) == whole


def test_a_crash_before_any_transaction_heals(scene, whole, tmp_path, monkeypatch):
    monkeypatch.setattr(linking, "AT_ONCE", 8)
    for allowed in count():
        cut = copy(scene, tmp_path / str(allowed))
        cut.casefile.write = Mock(side_effect=[*(cut.casefile.write() for _ in range(allowed)), Crash])
        try:
            linking.catch_up(cut.casefile, silent)
            break
        except Crash:
            linking.catch_up(Casefile(cut.casefile.folder), silent)
        assert outcome(cut) == whole
    assert allowed > 6


def test_a_call_that_is_refuted_while_wording_is_matched_keeps_no_script(scene, monkeypatch):
    matches = wording.matches

    def interrupted(*given):
        found = matches(*given)
        assert "c00" in found["a"]
        monkeypatch.setattr(wording, "matches", matches)
        scene.judge("c00", "refuted")
        return found

    monkeypatch.setattr(wording, "matches", interrupted)
    linking.catch_up(scene.casefile, silent)
    assert set(scene.links().filter(a="c00")["kind"]) == {"account"}
    assert ["c04", "c08"] in scene.groups()


def test_each_link_goes_to_the_graph_once_and_with_its_later_end(scene, monkeypatch):
    monkeypatch.setattr(ties, "AT_ONCE", 4)
    linking.catch_up(scene.casefile, silent)
    with scene.casefile.write() as db:
        calls.mark(db, NAMES, "graph")
    ties.write(scene.casefile, store := Mock(id="graph"))
    given, written = [call.args[0] for call in store.write_ties.call_args_list], set()
    assert sorted(link for part in given for link in part.links["link"]) == sorted(scene.links()["link"])
    for part in given:
        written.update(part.members["member"])
        assert {*part.links["a"], *part.links["b"]} <= written
