"""From a trained network to the files that ship."""

import tempfile
from collections.abc import Iterable
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np
import onnx
import tomli_w
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import save_file
from torch import Tensor, nn

from cocktail.english.labels import LABELS, SCHEMES
from cocktail.networks.base import WEIGHTS_FILE
from cocktail.networks.features import FEATURES
from cocktail.networks.manifest import Base, Manifest
from cocktail.networks.pieces import Pieces
from training.encoder import Dense
from training.examples import Example
from training.network import STATUSES, USES_OF_IT, Network, geometry

_SYNTAX = ("starts_sentence", "tag", "head", "relation")
_CHOICES = ("first", "last", "type")
_CHANCES = ("extent", "person", "feminine", *STATUSES[1:], *USES_OF_IT[1:])


class Heads(nn.Module):
    """Every decision about one window, so that little is left for Python."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        states: Tensor,
        first_piece: Tensor,
        last_piece: Tensor,
        known_starts: Tensor,
        scheme: Tensor,
        find_starts: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        network = self.network
        words = network.words(states, first_piece, last_piece)
        scores, starts = network.word_scores(words), known_starts
        if find_starts is not None:
            starts = torch.maximum(known_starts, scores["start"].argmax(1) * find_starts)
        distances, apart = geometry(starts.cumsum(0))
        choices = []
        if not network.recipe.parser:
            syntax = network.syntax(words)
            heads = network.arc_scores(syntax, distances, apart).argmax(1)
            relations = network.relation_scores(syntax, heads).argmax(1)
            choices += [starts, scores["tag"].argmax(1), heads, relations]
        first, last = (x.softmax(1) for x in network.extent_scores(words, scheme, distances, apart))
        types = scores["type"].softmax(1)
        status = scores["status"].view(-1, len(SCHEMES), len(STATUSES)).index_select(1, scheme)
        choices += [first.argmax(1), last.argmax(1), types.argmax(1)]
        chances = [first.amax(1) * last.amax(1), types[:, 0], scores["gender"].softmax(1)[:, 1]]
        chances += status[:, 0].softmax(1).unbind(1)[1:] + scores["it"].softmax(1).unbind(1)[1:]
        return torch.stack(choices), torch.stack(chances), network.vector(words)


class Reader(nn.Module):
    """The encoder and its heads, for a network that is bundled whole."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.encoder, self.heads = network.encoder, Heads(network)

    def forward(self, pieces: Tensor, shapes: Tensor, *rest: Tensor) -> tuple[Tensor, ...]:
        states = self.encoder(pieces, shapes, torch.ones_like(pieces).cumsum(0) - 1, None)
        return tuple(self.heads(states, *rest))


@torch.no_grad()
def export(
    network: Network, base: Path, pieces: Pieces, sample: Iterable[Example], folder: Path
) -> None:
    """`sample` shows how large the values in an adapted encoder usually are."""
    recipe = network.cpu().eval().recipe
    five, seven, one = torch.arange(5), torch.arange(7), torch.tensor([1])
    window = {
        "first_piece": five + 1,
        "last_piece": five + 1,
        "known_starts": five % 2,
        "scheme": one,
    }
    outputs = ["choices", "chances", "vectors"]
    if recipe.adapted:
        learned = {n: p.numpy() for n, p in network.encoder.named_parameters() if p.requires_grad}
        sizes = usual_sizes(network, pieces, sample)
        adapters = learned | {f"{name}.usual": size.numpy() for name, size in sizes.items()}
        save_file(
            {n: x.astype(np.float16) for n, x in adapters.items()}, folder / "adapters.safetensors"
        )
        states = {"states": torch.zeros(7, network.encoder.width)}
        _trace(Heads(network), states | window, outputs, folder / "heads.onnx")
    else:
        inputs = {"pieces": seven, "shapes": seven.clone(), **window, "find_starts": one.clone()}
        with tempfile.TemporaryDirectory() as scratch:
            _trace(Reader(network), inputs, outputs, Path(scratch) / "reader.onnx")
            _quantise(Path(scratch) / "reader.onnx", folder / "reader.onnx")
    vectors = {name: torch.zeros(5, recipe.vector) for name in ("firsts", "lasts", "targets")}
    ties = vectors | dict.fromkeys(("distance", "between", "quoted"), five % 2)
    _trace(network.speakers, ties, ["scores"], folder / "speakers.onnx")
    _trace(network.members, ties, ["scores"], folder / "members.onnx")
    pairs = {"vectors": vectors["firsts"], "mode": one, "i": five, "j": five.clone()}
    pairs["features"] = torch.zeros(FEATURES, 5)
    _trace(network.antecedents, pairs, ["scores", "alone", "hidden"], folder / "antecedents.onnx")
    manifest = _manifest(network, base).model_dump(exclude_none=True)
    (folder / "manifest.toml").write_text(tomli_w.dumps(manifest), encoding="utf-8")


@torch.no_grad()
def usual_sizes(network: Network, pieces: Pieces, sample: Iterable[Example]) -> dict[str, Tensor]:
    """For each product, a size for each channel: the root of its root mean square.

    The root shares the unevenness out between the values and the weights.
    """
    squares: dict[str, list[Tensor]] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        squares.setdefault(name, []).append(inputs[0][0].square().mean(0))

    products = ((n, m) for n, m in network.eval().encoder.named_modules() if isinstance(m, Dense))
    hooks = [module.register_forward_pre_hook(partial(record, name)) for name, module in products]
    for example in sample:
        starts, paragraphs = np.array(example.sentence_starts), np.array(example.paragraph_starts)
        size = network.recipe.window
        part = next(pieces.windows(example.words, starts, size, size))
        ids = pieces.encode(example.words[part], starts[part], paragraphs[part])["pieces"]
        network.encoder(torch.from_numpy(ids), None, torch.arange(len(ids)), None)
    for hook in hooks:
        hook.remove()
    return {n: (torch.stack(each).mean(0).sqrt() + 0.02).sqrt() for n, each in squares.items()}


def _manifest(network: Network, base: Path) -> Manifest:
    recipe = network.recipe
    files = (WEIGHTS_FILE, *recipe.vocabulary)
    public = Base(
        repository=recipe.base,
        checksums={name: sha256((base / name).read_bytes()).hexdigest() for name in files},
        prefix=recipe.prefix,
        layers=recipe.layers,
        heads=recipe.attention_heads,
    )
    choices = _CHOICES if recipe.parser else (*_SYNTAX, *_CHOICES)
    return Manifest(
        name=recipe.name,
        pieces=recipe.pieces,
        window=recipe.window,
        longest_window=recipe.longest_window,
        parser=recipe.parser,
        base=public if recipe.adapted else None,
        choices=choices,
        chances=_CHANCES,
        schemes=SCHEMES,
        labels={name: labels for name, labels in LABELS.items() if name in choices},
    )


def _quantise(whole: Path, path: Path) -> None:
    # Seven-bit weights cannot saturate on processors without VNNI.
    quantize_dynamic(
        whole,
        path,
        op_types_to_quantize=["MatMul", "Gather"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def _trace(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    axes = {name: {int(name == "features"): name} for name, x in inputs.items() if len(x) > 1}
    torch.onnx.export(
        module.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=18,
        dynamo=False,
    )
