"""Invented calls, and graphs small enough to work by hand."""

import numpy as np
import polars as pl
import torch

from models.calls.examples import invented_calls
from models.calls.graphs import CallGraphs
from models.calls.vocabulary import Vocabulary
from records.frames import ENTITIES, FACTS, QUALIFIERS, Extraction
from records.subgraphs import subgraphs_of

VOCABULARY = Vocabulary.current()

SCAM_LINES = [
    "여보세요 서울중앙지검 첨단범죄수사부 김민수 수사관입니다",
    "본인 명의 대포통장이 범죄에 사용되어 피해자 입증을 하셔야 합니다",
    "협조하지 않으시면 구속영장이 발부되고 계좌가 동결됩니다",
    "아무에게도 말하지 마시고 지금 바로 안전계좌로 이체하세요",
]
HONEST_LINES = [
    "어제 산책하다가 길고양이를 봤는데 털이 참 하얗더라",
    "주말에 비가 온다니까 빨래는 미리 걷어 두자",
    "저녁에는 된장찌개 끓이고 고등어도 구워 먹을까",
    "화분에 물을 너무 많이 줬는지 잎이 노랗게 됐어",
]
SCAM, HONEST = "\n".join(SCAM_LINES), "\n".join(HONEST_LINES)

# A chain: victim - caller - prosecutor - account - victim's app.
TYPES = ["victim", "caller", "prosecutor", "account", "app"]
CHAIN = [("threaten", 1, 0), ("impersonate", 1, 2), ("accuse", 2, 3), ("ask_to_install", 3, 4)]
QUALIFIED = [(0, "coercion", "arrest"), (0, "urgency", "immediate"), (2, "coercion", "summons")]


def extraction(facts=CHAIN, qualifiers=QUALIFIED, types=TYPES, calls=("0",)):
    """The same graph for each call. A fact is (relation, subject, object)."""

    def frame(rows, schema):
        return pl.DataFrame([(call, *row) for call in calls for row in rows], schema, orient="row")

    return Extraction(
        frame([(i, kind, kind) for i, kind in enumerate(types)], ENTITIES),
        frame([(i, relation, "statement", *ends, 0, 1) for i, (relation, *ends) in enumerate(facts)], FACTS),
        frame(qualifiers, QUALIFIERS),
    )


def graphs(found, calls=("0",), radius=2):
    batch = CallGraphs.of(pl.Series(calls), subgraphs_of(found, radius), VOCABULARY)
    return batch.batch(torch.device("cpu"))


def table(each):
    """This many invented calls of each label, a group each, from two sources a label."""
    invented = invented_calls()
    calls = pl.concat(invented.filter(label=label).sample(each, seed=0) for label in (0, 1))
    place = pl.int_range(pl.len())
    sources = pl.Series(["bank", "clinic", "tapes", "tips"]).gather(
        2 * calls["label"].to_numpy() + np.arange(len(calls)) % 2
    )
    return calls.with_columns(
        name=pl.format("call {}", place), group=pl.format("group {}", place), source=sources
    )
