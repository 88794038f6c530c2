"""Ten graph baselines on PyTorch Geometric's own layers, each a drop-in view for MVGC.

All read the same nodes: entities, facts and qualifiers. They differ in what they make of the edges.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import torch
import torch_geometric.nn as pyg
from torch import Tensor, nn
from torch_geometric.utils import scatter

from models.calls.graphs import GraphBatch
from models.calls.views.reading import WIDTH, Reading, embedding
from models.calls.vocabulary import Vocabulary

NODE_TYPES, EDGE_TYPES = 3, 6  # entity, fact, qualifier; subject, object and qualifier edges, both ways


@dataclass(frozen=True)
class Wiring:
    """The same graph in the form that each family of layers takes. Nodes run entities, facts, qualifiers."""

    edges: Tensor  # [2, edges], between a fact and its parts
    edge_type: Tensor
    node_type: Tensor
    incidence: Tensor  # [2, …]: node, hyperedge. A fact is a hyperedge over itself and its parts.
    statements: Tensor  # [2, 2F], between subject and object

    @classmethod
    def of(cls, graphs: GraphBatch) -> Self:
        device = graphs.relation.device
        sizes = torch.tensor([len(graphs.entity_type), len(graphs.relation), len(graphs.qualifier)])
        _, facts, qualifiers = torch.arange(int(sizes.sum()), device=device).split(sizes.tolist())
        fact = torch.cat([facts, facts, facts[graphs.qualified]])
        inward = torch.stack([torch.cat([graphs.subject, graphs.object, qualifiers]), fact])
        role = torch.repeat_interleave(sizes[[1, 1, 2]]).to(device)
        forth = torch.stack([graphs.subject, graphs.object])
        return cls(
            edges=torch.cat([inward, inward.flip(0)], dim=1),
            edge_type=torch.cat([role, role + EDGE_TYPES // 2]),
            node_type=torch.repeat_interleave(sizes).to(device),
            incidence=torch.cat([inward, facts.expand(2, -1)], dim=1),
            statements=torch.cat([forth, forth.flip(0)], dim=1),
        )


@dataclass(frozen=True)
class Baseline:
    family: str
    layer: Callable[[], nn.Module]
    # The layer's arguments after the node features, from the wiring and each fact's qualified relation.
    arguments: Callable[[Wiring, Tensor], tuple[Tensor, ...]] = lambda wiring, said: (wiring.edges,)


def _mlp() -> nn.Module:
    return nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))


BASELINES = {
    "GCN": Baseline("pairwise", lambda: pyg.GCNConv(WIDTH, WIDTH)),
    "GraphSAGE": Baseline("pairwise", lambda: pyg.SAGEConv(WIDTH, WIDTH)),
    "GAT": Baseline("pairwise", lambda: pyg.GATConv(WIDTH, WIDTH // 2, heads=2)),
    "GIN": Baseline("pairwise", lambda: pyg.GINConv(_mlp())),
    "R-GCN": Baseline(
        "heterogeneous",
        lambda: pyg.RGCNConv(WIDTH, WIDTH, EDGE_TYPES),
        lambda w, said: (w.edges, w.edge_type),
    ),
    "HEAT": Baseline(
        "heterogeneous",
        lambda: pyg.HEATConv(WIDTH, WIDTH, NODE_TYPES, EDGE_TYPES, 4, edge_dim=1, edge_attr_emb_dim=1),
        lambda w, said: (w.edges, w.node_type, w.edge_type, said.new_ones(len(w.edge_type), 1)),
    ),
    "SGC": Baseline("lightweight", lambda: pyg.SGConv(WIDTH, WIDTH)),
    "LightGCN": Baseline("lightweight", pyg.LGConv),
    "HGNN": Baseline(
        "hyper-relational", lambda: pyg.HypergraphConv(WIDTH, WIDTH), lambda w, said: (w.incidence,)
    ),
    # As in StarE, an edge carries its relation composed with its qualifiers.
    "StarE-style GINE": Baseline(
        "hyper-relational", lambda: pyg.GINEConv(_mlp()), lambda w, said: (w.statements, said.repeat(2, 1))
    ),
}


class BaselineView(nn.Module):
    """Two residual layers, then mean and max pooling."""

    def __init__(self, baseline: Baseline, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.baseline = baseline
        self.types = embedding(vocabulary.entities)
        self.relations = embedding(vocabulary.relations)
        self.acts = embedding(vocabulary.acts)
        self.qualifiers = embedding(vocabulary.qualifiers)
        self.layers = nn.ModuleList(baseline.layer() for _ in range(2))
        self.activate = nn.Identity() if baseline.family == "lightweight" else nn.ReLU()
        self.read = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU())
        self.classify = nn.Linear(WIDTH, 1)

    def forward(self, graphs: GraphBatch) -> Reading:
        facts = self.relations(graphs.relation) + self.acts(graphs.act)
        qualifiers = self.qualifiers(graphs.qualifier)
        said = facts + scatter(qualifiers, graphs.qualified, dim_size=len(facts))
        arguments = self.baseline.arguments(Wiring.of(graphs), said)
        x = torch.cat([self.types(graphs.entity_type), facts, qualifiers])
        for layer in self.layers:
            x = x + self.activate(layer(x, *arguments))
        call = torch.cat([graphs.entity_call, graphs.fact_call, graphs.fact_call[graphs.qualified]])
        pooled = [scatter(x, call, dim_size=graphs.size, reduce=how) for how in ("mean", "max")]
        vector = self.read(torch.cat(pooled, dim=1))
        return Reading(vector, self.classify(vector))
