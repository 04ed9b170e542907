"""The corpora as training examples."""

import itertools
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cocktail.document import Document
from cocktail.english.labels import RELATIONS, TAGS
from cocktail.formats.conllu import Treebank
from cocktail.formats.gap import Question
from cocktail.formats.inputs import read_documents
from cocktail.formats.tokenised import TokenView
from training.examples import Choice, Example, Gold
from training.splits import split_gap, split_gum, split_litbank

_LITBANK_TYPES = {"PER": "person", "ORG": "organization", "VEH": "object"}
_LITBANK_TYPES |= dict.fromkeys(("FAC", "GPE", "LOC"), "place")


def load(data: Path) -> dict[str, list[Example]]:
    ewt = read_documents([data / "ewt" / "train.conllu"])
    novels = (_litbank(data, path) for path in split_litbank(data / "litbank")[0])
    return {
        "gum": [gum(data, path) for path in split_gum(data / "gum")[0]],
        "ewt": [part for document in ewt for part in _chunks(example(document), 300)],
        "litbank": [part for novel in novels for part in _chunks(novel, 1000)],
        "gap": [_gap(snippet) for snippet in split_gap(data / "gap")[0]],
    }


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
    return replace(example(own), mentions={"ontonotes": _golds(converted), "muc": _golds(own)})


def _litbank(data: Path, path: Path) -> Example:
    (document,) = read_documents([path])
    starts = [sentence.start for sentence in TokenView(document).sentences()]
    layer = data / "litbank-layers" / "mentions" / path.with_suffix(".ann").name
    types = {
        (starts[int(row[2])] + int(row[3]), starts[int(row[4])] + int(row[5])): row[7]
        for row in (line.split("\t") for line in layer.read_text(encoding="utf-8").splitlines())
        if row[0] == "MENTION"
    }
    golds = [
        gold._replace(type=_LITBANK_TYPES.get(types.get(gold[:2], ""), ""))
        for gold in _golds(document)
    ]
    return replace(example(document), mentions={"litbank": golds})


def _gap(snippet: Document) -> Example:
    question, view = snippet.original, TokenView(snippet)
    assert isinstance(question, Question)
    names = [(*view.extent(span), right) for span, right in question.names]
    return replace(example(snippet), choice=Choice(view.extent(question.pronoun)[0], names))


def _chunks(whole: Example, size: int) -> Iterator[Example]:
    """Parts of about equal size, cut at sentence starts."""
    total = len(whole.words)
    count = max(round(total / size), 1)
    starts = [place for place, start in enumerate(whole.sentence_starts) if start] + [total]
    cuts = sorted({starts[bisect_left(starts, total * n // count)] for n in range(count + 1)})
    for start, end in itertools.pairwise(cuts):
        yield whole.cut(start, end)
