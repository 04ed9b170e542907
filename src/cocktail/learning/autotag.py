"""AUTOTAG-COREF: from any coreference structure to its chain, and to every link that it implies.

The readers close each structure into its chain, with `formats.links.close_links`.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from cocktail.arrays import Ints
from cocktail.document import Document, Markable, Span
from cocktail.formats.records import dump
from cocktail.scoring.matching import distinct


def implied_links(document: Document) -> Iterator[tuple[Markable, Markable, bool]]:
    """Each anaphor with each earlier member of its chain, and whether that link is new."""
    for chain in document.chains:
        for place, anaphor in enumerate(chain):
            for before in range(place):
                yield anaphor, chain[before], before < place - 1


def link_records(document: Document) -> Iterator[str]:
    def phrase(mention: Markable) -> dict[str, Any]:
        text = document.text[mention.start : mention.end]
        return {"start": mention.start, "end": mention.end, "text": text}

    for anaphor, antecedent, new in implied_links(document):
        yield dump(
            {
                "id": document.id,
                "anaphor": phrase(anaphor),
                "antecedent": phrase(antecedent),
                "new": new,
            }
        )


def table(documents: Iterable[Document]) -> dict[str, Any]:
    """The paper's Table 1. A chain of m mentions has m - 1 links, and (m - 1)(m - 2) / 2 new."""
    sizes = [len(chain) for document in documents for chain in document.chains if len(chain) > 1]
    original, new = sum(m - 1 for m in sizes), sum((m - 1) * (m - 2) // 2 for m in sizes)
    return {
        "chains": len(sizes),
        "original_links": original,
        "new_links": new,
        "expansion_factor": new / original if original else 0.0,
        "longest_chain": max(sizes, default=1) - 1,
    }


def chain_numbers(document: Document, spans: Sequence[Span]) -> Ints:
    """The implied links, unlisted: two spans are linked just if their numbers are equal."""
    chains = distinct(document)
    number = {mention.span: n for n, chain in enumerate(chains) for mention in chain}
    return np.array([number.get(s, len(chains) + n) for n, s in enumerate(spans)], np.int32)
