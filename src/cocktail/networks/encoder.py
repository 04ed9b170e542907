"""An encoder's weights as an int8 ONNX graph, built with no torch.

Plain dynamic int8 damages RoBERTa, since a few of its channels and a few of its tokens are far
larger than the rest. So before a product each channel is divided by its usual size, which the
weights take up. After the widening layer, each token is divided by its largest value too.
"""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

from cocktail.networks.base import Weights

RUNTIME = "com.microsoft"  # the domain of onnxruntime's fused operators
_LEVELS = 63  # seven-bit weights cannot saturate on processors without VNNI


def merged(base: Weights, adapters: Weights) -> Weights:
    """The base with each adapter's product added, and the channels' sizes beside it."""
    weights = base | {name: values.astype(np.float32) for name, values in adapters.items()}
    for name in (name.removesuffix(".up") for name in adapters if name.endswith(".up")):
        weights[f"{name}.weight"] += weights[f"{name}.up"] @ weights[f"{name}.down"]
    return weights


def encoder_graph(weights: Weights, layers: int, heads: int) -> GraphProto:
    """From `pieces` to `states`, for one window."""
    graph = _Builder(weights)
    width = weights["pieces"].shape[1]
    looked_up = graph.add("Gather", weights["pieces"].astype(np.float16), "pieces")
    places = graph.add("Slice", weights["positions"], np.array([0]), graph.add("Shape", "pieces"))
    states = graph.add("Add", graph.add("Cast", looked_up, to=TensorProto.FLOAT), places)
    states = graph.norm(graph.add("Unsqueeze", states, np.array([0])), "norm")
    for layer in (f"layers.{number}" for number in range(layers)):
        projected = graph.dense(states, f"{layer}.project")
        roles = (np.array([[n * width], [(n + 1) * width], [2]]) for n in range(3))
        parts = [graph.add("Slice", projected, *role) for role in roles]
        attended = graph.add("MultiHeadAttention", *parts, num_heads=heads, domain=RUNTIME)
        mixed = graph.add("Add", states, graph.dense(attended, f"{layer}.mix"))
        states = graph.norm(mixed, f"{layer}.mix_norm")
        widened = graph.add("Gelu", graph.dense(states, f"{layer}.widen"), domain=RUNTIME)
        fed = graph.add("Add", states, graph.dense(widened, f"{layer}.narrow", by_token=True))
        states = graph.norm(fed, f"{layer}.narrow_norm")
    graph.nodes.append(
        helper.make_node("Identity", [graph.add("Squeeze", states, np.array([0]))], ["states"])
    )
    return helper.make_graph(
        graph.nodes,
        "encoder",
        [helper.make_tensor_value_info("pieces", TensorProto.INT64, ["pieces"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["pieces", width])],
        graph.constants,
    )


class _Builder:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._names = (f"encoder.{number}" for number in count())

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Gives the name of the node's output."""
        named = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = next(self._names)
        self.nodes.append(helper.make_node(operator, named, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, next(self._names)))
        return self.constants[-1].name

    def norm(self, states: str, name: str) -> str:
        scale, shift = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", states, scale, shift, epsilon=1e-5)

    def dense(self, states: str, name: str, by_token: bool = False) -> str:
        weight, bias, usual = (
            self.weights[f"{name}.{part}"] for part in ("weight", "bias", "usual")
        )
        matrix = (weight * usual).T
        steps = abs(matrix).max(0) / np.float32(_LEVELS)
        whole = np.round(matrix / steps).astype(np.int8)
        even = self.add("Mul", states, 1 / usual)
        if not by_token:
            return self.add("DynamicQuantizeMatMul", even, whole, steps, "", bias, domain=RUNTIME)
        largest = self.add("ReduceMax", even, np.array([2]))
        largest = self.add("Max", largest, np.ones(1, np.float32))
        scaled = self.add("Div", even, largest)
        product = self.add("DynamicQuantizeMatMul", scaled, whole, steps, domain=RUNTIME)
        return self.add("Add", self.add("Mul", product, largest), bias)
