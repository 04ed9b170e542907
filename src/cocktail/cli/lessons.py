"""What the commands that learn have in common: reading their inputs, and checking their gain."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cocktail.cli import terminal
from cocktail.errors import CocktailError

if TYPE_CHECKING:
    from cocktail.analysis.assumptions import Assumptions
    from cocktail.document import Document
    from cocktail.formats.inputs import Dialect
    from cocktail.heuristics.model import Model
    from cocktail.heuristics.rule import Scheme
    from cocktail.learning.adapting import Lesson
    from cocktail.learning.cases import Case
    from cocktail.learning.corpus import Text
    from cocktail.networks.network import Network


def check_outputs(
    outputs: Iterable[Path],
    corpus: Sequence[Path],
    dialect: "Dialect",
    others: Sequence[Path] = (),
    unlabelled: Sequence[Path] = (),
) -> None:
    """Before the work, not after it."""
    from cocktail.files import refuse_overwriting
    from cocktail.formats.inputs import find_inputs

    inputs = find_inputs(corpus, dialect) + (find_inputs(unlabelled) if unlabelled else [])
    for output in outputs:
        if output.is_dir() or not output.parent.is_dir():
            raise CocktailError(
                f"{output}: {'is a folder' if output.is_dir() else 'no such folder'}"
            )
        refuse_overwriting([output], [*others, *(file for item in inputs for file in item.files)])


def as_stated(model: str, scheme: "Scheme | None", singletons: bool | None) -> "Model":
    from cocktail.heuristics.model import load_model

    loaded = load_model(model)
    stated = {} if singletons is None else {"singletons": singletons}
    return loaded.in_scheme(scheme or loaded.scheme).model_copy(update=stated)


def as_texts(documents: "Sequence[Document]", network: str, partial: bool | None) -> "list[Text]":
    from cocktail.learning.corpus import Text, annotated, seems_partial
    from cocktail.networks.network import load_network

    if partial is None and (partial := seems_partial(annotated(documents))):
        terminal.say(
            'many a "he" or "she" is unmarked, so what is unmarked is taken for unknown, not wrong'
        )
    return [
        Text(document, load_network(network), bool(partial)) for document in annotated(documents)
    ]


def to_learn_from(
    corpus: Sequence[Path],
    dialect: "Dialect",
    model: str,
    network: str,
    partial: bool | None,
    hints: Path | None,
) -> "list[Text]":
    from cocktail.formats.inputs import read_documents
    from cocktail.hints import load_hints
    from cocktail.learning.corpus import annotated, corrected, in_pieces
    from cocktail.resolver import Resolver

    documents = read_documents(corpus, dialect)
    if hints:
        resolver, pins = Resolver.load(model, network=network), load_hints(hints)
        documents, partial = [corrected(each, resolver, pins) for each in documents], True
    return as_texts(in_pieces(annotated(documents)), network, partial)


def helps(before: "Model", lesson: "Lesson", texts: "Sequence[Text]") -> bool:
    from cocktail.learning.checking import check

    kept = "so the starting model is kept; --no-check learns anyway"
    if not (found := check(before, lesson, texts)):
        terminal.say(f"too little text to check on, {kept}")
        return False
    terminal.say(
        f"on {found.texts} held-out texts, CoNLL F1 before {100 * found.before:.1f} and after "
        f"{100 * found.after:.1f}, give or take {100 * found.error:.1f}"
        + f": no clear gain, {kept}"
        * (not found.gains)
    )
    return found.gains


def as_cases(texts: "Sequence[Text]", assumed: "Assumptions", given: bool) -> "list[Case]":
    return [text.case(assumed, given) for text in terminal.track(texts, "Reading")]


def read_passages(paths: Sequence[Path] | None, encoding: str, most: int) -> "list[Document]":
    from cocktail.formats.inputs import Dialect, read_documents
    from cocktail.learning.unlabelled import passages

    chosen, taken, total = passages(
        read_documents(paths, Dialect(encoding=encoding)) if paths else [], most
    )
    if taken < total:
        terminal.say(f"using {taken:,} of the {total:,} unlabelled words; --words sets the limit")
    return chosen


def label_passages(
    passages: "Sequence[Document]", network: "Network", assumed: "Assumptions", given: bool
) -> "list[Case]":
    from cocktail.learning.unlabelled import unlabelled_case

    return [
        unlabelled_case(part, network, assumed, given)
        for part in terminal.track(passages, "Unlabelled")
    ]
