"""The structural view (MVGC, section 4.3, equations 4 to 6): message passing over qualified facts."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from models.calls.graphs import GraphBatch
from models.calls.views.groups import mean_by, softmax_by, sum_by
from models.calls.views.reading import DROPOUT, WIDTH, EvidencePool, Reading, embedding
from models.calls.vocabulary import Vocabulary


class QualifierAttention(nn.Module):
    """q_f = Σ_k a_k u_k, with a = softmax over the fact's qualifiers of w · tanh(u_k + r_f)."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.qualifiers = embedding(vocabulary.qualifiers)
        self.weigh = nn.Linear(WIDTH, 1, bias=False)

    def forward(self, facts: Tensor, graphs: GraphBatch) -> tuple[Tensor, Tensor]:
        """[F, WIDTH] to each fact's qualifier vector [F, WIDTH] and the attention [Q]."""
        u = self.qualifiers(graphs.qualifier)
        logits = self.weigh(torch.tanh(u + facts.index_select(0, graphs.qualified)))
        attention = softmax_by(logits, graphs.qualified, len(facts))
        return sum_by(attention * u, graphs.qualified, len(facts)), attention.squeeze(-1)


class QualifierConv(nn.Module):
    """h_v ← relu(W_0 h_v + mean over facts f between u and v of (D_r W h_u + q_f)).

    D_r is a learned diagonal for each relation and direction: full matrices would be mostly noise for
    the relations that a corpus shows only a few times.
    """

    def __init__(self, relations: int) -> None:
        super().__init__()
        self.own = nn.Linear(WIDTH, WIDTH)
        self.neighbour = nn.Linear(WIDTH, WIDTH, bias=False)
        self.diagonals = nn.Parameter(torch.ones(2 * relations, WIDTH))

    def forward(self, x: Tensor, edge_index: Tensor, edge_type: Tensor, qualifiers: Tensor) -> Tensor:
        """x [E, WIDTH], edge_index [2, 2F], edge_type [2F], qualifiers [2F, WIDTH]."""
        source, target = edge_index
        diagonal = self.diagonals.index_select(0, edge_type)
        messages = diagonal * self.neighbour(x).index_select(0, source) + qualifiers
        return torch.relu(self.own(x) + mean_by(messages, target, len(x)))


class StructureView(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        relations = len(vocabulary.relations) + 1
        self.types = embedding(vocabulary.entities)
        self.relations = embedding(vocabulary.relations)
        self.acts = embedding(vocabulary.acts)
        self.qualify = QualifierAttention(vocabulary)
        self.layers = nn.ModuleList(QualifierConv(relations) for _ in range(2))
        self.ends = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(2 * WIDTH, WIDTH))
        self.read = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Tanh())
        self.pool = EvidencePool(relations)

    def forward(self, graphs: GraphBatch) -> Reading:
        said = self.relations(graphs.relation) + self.acts(graphs.act)
        qualifiers, qualifier_attention = self.qualify(said, graphs)
        said = said + qualifiers
        forth = torch.stack([graphs.subject, graphs.object])
        edge_index = torch.cat([forth, forth.flip(0)], dim=1)
        edge_type = torch.cat([2 * graphs.relation, 2 * graphs.relation + 1])
        x = self.types(graphs.entity_type)
        for layer in self.layers:
            x = x + layer(x, edge_index, edge_type, said.repeat(2, 1))
        ends = torch.cat([x.index_select(0, graphs.subject), x.index_select(0, graphs.object)], dim=1)
        facts = self.read(said + self.ends(ends))
        reading = self.pool(facts, graphs.relation, graphs.fact_call, graphs.size)
        return replace(reading, qualifier_attention=qualifier_attention)
