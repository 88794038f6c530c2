import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.testing import assert_close

from models.calls.examples import numbered
from models.calls.training import descend
from models.evaluation.baselines import BASELINES, BaselineView, Wiring
from tests.models.calls.invented import HONEST, SCAM, SCAM_LINES, VOCABULARY, extraction, graphs


@pytest.fixture(params=BASELINES)
def view(request):
    return BaselineView(BASELINES[request.param], VOCABULARY)


@pytest.fixture(scope="module")
def found(extract):
    return extract(numbered([SCAM, HONEST, SCAM_LINES[3]]))


def test_there_are_ten_in_four_families():
    assert len(BASELINES) == 10
    assert {b.family for b in BASELINES.values()} == {
        "pairwise",
        "heterogeneous",
        "lightweight",
        "hyper-relational",
    }


def test_the_wiring_of_one_qualified_fact():
    # The nodes are the victim, the caller, the fact and its qualifier.
    wiring = Wiring.of(
        graphs(extraction([("threaten", 1, 0)], [(0, "coercion", "arrest")], ["victim", "caller"]))
    )
    assert wiring.node_type.tolist() == [0, 0, 1, 2]
    assert wiring.edges.T.tolist() == [[1, 2], [0, 2], [3, 2], [2, 1], [2, 0], [2, 3]]
    assert wiring.edge_type.tolist() == list(range(6))
    assert sorted(wiring.incidence.T.tolist()) == [[node, 2] for node in range(4)]
    assert wiring.statements.T.tolist() == [[1, 0], [0, 1]]


def test_a_training_step_lowers_the_loss_and_reaches_every_layer(view, found):
    batch, label = graphs(found, ["0", "1", "2"]), torch.tensor([[1.0], [0.0], [1.0]])

    def loss(_=None):
        return binary_cross_entropy_with_logits(view(batch).logits, label)

    before = loss()
    descend(view, loss, np.zeros((1, 1)), rate=0.01, advance=lambda: None)
    assert loss() < before
    for part in (view.types, view.relations, view.qualifiers, *view.layers):
        gradients = [p.grad for p in part.parameters()]
        assert not gradients or any(g is not None and g.any() for g in gradients)  # LightGCN has no weights


def test_a_call_reads_the_same_alone_even_with_no_facts(view, found):
    alone = torch.cat([view(graphs(found, [call])).logits for call in "012"])
    assert_close(view(graphs(found, ["0", "1", "2"])).logits, alone)


def test_the_edges_are_read(view):
    types = ["caller", "victim", "account"]
    one, other = (
        graphs(extraction([("accuse", 0, a), ("coach", 0, b)], [], types)) for a, b in ((1, 2), (2, 1))
    )
    assert not torch.allclose(view(one).vector, view(other).vector, atol=1e-5)
