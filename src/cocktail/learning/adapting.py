"""Adapting a model to a corpus: its conventions, and fresh counts for every setting."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar, cast

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.detection import predicted_extents
from cocktail.document import Document
from cocktail.english.labels import SCHEMES
from cocktail.errors import CocktailError
from cocktail.formats.gap import Question
from cocktail.heuristics.model import Model
from cocktail.heuristics.rule import Scheme
from cocktail.learning.cases import Case, prepare, words_of
from cocktail.learning.counting import count
from cocktail.learning.edits import fit_edits
from cocktail.networks.network import Network

_ENOUGH = 100  # mentions; fewer say too little about a corpus's conventions
_PROBE = 10_000  # words on which the schemes are tried
_MARGIN = 0.02  # of mention F1, by which another scheme must beat the model's own
Item = TypeVar("Item")


class Track(Protocol):
    """Shows the progress of a loop."""

    def __call__(self, items: Sequence[Item], description: str) -> Iterable[Item]: ...


def annotated(documents: Sequence[Document]) -> Sequence[Document]:
    for document in documents:
        if isinstance(document.original, Question):
            raise CocktailError(
                f"{document.where}: GAP marks one pronoun a text; learning needs whole chains"
            )
    if not any(chain[1:] for document in documents for chain in document.chains):
        where = documents[0].where if documents else "the corpus"
        raise CocktailError(f"{where}: no coreference chains to learn from")
    return documents


def with_conventions(
    model: Model,
    network: Network,
    documents: Sequence[Document],
    scheme: Scheme | None,
    singletons: bool | None,
) -> Model:
    """What is not stated is taken from the corpus."""
    chains = [chain for document in documents for chain in document.chains]
    enough = sum(map(len, chains)) >= _ENOUGH
    marks_singletons = sum(len(chain) == 1 for chain in chains) > 0.1 * len(chains)
    if scheme is None and enough:
        each = (model.model_copy(update={"scheme": name}).assumptions for name in SCHEMES)
        fit = {a.scheme: _mention_f1(documents, network, a, marks_singletons) for a in each}
        fit[model.scheme] += _MARGIN
        scheme = cast(Scheme, max(fit, key=fit.__getitem__))
    if singletons is None:
        singletons = marks_singletons if enough else model.singletons
    return model.model_copy(update={"scheme": scheme or model.scheme, "singletons": singletons})


def _mention_f1(
    documents: Sequence[Document], network: Network, assumed: Assumptions, singletons: bool
) -> float:
    shared = total = read = 0
    for document in documents[:: max(len(documents) // 10, 1)]:
        words = words_of(document, network, assumed.scheme, False)
        reading = words.reading
        chance = (
            reading.mention_chance if singletons else reading.opening_chance + reading.later_chance
        )
        found = {
            (e.start, e.end)
            for e in predicted_extents(words, assumed, ())
            if chance[e.anchor] > 0.5
        }
        shared += len(found.intersection(document.mention_spans))
        total += len(found) + len(document.mention_spans)
        if (read := read + len(words)) > _PROBE:
            break
    return 2 * shared / max(total, 1)


def prepare_both(
    documents: Sequence[Document], network: Network, assumed: Assumptions, track: Track
) -> dict[bool, list[Case]]:
    """The cases with predicted mentions and with given ones."""
    cases: dict[bool, list[Case]] = {False: [], True: []}
    for document in track(documents, "Reading"):
        words = words_of(document, network, assumed.scheme, False)
        cases[False].append(prepare(document, network, assumed, False, words))
        cases[True].append(
            prepare(document, network, assumed, True, words if document.tokens else None)
        )
    return cases


def count_all(
    model: Model, start: Model, cases: dict[bool, list[Case]], rules_only: bool, track: Track
) -> Model:
    """With `rules_only`, the counts that involve the network's score stay as they are."""
    settings = [
        (given, bare) for given in cases for bare in (False, True) if bare or not rules_only
    ]
    for given, bare in track(settings, "Counting"):
        model = fit_edits(count(model, cases[given], bare, start), cases[given], bare, start)
    return model
