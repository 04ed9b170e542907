"""From the trained network to the two ONNX files that ship."""

import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from cocktail.english.labels import SCHEMES, STATUSES
from cocktail.networks.features import FEATURES
from training.network import VECTOR, Network, geometry


class WindowReader(nn.Module):
    """Every decision about one window, so that little is left for Python."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        pieces: Tensor,
        shapes: Tensor,
        first_piece: Tensor,
        last_piece: Tensor,
        known_starts: Tensor,
        find_starts: Tensor,
        scheme: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        network = self.network
        states = network.encoder(pieces, shapes, torch.ones_like(pieces).cumsum(0) - 1, None)
        words = network.words(states, first_piece, last_piece)
        scores = network.word_scores(words)
        starts = torch.maximum(known_starts, scores["start"].argmax(1) * find_starts)
        distances, apart = geometry(starts.cumsum(0))
        syntax = network.syntax(words)
        heads = network.arc_scores(syntax, distances, apart).argmax(1)
        relations = network.relation_scores(syntax, heads).argmax(1)
        first, last = (x.softmax(1) for x in network.extent_scores(words, scheme, distances, apart))
        types = scores["type"].softmax(1)
        status = scores["status"].view(-1, len(SCHEMES), len(STATUSES)).index_select(1, scheme)
        choices = [starts, scores["tag"].argmax(1), heads, relations]
        choices += [first.argmax(1), last.argmax(1), types.argmax(1)]
        odds = [first.amax(1) * last.amax(1), types[:, 0], scores["gender"].softmax(1)[:, 1]]
        odds += status[:, 0].softmax(1).unbind(1)[1:]
        return torch.stack(choices), torch.stack(odds), network.vector(words)


def export(network: Network, folder: Path) -> None:
    network.eval()
    five, one = torch.arange(5), torch.tensor([1])
    window = {"pieces": torch.arange(7), "shapes": torch.arange(7)}
    window |= {"first_piece": five + 1, "last_piece": five + 1, "known_starts": five % 2}
    window |= {"find_starts": one, "scheme": one}
    with tempfile.TemporaryDirectory() as scratch:
        whole = Path(scratch) / "reader.onnx"
        _trace(WindowReader(network).eval(), window, ["choices", "odds", "vectors"], whole)
        # Seven-bit weights cannot saturate on processors without VNNI.
        quantize_dynamic(
            whole,
            folder / "reader.onnx",
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    pairs = {"vectors": torch.zeros(5, VECTOR), "mode": one, "i": five, "j": five}
    pairs["features"] = torch.zeros(FEATURES, 5)
    _trace(network.antecedents, pairs, ["scores", "alone"], folder / "antecedents.onnx")


def _trace(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    axes = {name: {int(name == "features"): name} for name, x in inputs.items() if len(x) > 1}
    with torch.no_grad():
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
