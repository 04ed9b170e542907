"""Words a second on one core, from raw text to JSON, beside the first step of our peers.

The contenders take turns on each text, so that a busy machine slows them alike.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import json
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any
from unittest.mock import patch

import spacy
import typer

from cocktail import Resolver, resolver
from cocktail.formats.inputs import read_documents
from cocktail.networks.network import Network
from cocktail.resolution import decisions
from cocktail.resolution.proposals import Proposer

STAGES = {
    "network: reading words": (Network, "read"),
    "network: scoring pairs": (Network, "score_pairs"),
    "tokens and layout": (resolver, "read_words"),
    "mentions, cast and speakers": (resolver, "analyse"),
    "heuristics and evidence": (Proposer, "run"),
    "partition": (decisions, "resolve"),
}


def distilroberta() -> Callable[[str], object]:
    """The encoder of F-coref, and nothing else of it."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    name = "distilbert/distilroberta-base"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def encode(text: str) -> object:
        pieces = tokenizer(text, return_tensors="pt", verbose=False)["input_ids"]
        return [model(segment) for segment in pieces.split(512, 1)]

    return encode


def shares(run: Callable[[str], object], texts: list[str]) -> Counter[str]:
    """Each stage's own time, without that of the stages within it."""
    spent: Counter[str] = Counter()
    inside: list[str] = []

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            inside.append(name)
            began = time.process_time()
            value = function(*arguments)
            taken = time.process_time() - began
            spent[inside.pop()] += taken
            if inside:
                spent[inside[-1]] -= taken
            return value

        return call

    with ExitStack() as stack:
        for name, (owner, attribute) in STAGES.items():
            stack.enter_context(
                patch.object(owner, attribute, timed(name, getattr(owner, attribute)))
            )
        for text in texts:
            timed("names, rewriting and JSON", run)(text)
    return spent


def main(
    corpus: Path,
    spacy_model: str = "en_core_web_sm",
    with_torch: Annotated[
        bool, typer.Option(help="Time distilroberta-base on every tenth text.")
    ] = False,
    every: Annotated[int, typer.Option(help="Use one text in so many.")] = 1,
) -> None:
    documents = read_documents([corpus])[::every]
    ours = Resolver.load()
    contenders = {
        "cocktail": lambda text: json.dumps(ours.resolve(text).to_dict()),
        "en_core_web_sm": spacy.load(spacy_model),
    }
    if with_torch:
        contenders["distilroberta-base"] = distilroberta()
    for run in contenders.values():
        run("Nora Lind left. She waved.")
    seconds: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for number, document in enumerate(documents):
        for name, run in contenders.items():
            if name != "distilroberta-base" or number % 10 == 0:
                began = time.process_time()
                run(document.text)
                seconds[name] += time.process_time() - began
                words[name] += len(document.tokens)
    rates = {name: words[name] / seconds[name] for name in contenders}
    for name, rate in rates.items():
        print(
            f"{name:20} {rate:6.0f} words/s   "
            f"cocktail is {rates['cocktail'] / rate:.2f} times as fast"
        )
    spent = shares(contenders["cocktail"], [document.text for document in documents[::3]])
    for name, taken in spent.most_common():
        print(f"{name:30} {taken / spent.total():4.0%}")


if __name__ == "__main__":
    typer.run(main)
