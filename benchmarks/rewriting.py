"""How much of the rewritten text is right, at each line of `--edit-confidence`.

The resolver gets raw text, with no tokens, sentences or speakers. The edit of a third-person
pronoun is right if the pronoun's gold chain holds a noun phrase that the new words come from.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import typer

from cocktail import Resolver, Result
from cocktail.document import Document, Span
from cocktail.formats.inputs import read_documents
from cocktail.output.rewriting import EDIT_CONFIDENCE

LINES = sorted({0, 0.5, EDIT_CONFIDENCE, 0.8, 0.9})
THIRD = re.compile(r"he|him|his|she|hers?|its?|they|them|theirs?", re.I)
_PRONOUN = re.compile(rf"{THIRD.pattern}|i|me|my|we|us|our|you|your|this|that|\w+sel(f|ves)", re.I)
_CLOSING = re.compile(r"[.,;:!?%)\]”’]|['’](s|d|ll|re|ve|m)|n['’]t")
_SLIGHT = {"the", "a", "an", "s", "this", "that", "these", "those", "is", "has", "have", "are"}


def typed(document: Document) -> tuple[str, list[list[Span]]]:
    """The tokens as a person would type them, and the gold chains in that text."""
    text, starts, ends, quoted = "", {}, {}, False
    sentences = set(document.sentences)
    for start, end in document.tokens:
        word = document.text[start:end]
        if text and start in sentences and not re.search(r"[.!?][\"”’')\]]*$", text[-4:]):
            text += "\n\n"
        closes = _CLOSING.fullmatch(word) or (word == '"' and quoted)
        opened = text[-1:] in ("", "\n", "(", "[", "“", "$") or (text[-1] == '"' and quoted)
        quoted ^= word == '"'
        text += "" if closes or opened else " "
        starts[start], ends[end] = len(text), len(text) + len(word)
        text += word
    return text, [[(starts[m.start], ends[m.end]) for m in chain] for chain in document.chains]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - _SLIGHT


def _alike(one: Span, other: Span) -> bool:
    """The same phrase, give or take a modifier on one side."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    both = max(one[1], other[1]) - min(one[0], other[0])
    return shared > 0 and (one[0] == other[0] or 2 * shared >= both)


def _spells(written: str, new: set[str], gold: str) -> bool:
    """The gold phrase has the new words, or is the last part of the new name."""
    last = [word for word in re.findall(r"\w+", written) if word.lower() in new][-1:]
    short = _words(gold) <= new and gold.istitle() and gold.split()[-1:] == last
    return short or new == _words(gold)


def nouns_of(text: str, gold: Sequence[Sequence[Span]]) -> dict[int, list[Span]]:
    """The noun phrases in each third-person pronoun's chain, by where the pronoun starts."""
    found = {}
    for chain in gold:
        nouns = [(a, b) for a, b in chain if not _PRONOUN.fullmatch(text[a:b])]
        found |= {a: nouns for a, b in chain if nouns and THIRD.fullmatch(text[a:b])}
    return found


def verdicts(result: Result, nouns: dict[int, list[Span]]) -> Iterator[tuple[float, bool]]:
    """Each edit's confidence, and whether it is right. The corpus marks no groups."""
    chains = {chain.id: chain for chain in result.chains if not chain.members}
    for edit in result.rewrite(edit_confidence=0).edits:
        if THIRD.fullmatch(edit.old) and edit.chain in chains:
            new, named = _words(edit.new) - _words(edit.old), nouns.get(edit.start, [])
            sources = [m.span for m in chains[edit.chain].mentions if new and new <= _words(m.text)]
            right = any(_alike(source, noun) for source in sources for noun in named)
            right |= any(_spells(edit.new, new, result.text[a:b]) for a, b in named)
            yield edit.confidence, right


def main(data: Path, network: str = "small", splits: str = "dev,test") -> None:
    resolver, pronouns = Resolver.load(network=network), 0
    judged: list[tuple[float, bool]] = []
    for document in read_documents([data / "ontogum" / split for split in splits.split(",")]):
        text, gold = typed(document)
        nouns = nouns_of(text, gold)
        judged += verdicts(resolver.resolve(text), nouns)
        pronouns += len(nouns)
    confidence, right = np.array(judged).T
    print("| line | edits | right | mean confidence | covered |\n|---|---|---|---|---|")
    for line in LINES:
        made = confidence >= line
        shares = right[made].mean(), confidence[made].mean(), right[made].sum() / pronouns
        print(f"| {line:g} | {made.sum()} |", *(f"{100 * share:.1f} |" for share in shares))


if __name__ == "__main__":
    typer.run(main)
