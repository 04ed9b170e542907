"""The research format: tokenised sentences, and clusters of inclusive token spans."""

import re
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from pydantic import BaseModel, Field, StrictInt

from cocktail.document import Chains, Document, Markable, in_order
from cocktail.errors import CocktailError
from cocktail.files import warn
from cocktail.formats.records import Clusters, dump, validated, with_fields
from cocktail.formats.tokenised import TextBuilder, TokenView, fitted, from_sentences

_Speaker: TypeAlias = str | int | None
_PART = re.compile(r"(.+)_(0|[1-9][0-9]{0,2})")  # how e2e-coref names a part of a CoNLL document
_FRAMING = ("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>")
_PIECE_MARK = re.compile(r"^(?:##|Ġ|▁)(?=.)")


class _Record(BaseModel):
    doc_key: str | int | None = None
    sentences: list[list[str]]
    speakers: list[list[_Speaker]] | None = None
    clusters: Clusters | None = None
    predicted_clusters: Clusters | None = None
    subtoken_map: list[StrictInt] | None = None
    sentence_map: list[StrictInt] | None = None


class _Tokens(_Record):
    sentences: list[list[str]] = Field(alias="tokens")


@dataclass(frozen=True)
class Original:
    record: dict[str, Any]
    predicted: Chains | None
    pieces: list[list[int]] | None = None  # of each word, where the record counts word pieces


def is_tokenised(record: dict[str, Any]) -> bool:
    return "sentences" in record or "tokens" in record


def read(record: dict[str, Any], place: str, default_id: str) -> Document:
    checked, unsplit = _checked(record, place)
    builder = from_sentences(checked.sentences, checked.speakers, place)
    count, pieces = len(builder.tokens), None
    word_of: dict[int, int] = {}
    if _in_pieces(checked):
        builder, pieces = _words(checked, place)
        word_of = {piece: word for word, own in enumerate(pieces) for piece in own}
        unsplit = checked.sentence_map is None

    def markable(first: int, last: int) -> Markable:
        if not 0 <= first <= last < count:
            raise CocktailError(
                f"{place}: the span [{first}, {last}] is outside the {count} tokens"
            )
        if pieces is not None:
            if first not in word_of or last not in word_of:
                raise CocktailError(f"{place}: the span [{first}, {last}] has an end on no word")
            first, last = word_of[first], word_of[last]
        return Markable(*builder.span(first, last))

    def chains(clusters: Clusters) -> Chains:
        return in_order([markable(*span) for span in cluster] for cluster in clusters)

    predicted = None if checked.predicted_clusters is None else chains(checked.predicted_clusters)
    if checked.clusters is None and predicted is None:
        for key in (key for key in record if key.endswith("clusters") and record[key]):
            warn(f"{place}: {key!r} is not read; chains go under 'clusters'")
    part = _PART.fullmatch(str(checked.doc_key))
    return builder.document(
        default_id if checked.doc_key is None else str(checked.doc_key),
        chains=predicted or () if checked.clusters is None else chains(checked.clusters),
        source=place,
        named=checked.doc_key is not None,
        original=Original(record, predicted, pieces),
        part=(part[1], int(part[2])) if part else None,
        **({"sentences": ()} if unsplit else {}),
    )


def _checked(record: dict[str, Any], place: str) -> tuple[_Record, bool]:
    """The record as sentences, and whether it gave one flat list of tokens in their place."""
    if "sentences" in record or "tokens" not in record:
        return validated(record, _Record, place), False
    flat = {
        key: [value]
        for key in ("tokens", "speakers")
        if isinstance(value := record.get(key), list) and value and not isinstance(value[0], list)
    }
    return validated(record | flat, _Tokens, place), "tokens" in flat


def _in_pieces(record: _Record) -> bool:
    segments = record.sentences
    framed = any(segment[:1] + segment[-1:] == ["[CLS]", "[SEP]"] for segment in segments)
    return framed or record.subtoken_map is not None


def _words(record: _Record, place: str) -> tuple[TextBuilder, list[list[int]]]:
    """The words of a record that was prepared for BERT, and the pieces of each."""
    pieces = [piece for segment in record.sentences for piece in segment]
    speakers = [speaker for segment in record.speakers or () for speaker in segment]
    word_of, sentence_of = record.subtoken_map, record.sentence_map
    for key, numbers in (("subtoken_map", word_of), ("sentence_map", sentence_of)):
        if numbers is not None and len(numbers) != len(pieces):
            raise CocktailError(f"{place}: {key} must have one entry for each word piece")
    words: list[list[int]] = []
    for index, piece in enumerate(pieces):
        if piece in _FRAMING:
            continue
        if words and (word_of[index] == word_of[words[-1][0]] if word_of else piece[:2] == "##"):
            words[-1].append(index)
        else:
            words.append([index])
    builder, sentence = TextBuilder(), None
    for own in words:
        before, sentence = sentence, sentence_of[own[0]] if sentence_of else 0
        speaker = speakers[own[0]] if speakers else None
        word = "".join(_PIECE_MARK.sub("", pieces[index]) for index in own)
        builder.add(word, None if speaker is None else str(speaker), sentence=sentence != before)
    return builder, words


def write(document: Document, _ordinal: int) -> str:
    if isinstance(document.original, Original):
        return dump(document.original.record)
    view = TokenView(document)
    return dump(with_fields(document, {**_record(view), "clusters": _clusters(view, document)}))


def write_prediction(given: Document, resolved: Document) -> str:
    """The input with `predicted_clusters` added; its own clusters stay."""
    if isinstance(given.original, Original):
        clusters = _clusters(TokenView(resolved), resolved)
        if pieces := given.original.pieces:
            clusters = [[(pieces[a][0], pieces[b][-1]) for a, b in chain] for chain in clusters]
        return dump({**given.original.record, "predicted_clusters": clusters})
    view = TokenView(replace(resolved, chains=given.chains + resolved.chains))
    record = _record(view)
    if given.chains:
        record["clusters"] = _clusters(view, given)
    return dump(with_fields(given, {**record, "predicted_clusters": _clusters(view, resolved)}))


def _record(view: TokenView) -> dict[str, Any]:
    document, sentences = view.document, view.sentences()
    name, part = document.part or (document.id, None)
    return {
        "doc_key": name if part is None else f"{name}_{part}",
        "sentences": [[view.words[token] for token in sentence] for sentence in sentences],
        "speakers": [[view.speaker(token) or "-" for token in sentence] for sentence in sentences],
    }


def _clusters(view: TokenView, document: Document) -> Clusters:
    return [[view.extent(m.span) for m in chain] for chain in fitted(document, "jsonlines")]
