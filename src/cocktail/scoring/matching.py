"""Deciding which mention of the response is which of the key."""

import re
from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import replace
from typing import Literal, TypeAlias

from cocktail.arrays import Floats
from cocktail.document import Document, Markable, Span, in_order
from cocktail.files import warn
from cocktail.scoring.metrics import tally

Match: TypeAlias = Literal["exact", "head", "min"]
_AFTER_HEAD = re.compile(r"[,(]|\s(?:of|in|on|at|for|from|with|to|by|that|who|which|whose)\s")


def compare(
    key: Document, response: Document, match: Match = "exact", singletons: bool = True
) -> Floats:
    """The tally of two documents with the same text."""
    ours, theirs = distinct(key), distinct(response)
    if not singletons:
        ours, theirs = ([chain for chain in side if len(chain) > 1] for side in (ours, theirs))
    matched: dict[Hashable, Hashable] = {}
    if match != "exact":
        key_mentions, mentions = ([m for chain in side for m in chain] for side in (ours, theirs))
        matched = _match(key_mentions, mentions, key.text, match)
    found = [[matched.get(m.place, m.place) for m in chain] for chain in theirs]
    wanted = [[m.place for m in chain] for chain in ours]
    if match == "min":
        # An optional mention counts only if the response has it.
        present = {place for chain in found for place in chain}
        kept = ([m.place for m in c if not m.optional or m.place in present] for c in ours)
        pairs = zip(kept, ours, strict=True)
        wanted = [chain for chain, whole in pairs if len(chain) >= min(len(whole), 2)]
    return tally(wanted, found)


def distinct(document: Document) -> list[list[Markable]]:
    """The chains, with a repeated mention left only in the chain that starts first."""
    seen: set[Hashable] = set()
    chains = []
    repeats: list[Markable] = []
    for chain in in_order(document.chains):
        kept: list[Markable] = []
        for mention in chain:
            (repeats if mention.place in seen else kept).append(mention)
            seen.add(mention.place)
        chains.append(kept)
    if repeats:
        example = document.text[repeats[0].start : repeats[0].end][:40]
        warn(
            f"{document.where}: repeated mentions ({len(repeats)}, such as {example!r}) "
            "count once, in the chain that starts first"
        )
    return [chain for chain in chains if chain]


def _match(
    key: list[Markable], response: list[Markable], text: str, match: Match
) -> dict[Hashable, Hashable]:
    """Pair off what is not exactly equal, one to one, the closest in extent first."""
    heads = {mention.place: mention.head if match == "head" else None for mention in key}
    shared = [mention for mention in response if mention.place in heads]
    exact = {m.place for m in shared if not _differ(m.head, heads[m.place])}
    anchors = sorted(
        (anchor, index)
        for index, mention in enumerate(key)
        if mention.place not in exact
        for anchor in (mention.minimal if match == "min" else ()) or _heads(mention, text, match)
    )
    options = []
    for mention in (mention for mention in response if mention.place not in exact):
        low, high = (bisect_left(anchors, ((edge, 0), 0)) for edge in mention.span)
        for (start, end), index in anchors[low:high]:
            wanted = key[index]
            if match == "min":
                fits = wanted.start <= mention.start and end <= mention.end <= wanted.end
            else:
                # With no head of its own on record, a mention need only hold the key's.
                head = mention.head if wanted.head else None
                fits = end <= mention.end and not _differ(head, (start, end))
                fits &= bool(head) or _shares_head(mention, wanted, text)
            if fits:
                distance = abs(mention.start - wanted.start) + abs(mention.end - wanted.end)
                options.append((distance, mention.place, wanted.place))
    matched: dict[Hashable, Hashable] = {}
    taken = set()
    for _, place, key_place in sorted(options):
        if place not in matched and key_place not in taken:
            matched[place] = key_place
            taken.add(key_place)
    # The same words with another head are another mention.
    return {m.place: (m.place, m.head) for m in shared if m.place not in exact} | matched


def _differ(one: Span | None, other: Span | None) -> bool:
    """Two heads are the same token if they overlap, since the sides may be tokenised apart."""
    return bool(one and other and (one[1] <= other[0] or other[1] <= one[0]))


def _heads(mention: Markable, text: str, match: Match) -> tuple[Span, ...]:
    """The file's head; else MIN; else the last word before a comma, preposition or clause."""
    if mention.head:
        return (mention.head,)
    if mention.minimal or match == "min":
        return mention.minimal
    cut = _AFTER_HEAD.search(text, mention.start + 1, mention.end)
    words = re.finditer(
        r"(?<!['’])\b\w+", text[mention.start : cut.start() if cut else mention.end]
    )
    return tuple((mention.start + word.start(), mention.start + word.end()) for word in words)[-1:]


def _shares_head(mention: Markable, wanted: Markable, text: str) -> bool:
    """A mention that reaches left of the key's may be headed there, as "the top of X" is."""
    ours = _heads(replace(mention, head=None), text, "head")
    return all(wanted.start <= start and end <= wanted.end for start, end in ours)
