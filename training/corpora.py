"""The corpora as training examples."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from cocktail.document import Document
from cocktail.english.labels import RELATIONS, TAGS
from cocktail.formats.brackets import BracketReader
from cocktail.formats.conllu import Treebank
from cocktail.formats.gap import Question
from cocktail.formats.inputs import read_documents
from cocktail.formats.tokenised import TokenView
from cocktail.networks.network import load_network
from training import raw
from training.examples import Choice, Example, Gold
from training.hard_cases import hard_cases
from training.splits import split_gap, split_gum, split_litbank
from training.winogrande import winogrande

_LITBANK_TYPES = {"PER": "person", "ORG": "organization", "VEH": "object"}
_LITBANK_TYPES |= dict.fromkeys(("FAC", "GPE", "LOC"), "place")


def load(data: Path, name: str) -> Iterator[Example]:
    """The part of a corpus that a network may learn from."""
    readers: dict[str, Callable[[], Iterator[Example]]] = {
        "gum": lambda: (gum(data, path) for path in split_gum(data / "gum")[0]),
        "ewt": lambda: (
            part
            for document in read_documents([data / "ewt" / "train.conllu"])
            for part in example(document).chunks(300)
        ),
        "litbank": lambda: (
            part
            for path in split_litbank(data / "litbank")[0]
            for part in litbank(data, path).chunks(1000)
        ),
        "gap": lambda: map(_gap, split_gap(data / "gap")[0]),
        "winogrande": lambda: winogrande(data / "winogrande" / "train.jsonl"),
        "wikipedia": lambda: raw.records(data, "wikipedia-articles", "wikipedia-openings"),
        "news": lambda: raw.records(data, "news"),
        "manuals": lambda: raw.records(data, "policies", "software"),
        "meetings": lambda: raw.records(data, "meetings"),
        "books": lambda: raw.books(data),
        "hard cases": hard_cases,
    }
    return readers[name]()


def parsed(passage: Example) -> Example:
    """Mentions are anchored by syntax, so a corpus that has none takes the bundled network's."""
    if passage.heads:
        return passage
    starts, paragraphs = np.array(passage.sentence_starts), np.array(passage.paragraph_starts)
    parser = load_network("small")
    reading = parser.read(passage.words, starts, paragraphs, passage.all_starts, "ontonotes")
    return replace(
        passage,
        sentence_starts=reading.starts_sentence.tolist(),
        tags=[TAGS[tag] for tag in reading.tag],
        heads=reading.head.tolist(),
        relations=[RELATIONS[relation] for relation in reading.relation],
    )


def example(document: Document) -> Example:
    """A document's words, with its syntax if it has any."""
    view = TokenView(document)
    places = range(len(view.words))
    starts = {sentence.start for sentence in view.sentences()}
    bare = Example(
        view.words,
        [place in starts for place in places],
        [place == 0 or place in view.paragraphs & starts for place in places],
        [view.speaker(place) for place in places],
    )
    bank = document.original
    if not isinstance(bank, Treebank):
        return bare
    rows = [bank.lines[line].split("\t") for line in bank.word_lines]
    labels = ((row[7], row[7].split(":")[0], "dep") for row in rows)
    return replace(
        bare,
        tags=[row[4] if row[4] in TAGS else "X" for row in rows],
        heads=bank.heads,
        relations=[next(label for label in each if label in RELATIONS) for each in labels],
        gold_syntax=True,
    )


def _golds(document: Document) -> list[Gold]:
    view = TokenView(document)
    return [
        Gold(*view.extent(mention.span), number, mention.type)
        for number, chain in enumerate(document.chains)
        for mention in chain
        if mention.start < mention.end
    ]


def gum(data: Path, path: Path) -> Example:
    own, converted = read_documents([path, data / "ontogum" / path.parent.name / path.name])
    mentions = {"ontonotes": _golds(converted), "muc": _golds(own)}
    return replace(example(own), mentions=mentions, groups=_groups(own, mentions["muc"]))


def _groups(document: Document, golds: list[Gold]) -> dict[int, list[int]]:
    """From SplitAnte, where "6<62" says that entity 6 is a member of entity 62."""
    bank, brackets = document.original, BracketReader(document.id, 0)
    assert isinstance(bank, Treebank)
    for word, line in enumerate(bank.word_lines):
        brackets.read("".join(re.findall(r"Entity=([^|]*)", bank.lines[line])), word, line)
    at = {(gold.first, gold.last): gold.chain for gold in golds}
    chains = {
        brackets.id_of(found.label): at[found.first, found.last] for found in brackets.finish()
    }
    groups = defaultdict(list)
    for listed in re.findall(r"SplitAnte=([\d<,]+)", "\n".join(bank.lines)):
        for member, group in (pair.split("<") for pair in listed.split(",")):
            groups[chains[group]].append(chains[member])
    return dict(groups)


def litbank(data: Path, path: Path) -> Example:
    (document,) = read_documents([path])
    starts = [sentence.start for sentence in TokenView(document).sentences()]

    def rows(layer: str, kind: str) -> list[list[str]]:
        text = (data / "litbank-layers" / layer / f"{path.stem}.ann").read_text(encoding="utf-8")
        return [line.split("\t")[1:] for line in text.splitlines() if line.startswith(kind)]

    def extent(row: list[str]) -> tuple[int, int]:
        return starts[int(row[1])] + int(row[2]), starts[int(row[3])] + int(row[4])

    marked = rows("mentions", "MENTION")
    types = {extent(row): _LITBANK_TYPES.get(row[6], "") for row in marked}
    golds = [
        gold._replace(type=types.get((gold.first, gold.last), "")) for gold in _golds(document)
    ]
    at = {(gold.first, gold.last): gold.chain for gold in golds}
    chain_of = {row[0]: at.get(extent(row), -1) for row in marked}
    named = {name: chain_of[mention] for mention, name in rows("mentions", "COREF")}
    speakers = {quotation: named.get(name, -1) for quotation, name in rows("quotations", "ATTRIB")}
    quotations = [
        Gold(*extent(row), speakers.get(row[0], -1)) for row in rows("quotations", "QUOTE")
    ]
    labels = {"litbank": golds}
    return replace(example(document), mentions=labels, quotations=quotations, narrative=True)


def _gap(snippet: Document) -> Example:
    question, view = snippet.original, TokenView(snippet)
    assert isinstance(question, Question)
    names = [(*view.extent(span), right) for span, right in question.names]
    return replace(example(snippet), choice=Choice(view.extent(question.pronoun)[0], names))
