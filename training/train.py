"""The training loop: seeded, with a checkpoint to resume from."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch

from cocktail.networks.pieces import Pieces
from training.augment import Augmenter
from training.corpora import parsed
from training.examples import Example
from training.network import Network
from training.objective import step_loss
from training.prune import narrow_to, prune
from training.recipes import Recipe, Stage
from training.schedule import schedule
from training.teacher import Teacher

PRUNED_AFTER = 0.455  # of the first stage's steps; the rest make up for what pruning costs
SAVED_EVERY = 50
VARIED = 0.3  # of the unlabelled passages, which are mostly seen too seldom to be learned by heart


class Step(NamedTuple):
    stage: Stage
    scale: float  # of the stage's rates
    batch: list[Example]


def _steps(corpora: dict[str, list[Example]], recipe: Recipe, seed: int) -> Iterator[Step]:
    for stage in recipe.stages:
        whole = _last_unpruned(recipe) if stage is recipe.stages[0] else stage.steps
        for step, batch in enumerate(schedule(corpora, stage, seed), 1):
            warmth = (step - whole) / 0.01 if step > whole else step / 0.03
            cooling = (stage.steps + 1 - step) / (0.75 * stage.steps)
            yield Step(stage, min(warmth / stage.steps, 1, cooling), batch)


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
    steps = recipe.stages[0].steps
    return round(PRUNED_AFTER * steps) if recipe.neurons else steps


def train(
    network: Network, corpora: dict[str, list[Example]], pieces: Pieces, checkpoint: Path, seed: int
) -> None:
    torch.set_flush_denormal(True)
    recipe = network.recipe
    steps = sum(stage.steps for stage in recipe.stages)
    labelled = [corpora[name] for name in recipe.stages[0].shares]
    teachers = {
        s.teacher: Teacher(s.teacher, checkpoint.parent) for s in recipe.stages if s.teacher
    }
    done, optimiser = restore(network, checkpoint)
    augmenter = Augmenter(example for corpus in labelled for example in corpus)
    recent: dict[str, list[float]] = defaultdict(list)
    words, began = 0, time.monotonic()
    remaining = islice(_steps(corpora, recipe, seed), done, None)
    for step, (stage, scale, batch) in enumerate(remaining, done + 1):
        if recipe.neurons and step == _last_unpruned(recipe) + 1:
            prune(network, pieces, (x for corpus in labelled for x in corpus[::8]))
            optimiser = _optimiser(network)
        random = Random(f"{seed} {step}")
        torch.manual_seed(random.getrandbits(32))
        rates = stage.encoder_rate, stage.head_rate
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * scale
        teacher = teachers.get(stage.teacher or "")
        batch = list(map(teacher.taught if teacher else parsed, batch))
        network.train(batch[0].labelled)  # dropout only slows the copying of a teacher
        if network.training or random.random() < VARIED:
            batch = [augmenter.vary(example, random) for example in batch]
        losses = step_loss(network, pieces, batch, random, teacher)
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
