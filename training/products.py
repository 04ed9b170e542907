"""Products with a frozen matrix on a CPU, which are most of the cost of training adapters."""

from typing import Any

import torch
from torch import Tensor

# With VNNI, a product of eight-bit integers is over three times as fast as one of floats.
FAST_INTEGERS = torch.cpu._is_vnni_supported()


class FloatProduct(torch.autograd.Function):
    """In numpy, whose BLAS is a third faster than torch's on AMD's processors."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.weight = weight.detach().numpy()
        return torch.from_numpy(inputs.detach().numpy() @ context.weight.T).add_(bias)

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None, None]:
        return torch.from_numpy(slopes[0].numpy() @ context.weight), None, None


class IntegerMatrix:
    """As in the graph that ships, each channel is divided by its usual size before rounding."""

    def __init__(self, matrix: Tensor, usual: Tensor) -> None:
        scaled = matrix * usual[:, None]
        self.evened, self.steps = 1 / usual, scaled.abs().amax(0) / 127
        self.whole = (scaled / self.steps).round().to(torch.int8).contiguous()

    def times(self, rows: Tensor, bias: Tensor) -> Tensor:
        whole, steps = _rounded(rows, self.evened)
        scaled: Tensor = _scaled(torch._int_mm(whole, self.whole), steps, self.steps, bias)
        return scaled


@torch.compile(dynamic=True)
def _rounded(rows: Tensor, evened: Tensor) -> tuple[Tensor, Tensor]:
    steps = (rows * evened).abs().amax(1, keepdim=True) / 127 + 1e-20
    return (rows * evened * (1 / steps)).round().to(torch.int8), steps


@torch.compile(dynamic=True)
def _scaled(sums: Tensor, row_steps: Tensor, column_steps: Tensor, bias: Tensor) -> Tensor:
    return sums * row_steps * column_steps + bias


class IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, inputs: Tensor, ahead: IntegerMatrix, back: IntegerMatrix, bias: Tensor
    ) -> Tensor:
        context.back = back
        return ahead.times(inputs.detach(), bias.detach())

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None, None, None]:
        back: IntegerMatrix = context.back
        return back.times(slopes[0].contiguous(), torch.zeros_like(back.steps)), None, None, None
