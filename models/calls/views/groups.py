"""Sums, means and softmax over rows that share a group, which is all that message passing needs.

PyTorch Geometric has these too, but takes longer to import than torch itself, and every run would wait.
"""

from torch import Tensor


def sum_by(rows: Tensor, group: Tensor, groups: int) -> Tensor:
    """rows [N, …] and group [N], to [groups, …]. An empty group is zero."""
    return rows.new_zeros(groups, *rows.shape[1:]).scatter_add_(0, _spread(group, rows), rows)


def mean_by(rows: Tensor, group: Tensor, groups: int) -> Tensor:
    """rows [N, width] and group [N], to [groups, width]. An empty group is zero."""
    return sum_by(rows, group, groups) / group.bincount(minlength=groups).clamp(min=1)[:, None]


def softmax_by(logits: Tensor, group: Tensor, groups: int) -> Tensor:
    """Of the same shape as `logits`, and summing to 1 within each group."""
    highest = logits.new_zeros(groups, *logits.shape[1:])
    highest.scatter_reduce_(0, _spread(group, logits), logits.detach(), "amax", include_self=False)
    raised = (logits - highest.index_select(0, group)).exp()
    return raised / sum_by(raised, group, groups).index_select(0, group)


def _spread(group: Tensor, rows: Tensor) -> Tensor:
    return group.view(-1, *[1] * (rows.dim() - 1)).expand_as(rows)
