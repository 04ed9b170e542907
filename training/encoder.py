"""An encoder of BERT's shape, trained whole or through adapters.

It is spelled out, not imported, so that windows of any length share one matrix product with no
padding, and so that the exported graph holds nothing else.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from cocktail.networks.base import Weights
from cocktail.networks.encoder import RUNTIME
from cocktail.networks.pieces import SHAPES
from training.products import FloatProduct, IntegerMatrix, IntegerProduct, RoundedProduct

RANK = 32
FAST_BFLOAT = torch.cpu._is_avx512_bf16_supported()  # emulated, it is slower than float32
FAST_BYTES = torch.cpu._is_vnni_supported() and not FAST_BFLOAT


def drop(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with a uniform mask, which a CPU draws faster than torch's own."""
    if not training:
        return values
    return values * torch.rand_like(values).gt_(rate).div_(1 - rate)


class Dense(nn.Linear):
    def __init__(self, weights: Weights, name: str, frozen: bool, rank: int) -> None:
        weight, bias = (torch.from_numpy(weights[f"{name}.{x}"]) for x in ("weight", "bias"))
        super().__init__(weight.shape[1], weight.shape[0], device="meta")
        self.weight, self.bias = nn.Parameter(weight, not frozen), nn.Parameter(bias, not frozen)
        self.frozen, self.rank = frozen, rank
        self.integers: tuple[IntegerMatrix, IntegerMatrix] | None = None
        if rank:
            self.down = nn.Parameter(
                torch.randn(rank, self.in_features) / self.in_features**0.5 / 2
            )
            self.up = nn.Parameter(torch.zeros(self.out_features, rank))

    def use_integers(self, usual: Tensor) -> None:
        """For training only. `usual` is the size of each input channel."""
        back = IntegerMatrix(self.weight, torch.ones(self.out_features))
        self.integers = IntegerMatrix(self.weight.T, usual), back

    def forward(self, input: Tensor) -> Tensor:
        if not self.frozen and FAST_BYTES and input.is_cpu and torch.is_grad_enabled():
            learned: Tensor = RoundedProduct.apply(  # type: ignore[no-untyped-call]
                input[0], self.weight, self.bias
            )
            return learned[None]
        if not self.frozen or not input.is_cpu or torch.is_autocast_enabled("cpu"):
            outputs = super().forward(input)
            return outputs + input @ self.down.T @ self.up.T if self.rank else outputs
        rounded = self.integers if self.training else None
        product: Any = IntegerProduct if rounded else FloatProduct
        rows = input.squeeze(0)
        base: Tensor = product.apply(rows, *(rounded or [self.weight]), self.bias)
        return (base.addmm_(rows @ self.down.T, self.up.T) if self.rank else base)[None]


def _norm(weights: Weights, name: str, frozen: bool) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.bias"]), eps=1e-5 if frozen else 1e-12)
    norm.load_state_dict({x: torch.from_numpy(weights[f"{name}.{x}"]) for x in ("weight", "bias")})
    return norm.requires_grad_(not frozen)


class FusedAttention(torch.autograd.Function):
    """For export, as onnxruntime's own operator. Tracing needs only the shape of its result."""

    @staticmethod
    def forward(_: Any, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        return queries + keys + values

    @staticmethod
    def symbolic(graph: Any, queries: Any, keys: Any, values: Any, heads: int) -> Any:
        node = graph.op(f"{RUNTIME}::MultiHeadAttention", queries, keys, values, num_heads_i=heads)
        return node.setType(queries.type())


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, heads: int, frozen: bool, rank: int) -> None:
        super().__init__()
        self.heads, self.rate = heads, 0.0 if frozen and not rank else 0.1
        self.project = Dense(weights, f"{name}.project", frozen, rank * 3 // 2)
        self.mix = Dense(weights, f"{name}.mix", frozen, rank // 2)
        self.mix_norm = _norm(weights, f"{name}.mix_norm", frozen)
        self.widen = Dense(weights, f"{name}.widen", frozen, rank)
        self.narrow = Dense(weights, f"{name}.narrow", frozen, rank)
        self.narrow_norm = _norm(weights, f"{name}.narrow_norm", frozen)

    def attend(self, states: Tensor, sizes: list[int] | None) -> Tensor:
        """`sizes` cuts the states into windows; without it they are one window."""
        attended, projected, width = [], self.project(states).float(), self.mix.in_features
        if torch.onnx.is_in_onnx_export():
            fused: Tensor = FusedAttention.apply(  # type: ignore[no-untyped-call]
                *projected.split(width, 2), self.heads
            )
            return fused
        for window in projected.split(sizes, 1) if sizes else [projected]:
            by_head = window.view(1, -1, 3, self.heads, width // self.heads)
            with torch.autocast("cpu", enabled=False):  # its bfloat16 gradient is four times slower
                mixed = functional.scaled_dot_product_attention(*by_head.permute(2, 0, 3, 1, 4))
            attended.append(mixed.transpose(1, 2).reshape(1, -1, width))
        return torch.cat(attended, 1)

    def forward(self, states: Tensor, sizes: list[int] | None) -> Tensor:
        training = self.training and self.rate > 0
        mixed = self.mix(self.attend(states, sizes))
        states = self.mix_norm(states + drop(mixed, self.rate, training))
        fed = self.narrow(functional.gelu(self.widen(states)))
        output: Tensor = self.narrow_norm(states + drop(fed, self.rate, training))
        return output


class Encoder(nn.Module):
    def __init__(self, weights: Weights, layers: int, heads: int, adapted: int) -> None:
        super().__init__()
        self.frozen = frozen = adapted > 0
        self.pieces, self.positions = (
            nn.Parameter(torch.from_numpy(weights[name]), learned)
            for name, learned in (("pieces", False), ("positions", not frozen))
        )
        self.width = self.pieces.shape[1]
        self.shapes = nn.Parameter(torch.zeros(SHAPES, self.width), not frozen)
        self.norm = _norm(weights, "norm", frozen)
        self.layers = nn.ModuleList(
            Layer(weights, f"layers.{n}", heads, frozen, RANK * (n >= layers - adapted))
            for n in range(layers)
        )

    def forward(
        self, pieces: Tensor, shapes: Tensor | None, places: Tensor, sizes: list[int] | None
    ) -> Tensor:
        """Only the encoder is ever on a GPU: the heads' work is too small and ragged to gain."""
        device = self.pieces.device
        states = functional.embedding(pieces.to(device), self.pieces)
        states = states + functional.embedding(places.to(device), self.positions)
        if shapes is not None:
            states = states + functional.embedding(shapes.to(device), self.shapes)
        states = drop(self.norm(states[None]), 0.1, self.training and not self.frozen)
        for layer in self.layers:
            states = layer(states, sizes)
        return states[0].cpu()
