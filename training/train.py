"""The training loop: seeded, with a checkpoint to resume from."""

import itertools
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import torch

from cocktail.networks.pieces import Pieces
from training.augment import Augmenter
from training.examples import Example
from training.network import Network
from training.objective import step_loss
from training.prune import KEPT, prune

# Of every step; the words of a step are about 900 for GUM and LitBank, and 600 otherwise.
SHARES = {"gum": 0.40, "litbank": 0.17, "ewt": 0.26, "gap": 0.17}
SYNTAX_FIRST = 0.04  # LitBank and GAP need the network's own parse, so they join after this share
ENCODER_RATE, HEAD_RATE = 2.5e-4, 1.2e-3
PRUNED_AFTER = 0.455  # of the steps; the rest make up for what pruning costs


def schedule(corpora: dict[str, list[Example]], steps: int, seed: int) -> list[list[Example]]:
    """The batch of every step, so that a resumed run goes on exactly as an unbroken one."""
    random = Random(seed)
    queues: dict[str, list[Example]] = defaultdict(list)
    batches = []
    for step in range(steps):
        names = ["gum", "ewt"] if step < SYNTAX_FIRST * steps else list(SHARES)
        (name,) = random.choices(names, [SHARES[name] for name in names])
        batch: list[Example] = []
        while sum(len(example.words) for example in batch) < 520:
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
    slow = [*network.encoder.layers.parameters(), *network.encoder.positions.parameters()]
    fast = [p for p in network.parameters() if p.requires_grad and all(p is not q for q in slow)]
    groups = [{"params": slow}, {"params": fast}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def train(
    corpora: dict[str, list[Example]],
    base: Path,
    pieces: Pieces,
    checkpoint: Path,
    steps: int,
    seed: int,
) -> Network:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    saved = torch.load(checkpoint) if checkpoint.exists() else {"step": 0}
    done, last_whole = saved["step"], round(PRUNED_AFTER * steps)
    network = Network(KEPT) if done > last_whole else Network()
    optimiser = _optimiser(network)
    if done:
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
    else:
        network.encoder.load_base(base / "model.safetensors")
    augmenter = Augmenter(example for corpus in corpora.values() for example in corpus)
    recent: dict[str, list[float]] = defaultdict(list)
    words, began = 0, time.monotonic()
    for step, batch in enumerate(schedule(corpora, steps, seed)[done:], done + 1):
        if step == last_whole + 1:
            prune(network, pieces, (x for corpus in corpora.values() for x in corpus[::8]))
            optimiser = _optimiser(network.train())
        random = Random(f"{seed} {step}")
        torch.manual_seed(random.getrandbits(32))
        warmth = (step - last_whole) / 0.01 if step > last_whole else step / 0.03
        scale = min(warmth / steps, 1, (steps + 1 - step) / (0.75 * steps))
        for group, rate in zip(optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * scale
        losses = step_loss(network, pieces, [augmenter.vary(x, random) for x in batch], random)
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        words += sum(len(example.words) for example in batch)
        for name, loss in losses.items():
            recent[name].append(loss.item())
        if step % 50 == 0 or step == steps:
            means = " ".join(f"{k} {sum(v) / len(v):.3f}" for k, v in sorted(recent.items()))
            print(
                f"{step}/{steps} {words / (time.monotonic() - began):.0f} words/s {means}",
                flush=True,
            )
            recent.clear()
            words, began = 0, time.monotonic()
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    return network.eval()
