"""The entity view (MVGC, section 4.3): attention over the subgraph around each anchor."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from models.calls.graphs import GraphBatch
from models.calls.views.groups import softmax_by, sum_by
from models.calls.views.reading import DROPOUT, WIDTH, EvidencePool, Reading, embedding
from models.calls.vocabulary import Vocabulary


class AnchorConv(nn.Module):
    """g_a = Σ_f β_af x_f over the facts in anchor a's subgraph, with β = softmax(k_{type(a), near} · x_f).

    `near` tells the facts that touch the anchor from those further out.
    """

    def __init__(self, types: int) -> None:
        super().__init__()
        self.keys = nn.Linear(WIDTH, 2 * types)

    def forward(self, facts: Tensor, edge_index: Tensor, key: Tensor, anchors: int) -> tuple[Tensor, Tensor]:
        """facts [F, WIDTH], edge_index [2, P] from fact to anchor, key [P], to g [anchors, WIDTH], β [P]."""
        fact, anchor = edge_index
        logits = self.keys(facts).flatten().index_select(0, fact * self.keys.out_features + key)
        attention = softmax_by(logits, anchor, anchors)
        return sum_by(facts.index_select(0, fact).mul_(attention[:, None]), anchor, anchors), attention


class EntityView(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        types = len(vocabulary.entities) + 1
        self.anchors = embedding(vocabulary.entities)
        self.subjects = embedding(vocabulary.entities)
        self.objects = embedding(vocabulary.entities)
        self.relations = embedding(vocabulary.relations)
        self.acts = embedding(vocabulary.acts)
        self.qualifiers = embedding(vocabulary.qualifiers)
        self.conv = AnchorConv(types)
        self.read = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(WIDTH, WIDTH), nn.Tanh())
        self.pool = EvidencePool(types)

    def forward(self, graphs: GraphBatch) -> Reading:
        count = len(graphs.relation)
        facts = torch.tanh(
            self.relations(graphs.relation)
            + self.acts(graphs.act)
            + self.subjects(graphs.entity_type[graphs.subject])
            + self.objects(graphs.entity_type[graphs.object])
            + sum_by(self.qualifiers(graphs.qualifier), graphs.qualified, count)
        )
        entities, anchor = torch.unique_consecutive(graphs.anchor, return_inverse=True)
        types = graphs.entity_type[entities]
        key = 2 * types[anchor] + (graphs.hop == 1)
        around, within = self.conv(facts, torch.stack([graphs.member, anchor]), key, len(entities))
        anchors = self.read(self.anchors(types) + around)
        reading = self.pool(anchors, types, graphs.entity_call[entities], graphs.size)
        on_facts = sum_by(reading.attention[anchor] * within, graphs.member, count)
        return replace(reading, attention=on_facts)
