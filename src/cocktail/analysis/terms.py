"""The terms that a text defines, and the mentions that use them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cocktail.analysis.detection import Extent
from cocktail.analysis.mentions import Mentions
from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.document import Span
from cocktail.english import lexicon
from cocktail.english.definitions import Definition
from cocktail.english.pronouns import PRONOUNS

_MOST_ALIKE = 50  # terms with one first word, so that time stays linear


@dataclass(frozen=True)
class Terms:
    definitions: list[Definition]
    uses: dict[range, int]  # the words of each later use of a term, with its definition's host

    @classmethod
    def of(cls, words: Words, definitions: list[Definition]) -> "Terms":
        """A term means what its latest definition says."""
        by_opening: dict[str, list[Definition]] = defaultdict(list)
        uses: dict[range, int] = {}
        waiting, free_from = definitions[::-1], 0
        for word in range(len(words)) if definitions else ():
            while waiting and waiting[-1].end < word:
                known = by_opening[_spelling(words, waiting[-1].term[0])]
                known[:] = sorted([waiting.pop(), *known], key=lambda d: -len(d.term))[:_MOST_ALIKE]
            for host, term, _ in (
                by_opening.get(_spelling(words, word), ()) if word >= free_from else ()
            ):
                use = range(word, min(word + len(term), len(words)))
                if [_spelling(words, n) for n in use] == [_spelling(words, n) for n in term]:
                    free_from = use.stop
                    uses |= {use: host} if _stands_alone(words, use) else {}
                    break
        return cls(definitions, uses)

    def spans(self, words: Words) -> list[Span]:
        """What must be a mention: each use, and each host that has one."""
        needed = [*self.uses, *(range(host, host + 1) for host in set(self.uses.values()))]
        return [(int(words.start[use[0]]), int(words.end[use[-1]])) for use in needed]

    def without_the_defining(self, extents: list[Extent]) -> list[Extent]:
        """Where the mention takes in its `(the "Tenant")`, the term there is no second one."""
        last = {extent.anchor: extent.last for extent in extents}
        inside = {n for host, term, _ in self.definitions for n in term if n <= last.get(host, 0)}
        return [extent for extent in extents if extent.anchor not in inside]

    def by_mention(self, mentions: Mentions, quotation: Ints) -> Ints:
        """For each mention, the host that it is or that it names, or -1."""
        host_of = np.full(len(quotation), -1, np.int32)
        given = {term: host for host, term, _ in self.definitions}
        for use, host in (given | self.uses).items():
            host_of[use.start : use.stop] = host_of[host] = host
        hosts = np.where(mentions.coordination, -1, host_of[mentions.head])
        # Somebody whom the text quotes has a "we" of their own.
        return np.where((mentions.person < 3) & (quotation[mentions.anchor] >= 0), -1, hosts)


def _spelling(words: Words, word: int) -> str:
    """Capitals count, so that "the Lease" is not "a lease"; a "we" takes in "us" and "our"."""
    pronoun = PRONOUNS.get(words.lower[word])
    return pronoun.family if pronoun and words.forms[word] != "US" else words.forms[word]


def _stands_alone(words: Words, use: range) -> bool:
    """The Buyer is not "Buyer Common Stock", nor the Company "Acme Company"."""
    if words.lower[use[0]] in PRONOUNS:
        return True
    outside = (n for n in use if words.heads[n] not in use)
    if any(words.relations[n] in ("compound", "flat", "amod") for n in outside):
        return False
    before = use[0] - 1
    modified = words.heads[before] in use and words.relations[before] in ("compound", "amod")
    return not modified and words.lower[before] not in lexicon.INDEFINITE_ARTICLES
