"""The training loop: seeded, with a checkpoint to resume from."""

import itertools
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any

import torch

from cocktail.networks.pieces import Pieces
from training.augment import Augmenter
from training.corpora import parsed
from training.examples import Example
from training.network import Network
from training.objective import step_loss
from training.prune import narrow_to, prune
from training.recipes import Recipe

WORDS_A_STEP = 520  # at least; a document of GUM or LitBank has about 900
PRUNED_AFTER = 0.455  # of the steps; the rest make up for what pruning costs
SAVED_EVERY = 50


def schedule(corpora: dict[str, list[Example]], recipe: Recipe, seed: int) -> list[list[Example]]:
    """The batch of every step, so that a resumed run goes on exactly as an unbroken one."""
    random = Random(seed)
    queues: dict[str, list[Example]] = defaultdict(list)
    batches = []
    for name in random.choices(list(recipe.shares), list(recipe.shares.values()), k=recipe.steps):
        batch: list[Example] = []
        while sum(len(example.words) for example in batch) < WORDS_A_STEP:
            queue = queues[name]
            queue += [] if queue else random.sample(corpora[name], len(corpora[name]))
            batch += _parts(queue.pop(), random)
        batches.append(batch)
    return batches


def _parts(example: Example, random: Random) -> list[Example]:
    """Now and then a document is cut into short texts, since users bring those too."""
    if not example.mentions or random.random() > 0.2:
        return [example]
    starts = [index for index, start in enumerate(example.sentence_starts) if start][1:]
    cuts = [0, *sorted(random.sample(starts, len(starts) // 7)), len(example.words)]
    return [example.cut(start, end) for start, end in itertools.pairwise(cuts)]


def _optimiser(network: Network) -> torch.optim.AdamW:
    encoder = network.encoder
    slow = [p for p in (*encoder.layers.parameters(), encoder.positions) if p.requires_grad]
    fast = [p for p in network.parameters() if p.requires_grad and all(p is not q for q in slow)]
    groups = [{"params": slow}, {"params": fast}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def restore(network: Network, checkpoint: Path) -> tuple[int, torch.optim.AdamW]:
    """Puts a checkpoint's weights in the network, and gives its step and its optimiser."""
    saved: dict[str, Any] = torch.load(checkpoint, "cpu") if checkpoint.exists() else {"step": 0}
    if saved["step"] > _last_unpruned(network.recipe):
        narrow_to(network, network.recipe.neurons)
    network.encoder.to("cuda" if torch.cuda.is_available() else "cpu")
    optimiser = _optimiser(network)
    if saved["step"]:
        network.load_state_dict(network.state_dict() | saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
    return saved["step"], optimiser


def _save(network: Network, optimiser: torch.optim.AdamW, step: int, checkpoint: Path) -> None:
    """Only what is learned, which for adapters is small enough to keep anywhere."""
    learned = {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}
    state = {"network": learned, "optimiser": optimiser.state_dict(), "step": step}
    torch.save(state, checkpoint.with_suffix(".part"))
    checkpoint.with_suffix(".part").replace(checkpoint)


def _last_unpruned(recipe: Recipe) -> int:
    return round(PRUNED_AFTER * recipe.steps) if recipe.neurons else recipe.steps


def train(
    network: Network, corpora: dict[str, list[Example]], pieces: Pieces, checkpoint: Path, seed: int
) -> None:
    torch.set_flush_denormal(True)
    recipe = network.recipe
    steps, last_whole = recipe.steps, _last_unpruned(recipe)
    done, optimiser = restore(network, checkpoint)
    augmenter = Augmenter(example for corpus in corpora.values() for example in corpus)
    recent: dict[str, list[float]] = defaultdict(list)
    words, began = 0, time.monotonic()
    for step, batch in enumerate(schedule(corpora, recipe, seed)[done:], done + 1):
        if step == last_whole + 1:
            prune(network, pieces, (x for corpus in corpora.values() for x in corpus[::8]))
            optimiser = _optimiser(network.train())
        random = Random(f"{seed} {step}")
        torch.manual_seed(random.getrandbits(32))
        warmth = (step - last_whole) / 0.01 if step > last_whole else step / 0.03
        scale = min(warmth / steps, 1, (steps + 1 - step) / (0.75 * steps))
        rates = recipe.encoder_rate, recipe.head_rate
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * scale
        varied = [augmenter.vary(parsed(example), random) for example in batch]
        losses = step_loss(network, pieces, varied, random)
        optimiser.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        words += sum(len(example.words) for example in batch)
        for name, loss in losses.items():
            recent[name].append(loss.item())
        if step % SAVED_EVERY == 0 or step == steps:
            means = " ".join(f"{k} {sum(v) / len(v):.3f}" for k, v in sorted(recent.items()))
            rate = words / (time.monotonic() - began)
            print(f"{step}/{steps} {rate:.0f} words/s {means}", flush=True)
            recent.clear()
            words, began = 0, time.monotonic()
            _save(network, optimiser, step, checkpoint)
