"""Narrowing the feed-forward layers, where most of the network's time goes.

Each neuron that is dropped is the one that the others can best stand in for, by least squares.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from cocktail.networks.pieces import Pieces
from training.encoder import Layer
from training.examples import Example
from training.network import Network


def _layers(network: Network) -> list[Layer]:
    return [layer for layer in network.encoder.layers if isinstance(layer, Layer)]


def narrow_to(network: Network, neurons: int) -> None:
    """Gives the layers their pruned shape, for a checkpoint to fill."""
    for layer in _layers(network):
        _keep(layer, torch.arange(layer.narrow.in_features) < neurons, layer.narrow.weight.detach())


def _keep(layer: Layer, alive: Tensor, narrowing: Tensor) -> None:
    layer.widen.weight = nn.Parameter(layer.widen.weight[alive])
    layer.widen.bias = nn.Parameter(layer.widen.bias[alive])
    layer.narrow.weight = nn.Parameter(narrowing[:, alive].to(layer.narrow.weight))


@torch.no_grad()
def prune(network: Network, pieces: Pieces, examples: Iterable[Example]) -> None:
    network.eval()
    layers, recipe = _layers(network), network.recipe
    moments = [torch.zeros((layer.narrow.in_features + 1,) * 2) for layer in layers]

    def record(moment: Tensor, _: nn.Module, inputs: tuple[Tensor]) -> None:
        (activations,) = inputs
        padded = nn.functional.pad(
            activations[0].cpu(), (0, 1), value=1
        )  # the last column is the bias
        moment.addmm_(padded.T, padded)

    hooks = [
        layer.narrow.register_forward_pre_hook(partial(record, moment))
        for layer, moment in zip(layers, moments, strict=True)
    ]
    for number, example in enumerate(examples):
        starts = np.array(example.sentence_starts)
        known = starts if number % 2 else np.array(example.paragraph_starts)
        for window in pieces.windows(example.words, starts, recipe.window, recipe.longest_window):
            inputs = pieces.encode(example.words[window], known[window], known[window])
            ids, shapes = (torch.from_numpy(inputs[name]) for name in ("pieces", "shapes"))
            network.encoder(ids, shapes, torch.arange(len(ids)), None)
    for layer, moment, hook in zip(layers, moments, hooks, strict=True):
        hook.remove()
        _narrow(layer, moment.double(), recipe.neurons)


def _narrow(layer: Layer, moment: Tensor, neurons: int) -> None:
    inverse = torch.linalg.inv(moment + 1e-3 * moment.diag().median() * torch.eye(len(moment)))
    weights = torch.cat([layer.narrow.weight, layer.narrow.bias[:, None]], 1).cpu().double()
    alive = torch.ones(len(moment) - 1, dtype=torch.bool)
    for _ in range(len(alive) - neurons):
        loss = (weights.square().sum(0) / inverse.diag())[:-1]
        neuron = int(loss.masked_fill(~alive, torch.inf).argmin())
        stand_ins = inverse[neuron] / inverse[neuron, neuron]
        weights.addr_(weights[:, neuron].clone(), stand_ins, alpha=-1)
        inverse.addr_(inverse[:, neuron].clone(), stand_ins, alpha=-1)
        alive[neuron] = False
    _keep(layer, alive, weights[:, :-1])
    layer.narrow.bias = nn.Parameter(weights[:, -1].to(layer.narrow.bias))
