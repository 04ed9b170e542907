"""Lining a response up with its key, whatever their formats."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from unicodedata import normalize

import numpy as np

from cocktail.arrays import Ints
from cocktail.document import Document, Markable, Span
from cocktail.errors import CocktailError
from cocktail.files import warn
from cocktail.formats import jsonlines
from cocktail.formats.brat import file_stem
from cocktail.formats.tokenised import STAND_IN, UNWRITABLE, TokenView


def pair_documents(
    keys: Sequence[Document],
    responses: Sequence[Document],
    sides: tuple[str, str] = ("key", "response"),
) -> list[tuple[Document, Document]]:
    """Each key with its response, the response's mentions moved onto the key's text."""
    if not keys:
        raise CocktailError(f"the {sides[0]} holds no documents")
    for side in (keys, responses):
        seen: dict[str, Document] = {}
        for document in side:
            if seen.setdefault(document.id, document) is not document:
                raise CocktailError(f"{document.where}: a second document named {document.id!r}")
    waiting = {response.id: response for response in responses}
    key_ids = {key.id for key in keys}
    pairs = []
    for index, key in enumerate(keys):
        # jsonlines names CoNLL's part 0 "name_0", and brat's names are safe file names.
        names = [f"{key.id}_0", key.id.removesuffix("_0"), file_stem(key.id)]
        if len(keys) == len(responses) and not (key.named and responses[index].named):
            names.append(responses[index].id)
        names = [key.id, *(name for name in names if name not in key_ids)]
        name = next((name for name in names if name in waiting), None)
        if name is None:
            raise CocktailError(f"{key.where}: the {sides[1]} has no document {key.id!r}")
        pairs.append((key, _onto(key, waiting.pop(name))))
    for response in waiting.values():
        raise CocktailError(f"{response.where}: the {sides[0]} has no document {response.id!r}")
    return pairs


def _onto(key: Document, response: Document) -> Document:
    original, chains = response.original, response.chains
    if isinstance(original, jsonlines.Original) and original.predicted is not None:
        chains = original.predicted
    if key.text == response.text:
        return replace(response, chains=chains)
    move = _mapping(key, response)

    def moved(mention: Markable) -> Markable:
        start, end = move(mention.span)
        parts, head = tuple(map(move, mention.parts)), mention.head and move(mention.head)
        return replace(mention, start=min(start, end), end=end, parts=parts, head=head)

    chains = tuple(tuple(map(moved, chain)) for chain in chains)
    return replace(response, text=key.text, chains=chains)


def _mapping(key: Document, response: Document) -> Callable[[Span], Span]:
    """By the characters that are not white space or, failing that, by token."""
    (ours, here), (theirs, there) = _characters(key.text), _characters(response.text)
    if ours == theirs:
        starts, ends = [*here.tolist(), len(key.text)], [0, *(here + 1).tolist()]
        return lambda span: (starts[there.searchsorted(span[0])], ends[there.searchsorted(span[1])])
    if key.tokens and response.tokens:
        return _by_token(TokenView(key), TokenView(response))
    same = sum(1 for _ in takewhile(bool, map(operator.eq, ours, theirs)))
    near = [
        document.text[max(places[same] - 15, 0) : places[same] + 20] if same < len(places) else ""
        for document, places in ((key, here), (response, there))
    ]
    raise CocktailError(
        f"{response.where}: the text of {key.id!r} differs from the key's: "
        f"{near[1] or 'its end'!r} against {near[0] or 'its end'!r}"
    )


def _characters(text: str) -> tuple[str, Ints]:
    """All but white space, and the offset of each, in a form that no writer of ours changes."""
    text = UNWRITABLE.sub(STAND_IN, text)
    forms = {character: normalize("NFD", character).strip() for character in set(text)}
    pieces = [forms[character] for character in text]
    return "".join(pieces), np.arange(len(text)).repeat(list(map(len, pieces)))


def _by_token(key: TokenView, response: TokenView) -> Callable[[Span], Span]:
    """The reference scorer's own cases rename words that are in no key mention; allow just that."""
    pairs = list(zip([*key.words, "(the end)"], [*response.words, "(the end)"], strict=False))
    differing = [token for token, (ours, theirs) in enumerate(pairs) if ours != theirs]
    first = differing[0] if differing else len(pairs) - 1
    message = (
        f"{response.document.where}: token {first + 1} of {key.document.id!r} is "
        f"{pairs[first][1]!r}, but {pairs[first][0]!r} in the key"
    )
    extents = (key.extent(mention.span) for mention in key.document.markables)
    mentioned = {token for start, last in extents for token in range(start, last + 1)}
    if len(key.words) != len(response.words) or mentioned.intersection(differing):
        raise CocktailError(message)
    warn(f"{message}; it is in no key mention, so tokens are paired by position")

    def move(span: Span) -> Span:
        start, last = response.extent(span)
        return key.tokens[min(start, len(key.tokens) - 1)][0], key.tokens[max(last, 0)][1]

    return move
