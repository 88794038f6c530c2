from importlib.resources import files

import polars as pl
import pytest

from models.evaluation import audits
from models.evaluation.peer import NgramCounts
from tests.models.calls.invented import HONEST, HONEST_LINES, SCAM, SCAM_LINES, VOCABULARY, extraction


def test_only_a_near_copy_of_a_training_call_counts_as_leaked():
    ngrams = NgramCounts([SCAM, SCAM + " 네", HONEST, HONEST + " 응", SCAM_LINES[0] + HONEST_LINES[0]])
    seeds = [["train", "test", "validation", "test", "test"], ["test", "test", "train", "train", "test"]]
    parts = pl.concat(
        pl.DataFrame({"part": part, "seed": seed, "split": "random"}).with_row_index()
        for seed, part in enumerate(seeds)
    )
    assert audits.near_duplicates(ngrams, parts).rows() == [("random", 3, pytest.approx(1 / 6))]


def test_the_extractor_audit_against_worked_values(tmp_path, monkeypatch):
    labels = {
        "id": ["a", "a", "absent"],
        "start": [0, 3, 0],
        "end": [2, 6, 1],
        "entities": [["account"], [], ["bank"]],
        "relations": [["accuse", "threaten"], ["accuse"], []],
        "qualifiers": [["coercion=arrest"], [], []],
    }
    pl.DataFrame(labels).write_ndjson(tmp_path / "audit_labels.jsonl")
    monkeypatch.setattr(audits, "files", lambda package: tmp_path)

    def read(passages):
        assert sorted(passages["text"]) == ["가나", "라마바"]
        facts = [("accuse", 0, 1), ("accuse", 0, 1), ("coach", 0, 1), ("mention", 0, 1)]
        return extraction(facts, [(0, "coercion", "arrest")], ["caller", "account"], passages["call"])

    audit = audits.extractor_audit(pl.DataFrame({"name": ["a", "b"], "text": "가나다라마바사"}), read)
    assert {(field, kind): tuple(rest) for field, kind, *rest in audit.rows()} == {
        # labelled, found, precision, recall, F1
        ("entities", "(all)"): (1, 2, 1 / 2, 1, 2 / 3),
        ("entities", "account"): (1, 2, 1 / 2, 1, 2 / 3),
        ("qualifiers", "(all)"): (1, 2, 1 / 2, 1, 2 / 3),
        ("qualifiers", "coercion=arrest"): (1, 2, 1 / 2, 1, 2 / 3),
        ("relations", "(all)"): (3, 4, 2 / 4, 2 / 3, 4 / 7),
        ("relations", "accuse"): (2, 2, 1, 1, 1),
        ("relations", "coach"): (0, 2, 0, None, 0),
        ("relations", "threaten"): (1, 0, None, 0, 0),
    }


def test_the_audits_labels_hold_no_text_and_only_the_ontologys_names():
    labels = pl.read_ndjson(files("models.evaluation").joinpath("audit_labels.jsonl").read_bytes())
    assert labels.columns == ["id", "start", "end", *audits.FIELDS]
    assert labels.n_unique(["id", "start"]) == len(labels) == 240
    for field in audits.FIELDS:
        assert set(labels[field].explode().drop_nulls()) <= set(getattr(VOCABULARY, field)) - set(
            audits.IMPLIED
        )
        assert labels[field].list.n_unique().equals(labels[field].list.len())
