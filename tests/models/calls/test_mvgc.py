import math
from itertools import permutations

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from models.calls import mvgc
from models.calls.design import VIEWS, Design
from models.calls.examples import Reader
from models.calls.fusion import FUSIONS, AdaptiveFusion, StaticFusion
from models.calls.views.reading import WIDTH, Reading
from tests.models.calls.invented import HONEST, SCAM, SCAM_LINES, VOCABULARY


@pytest.mark.parametrize("temperature", [0.1, 1.0])
def test_misalignment_is_info_nce(temperature):
    network = mvgc.new_network(Design(), VOCABULARY)
    readings = {name: Reading(torch.randn(4, WIDTH), torch.zeros(4, 1)) for name in VIEWS}
    points = {name: network.heads[name](reading.vector) for name, reading in readings.items()}
    losses = []
    for one, other in permutations(VIEWS, 2):
        for call, point in enumerate(points[one]):
            likeness = [
                math.exp(torch.cosine_similarity(point, p, 0).item() / temperature) for p in points[other]
            ]
            losses.append(-math.log(likeness[call] / sum(likeness)))
    assert network.misalignment(readings, temperature).item() == pytest.approx(np.mean(losses), rel=1e-5)


@pytest.mark.parametrize("name", FUSIONS)
def test_the_views_weights_sum_to_one(name):
    fusion = FUSIONS[name](VIEWS)
    for parameter in fusion.parameters():
        parameter.data.normal_()
    logit, weights = fusion(torch.randn(5, 3, WIDTH), 9 * torch.randn(5, 3), torch.rand(5))
    assert logit.shape == (5,) and (weights >= 0).all()
    assert_close(weights.sum(dim=1), torch.ones(5))


def test_static_fusion_classifies_the_attended_vector():
    fusion, vectors = StaticFusion(VIEWS), torch.randn(3, WIDTH)
    alpha = torch.cat([fusion.weigh(vector) for vector in vectors]).softmax(0)
    assert_close(
        fusion(vectors[None], torch.zeros(1, 3), torch.zeros(1)),
        (fusion.classify(alpha @ vectors), alpha[None]),
    )


def test_adaptive_fusion_computes_its_equation():
    fusion, opinions = AdaptiveFusion(VIEWS[:2]), torch.tensor([2.0, -4.0])
    for parameter in fusion.parameters():
        parameter.data.normal_()
    alpha = (fusion.prior + math.tanh(0.5) * fusion.gate[0] + math.tanh(1) * fusion.gate[3]).softmax(0)
    logit, weights = fusion(None, opinions[None], torch.zeros(1))
    assert_close((logit[0], weights[0]), (fusion.slope * alpha @ opinions + fusion.offset, alpha))


def test_a_service_desk_discounts_suspicious_wording_and_nothing_else():
    def change(views, opinions):
        opinions, desk = torch.tensor([opinions] * 2), torch.tensor([0.0, 1.0])
        return AdaptiveFusion(views)(None, opinions, desk)[0].diff().item()

    assert change(["structure", "lexical"], [0.0, 3.0]) < -1
    assert change(["structure", "lexical"], [5.0, -3.0]) == 0
    assert change(["lexical"], [3.0]) == 0


def test_adaptive_fusion_learns_to_doubt_a_view_that_accuses_everyone():
    label = torch.tensor([0.0, 1.0]).repeat(200)
    opinions = torch.stack([4 * label - 2 + torch.randn(400), 3 + 3 * torch.randn(400)], dim=1)
    fusion = AdaptiveFusion(["structure", "lexical"])
    logit_before, weights_before = fusion(None, opinions, desk := torch.zeros(400))
    fusion.fit(opinions, desk, label, torch.full((400,), 1 / 400))
    logit, weights = fusion(None, opinions, desk)
    assert weights[:, 1].mean() < weights_before[:, 1].mean()
    assert (logit[label == 0] > 0).sum() < 0.6 * (logit_before[label == 0] > 0).sum()
    assert logit.sigmoid().mean().item() == pytest.approx(0.5, abs=0.02)


def test_outputs_in_parts_are_those_of_one_batch(extract, monkeypatch):
    network = mvgc.new_network(Design(fusion="static"), VOCABULARY).double()
    inputs = Reader(extract, VOCABULARY, network.encoder)([SCAM, "", *SCAM_LINES, HONEST])
    monkeypatch.setattr(mvgc, "CALLS_AT_ONCE", 2)
    parts = [output.logit for output in network.outputs(inputs)]
    assert len(parts) > 2
    assert_close(torch.cat(parts), network(inputs).logit)
