import math

import pytest
import torch
from torch.testing import assert_close

from models.calls.views.entity import AnchorConv, EntityView
from models.calls.views.reading import WIDTH, EvidencePool
from models.calls.views.structure import QualifierAttention, QualifierConv, StructureView
from tests.models.calls.invented import CHAIN, QUALIFIED, TYPES, VOCABULARY, extraction, graphs


@pytest.fixture(params=[StructureView, EntityView])
def view(request):
    return request.param(VOCABULARY).double().eval()


def differ(view, one, other):
    return (view(one).logits - view(other).logits).abs().item() > 1e-9


def test_qualifier_conv_computes_its_equation():
    conv, x, q = QualifierConv(relations=2), torch.randn(3, WIDTH), torch.randn(3, WIDTH)
    conv.diagonals.data.normal_()
    sources, targets, types = [0, 1, 2], [2, 2, 0], [3, 0, 1]
    heard = [conv.diagonals[types[f]] * conv.neighbour(x[sources[f]]) + q[f] for f in range(3)]
    expected = conv.own(x) + torch.stack([heard[2], torch.zeros(WIDTH), (heard[0] + heard[1]) / 2])
    assert_close(conv(x, torch.tensor([sources, targets]), torch.tensor(types), q), expected.relu())


def test_qualifier_attention_computes_its_equation():
    layer, facts, batch = QualifierAttention(VOCABULARY), torch.randn(4, WIDTH), graphs(extraction())
    u = layer.qualifiers(batch.qualifier)
    a = layer.weigh(torch.tanh(u[:2] + facts[0])).squeeze(1).softmax(0)
    vectors, attention = layer(facts, batch)
    assert_close(attention, torch.cat([a, torch.ones(1)]))
    assert_close(vectors, torch.stack([a @ u[:2], torch.zeros(WIDTH), u[2], torch.zeros(WIDTH)]))


def test_anchor_conv_computes_its_equation():
    conv, x = AnchorConv(types=2), torch.randn(3, WIDTH)
    keys = conv.keys(x)
    beta = torch.stack([keys[0, 1], keys[2, 0]]).softmax(0)
    around, attention = conv(x, torch.tensor([[0, 2, 2], [0, 0, 1]]), torch.tensor([1, 0, 3]), anchors=2)
    assert_close(attention, torch.cat([beta, torch.ones(1)]))
    assert_close(around, torch.stack([beta[0] * x[0] + beta[1] * x[2], x[2]]))


def pooled(evidence, kinds):
    """One call whose nodes have this evidence, then a call with no nodes."""
    pool, x = EvidencePool(kinds=2), torch.zeros(len(evidence), WIDTH)
    pool.weigh.weight.data, pool.weigh.bias.data = torch.eye(1, WIDTH), torch.zeros(1)
    pool.prior.data, pool.gain.data = torch.tensor(-2.0), torch.tensor(3.0).log()
    x[:, 0] = torch.tensor(evidence).expm1().log()
    return pool(x, torch.tensor(kinds), torch.zeros(len(kinds), dtype=torch.int64), size=2)


def test_evidence_pool_computes_its_equation():
    reading = pooled([3.0, 4.0, 2.0], kinds=[0, 0, 1])
    assert_close(reading.logits, torch.tensor([[-2 + 3 * math.log(1 + 5 + 2)], [-2.0]]))
    assert_close(reading.attention, torch.tensor([9 / 5, 16 / 5, 2]) / 7)


def test_a_node_only_adds_suspicion_and_a_new_kind_adds_more():
    alone, repeated, varied = (pooled([2.0, 0.1][: len(k)], k).logits[0] for k in ([0], [0, 0], [0, 1]))
    assert alone < repeated < varied


def test_attention_sums_to_one_in_each_call(view):
    calls = ["a", "silent", "b"]
    attention = view(graphs(extraction(calls=["a", "b"]), calls)).attention.view(2, len(CHAIN))
    assert (attention > 0).all()
    assert_close(attention.sum(dim=1), torch.ones(2, dtype=torch.float64))


def test_rewiring_the_same_facts_changes_the_opinion(view):
    # Every fact keeps its relation and the types at its ends. Only who shares an entity differs.
    types = ["caller", "victim", "account", "account"]
    first = [("accuse", 0, 2), ("probe_assets", 1, 3)]
    one, other = (extraction([*first, ("demand_transfer", 0, end)], [], types) for end in (2, 3))
    assert differ(view, graphs(one), graphs(other))


@pytest.mark.parametrize(
    "qualifiers",
    [QUALIFIED[1:], [*QUALIFIED[:2], (2, "coercion", "violence")], [*QUALIFIED[:2], (3, *QUALIFIED[2][1:])]],
    ids=["dropped", "another value", "on another fact"],
)
def test_qualifiers_change_the_opinion(view, qualifiers):
    assert differ(view, graphs(extraction()), graphs(extraction(qualifiers=qualifiers)))


def test_the_numbering_of_entities_and_facts_means_nothing(view):
    facts = [(relation, 4 - subject, 4 - end) for relation, subject, end in CHAIN[::-1]]
    backwards = extraction(facts, [(3 - fact, *rest) for fact, *rest in QUALIFIED], TYPES[::-1])
    assert not differ(view, graphs(extraction()), graphs(backwards))


def test_the_entity_view_reads_as_far_as_its_radius():
    view, types = EntityView(VOCABULARY).double().eval(), ["prosecutor", "caller", "victim"]
    one, other = (extraction([("impersonate", 1, 0), (far, 1, 2)], [], types) for far in ("coach", "isolate"))
    assert not differ(view, graphs(one, radius=1), graphs(other, radius=1))
    assert differ(view, graphs(one, radius=2), graphs(other, radius=2))


def test_a_call_with_no_facts_stays_at_the_prior(view):
    assert_close(view(graphs(extraction([], [], []))).logits.squeeze(), view.pool.prior)
