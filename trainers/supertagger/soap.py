"""SOAP (Vyas and others 2024): Adam in the eigenbases of a matrix's gradients."""

import torch
from torch import Tensor

_MOMENTUM, _MEMORY = 0.9, 0.99
_REFRESH = 20  # steps between changes of basis


class Soap:
    """Updates one matrix. Each of its `blocks` of rows, such as an LSTM's gates, has a basis."""

    def __init__(self, weight: Tensor, blocks: int = 1) -> None:
        self.weight = weight
        self.shape = blocks, len(weight) // blocks, weight.shape[1]
        rows = torch.eye(self.shape[1], device=weight.device).repeat(blocks, 1, 1)
        columns = torch.eye(self.shape[2], device=weight.device)
        self.state = {
            "mean": weight.new_zeros(self.shape),
            "square": weight.new_zeros(self.shape),
            "row_covariance": torch.zeros_like(rows),
            "column_covariance": torch.zeros_like(columns),
            "row_basis": rows,
            "column_basis": columns,
        }
        """All that changes as it trains. The two moments are held in the bases."""

    @torch.no_grad()
    def step(self, number: int, rate: float, decay: float) -> None:
        """Take a step, counted from 1, down the weight's gradient."""
        assert self.weight.grad is not None
        mean, square, by_row, by_column, rows, columns = self.state.values()
        flat, gradient = self.weight.grad, self.weight.grad.view(self.shape)
        if number % 2:
            by_row.baddbmm_(gradient, gradient.mT, beta=0.97)
            by_column.addmm_(flat.T, flat, beta=0.97)
        if number % _REFRESH == 2:
            new_rows, new_columns = (_eigenvectors(matrix) for matrix in (by_row, by_column))
            left, right = new_rows.mT @ rows, columns.T @ new_columns
            mean.copy_(left @ mean @ right)
            square.copy_(left.square() @ square @ right.square())
            rows.copy_(new_rows)
            columns.copy_(new_columns)
        rotated = rows.mT @ gradient @ columns
        mean.lerp_(rotated, 1 - _MOMENTUM)
        square.lerp_(rotated.square_(), 1 - _MEMORY)
        update = rows @ (mean / square.sqrt().add_(1e-9)) @ columns.T
        correction = (1 - _MEMORY**number) ** 0.5 / (1 - _MOMENTUM**number)
        self.weight.mul_(1 - rate * decay).sub_(update.flatten(0, 1), alpha=rate * correction)


def _eigenvectors(covariance: Tensor) -> Tensor:
    size = covariance.abs().amax((-2, -1), keepdim=True).clamp(min=1e-30)
    ridge = 1e-6 * torch.eye(covariance.shape[-1], device=covariance.device)
    vectors: Tensor = torch.linalg.eigh(covariance / size + ridge).eigenvectors
    return vectors
