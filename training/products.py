"""Products with a frozen matrix on a CPU, which are most of the cost of training adapters."""

from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

_ZERO = 128  # of the unsigned bytes that rows are rounded to
_LEVELS = 63  # of a weight; with more, the sums of a processor without VNNI overflow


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
    """Multiplies two to three times as fast as floats do.

    As in the graph that ships, each channel is divided by its usual size before rounding.
    """

    def __init__(self, matrix: Tensor, usual: Tensor) -> None:
        scaled = matrix * usual[:, None]
        self.evened, self.steps = 1 / usual, scaled.abs().amax(0) / _LEVELS
        self.product = _product_with((scaled / self.steps).round().to(torch.int8))

    def times(self, rows: Tensor, bias: Tensor) -> Tensor:
        whole, steps = _rounded(rows, self.evened)
        (sums,) = self.product.run(None, {"rows": whole.numpy()})
        scaled: Tensor = _scaled(torch.from_numpy(sums), steps, self.steps, bias)
        return scaled


def _product_with(whole: Tensor) -> onnxruntime.InferenceSession:
    """Torch's own product of integers is fast only with VNNI."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "matrix", "zero"], ["sums"])],
        "product",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, ["count", len(whole)])],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, None)],
        [
            numpy_helper.from_array(whole.contiguous().numpy(), "matrix"),
            numpy_helper.from_array(np.array(_ZERO, np.uint8), "zero"),
        ],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = torch.get_num_threads(), False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


@torch.compile(dynamic=True)
def _rounded(rows: Tensor, evened: Tensor) -> tuple[Tensor, Tensor]:
    steps = (rows * evened).abs().amax(1, keepdim=True) / 127 + 1e-20
    return (rows * evened * (1 / steps) + _ZERO).round().to(torch.uint8), steps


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


class RoundedProduct(torch.autograd.Function):
    """For a matrix that is learned. With VNNI, its three products take a third of the time."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.rounded = (rows, row_steps), (matrix, steps) = _signed(inputs), _signed(weight)
        scaled: Tensor = _scaled(
            torch._int_mm(rows, matrix.T), row_steps, steps[:, 0], bias.detach()
        )
        return scaled

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (rows, row_steps), (matrix, steps) = context.rounded
        by_row, by_column, total = _signed_slopes(slopes[0].contiguous(), row_steps, steps[:, 0])
        of_inputs = _times(torch._int_mm(by_row[0], matrix), by_row[1])
        return of_inputs, _times(torch._int_mm(by_column[0].T, rows), by_column[1].T), total


def _to_bytes(values: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    steps = values.abs().amax(axis, keepdim=True) / 127 + 1e-20
    return (values * (1 / steps)).round().to(torch.int8), steps


@torch.compile(dynamic=True)
def _signed(rows: Tensor) -> tuple[Tensor, Tensor]:
    return _to_bytes(rows.detach(), 1)


@torch.compile(dynamic=True)
def _signed_slopes(slopes: Tensor, row_steps: Tensor, steps: Tensor) -> Any:
    return _to_bytes(slopes * steps, 1), _to_bytes(slopes * row_steps, 0), slopes.sum(0)


@torch.compile(dynamic=True)
def _times(sums: Tensor, steps: Tensor) -> Tensor:
    return sums * steps
