"""The research format: tokenised sentences, and clusters of inclusive token spans."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, StrictInt

from cocktail.document import Chains, Document, Markable, in_order
from cocktail.errors import CocktailError
from cocktail.formats.records import dump, parse
from cocktail.formats.tokenised import TokenView, fitted, from_sentences

_Clusters = list[list[tuple[StrictInt, StrictInt]]]


class _Record(BaseModel):
    doc_key: str | int | None = None
    sentences: list[list[str]]
    speakers: list[list[str | int | None]] | None = None
    clusters: _Clusters | None = None
    predicted_clusters: _Clusters | None = None


@dataclass(frozen=True)
class Original:
    record: dict[str, Any]
    predicted: Chains | None


def read_line(line: str, place: str, default_id: str) -> Document:
    record, checked = parse(line, place, _Record)
    builder = from_sentences(checked.sentences, checked.speakers, place)

    def chains(clusters: _Clusters) -> Chains:
        for first, last in (span for cluster in clusters for span in cluster):
            if not 0 <= first <= last < len(builder.tokens):
                raise CocktailError(
                    f"{place}: the span [{first}, {last}] is outside the "
                    f"{len(builder.tokens)} tokens"
                )
        return in_order(
            [Markable(*builder.span(*span)) for span in cluster] for cluster in clusters
        )

    predicted = None if checked.predicted_clusters is None else chains(checked.predicted_clusters)
    return builder.document(
        default_id if checked.doc_key is None else str(checked.doc_key),
        chains=predicted or () if checked.clusters is None else chains(checked.clusters),
        source=place,
        named=checked.doc_key is not None,
        original=Original(record, predicted),
    )


def write(document: Document, _ordinal: int) -> str:
    if isinstance(document.original, Original):
        return dump(document.original.record)
    view = TokenView(document)
    return dump({**_record(view), "clusters": _clusters(view, document)})


def write_prediction(given: Document, resolved: Document) -> str:
    """The input with `predicted_clusters` added; its own clusters stay."""
    view = TokenView(resolved)
    if isinstance(given.original, Original):
        record = given.original.record
    else:
        view = TokenView(replace(resolved, chains=given.chains + resolved.chains))
        record = _record(view)
        if given.chains:
            record["clusters"] = _clusters(view, given)
    return dump({**record, "predicted_clusters": _clusters(view, resolved)})


def _record(view: TokenView) -> dict[str, Any]:
    sentences = view.sentences()
    return {
        **view.document.fields,
        "doc_key": view.document.id,
        "sentences": [[view.words[token] for token in sentence] for sentence in sentences],
        "speakers": [[view.speaker(token) or "-" for token in sentence] for sentence in sentences],
    }


def _clusters(view: TokenView, document: Document) -> list[list[tuple[int, int]]]:
    return [[view.extent(m.span) for m in chain] for chain in fitted(document, "jsonlines")]
