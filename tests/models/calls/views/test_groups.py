import pytest
import torch
from torch.testing import assert_close
from torch_geometric.utils import scatter, softmax

from models.calls.views.groups import mean_by, softmax_by, sum_by

REFERENCES = {
    sum_by: lambda rows, group: scatter(rows, group, dim_size=7),
    mean_by: lambda rows, group: scatter(rows, group, dim_size=7, reduce="mean"),
    softmax_by: lambda rows, group: softmax(rows, group, num_nodes=7),
}


@pytest.mark.parametrize("ours", REFERENCES)
@pytest.mark.parametrize(("count", "scale"), [(0, 1), (30, 1), (30, 1000)])
def test_values_and_gradients_are_those_of_pytorch_geometric(ours, count, scale):
    rows = (scale * torch.randn(count, 3, dtype=torch.float64)).requires_grad_()
    group = torch.randint(5, (count,))
    found, expected = ours(rows, group, 7), REFERENCES[ours](rows, group)
    assert_close(found, expected)
    assert_close(*(torch.autograd.grad(each.sin().sum(), rows) for each in (found, expected)))
