"""The links of a response that are wrong, and the links of a key that it misses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cocktail.document import Span
from cocktail.output.chains import Chain, Mention


class Mistake(NamedTuple):
    missed: bool  # else wrong
    anaphor: Span
    antecedent: Span
    mention: Mention | None  # None if the response does not have the anaphor


class Key:
    def __init__(self, chains: Iterable[Iterable[Span]]) -> None:
        self.chains = [
            sorted({(a, b) for a, b in chain}, key=lambda s: (s[0], -s[1])) for chain in chains
        ]
        self._chains_of: dict[Span, set[int]] = defaultdict(set)
        for number, chain in enumerate(self.chains):
            for span in chain:
                self._chains_of[span].add(number)

    def joins(self, one: Span, other: Span) -> bool:
        """Whether both spans are exactly in one chain."""
        return bool(self._chains_of[one] & self._chains_of[other])

    def mistakes(self, response: Sequence[Chain]) -> list[Mistake]:
        mentions = {m.span: (chain.id, m) for chain in response for m in chain.mentions}
        wrong = (
            Mistake(False, m.span, m.link.antecedent, m)
            for _, m in mentions.values()
            if m.link and not self.joins(m.span, m.link.antecedent)
        )
        return sorted([*wrong, *self._missed(mentions)], key=lambda mistake: mistake.anaphor)

    def _missed(self, mentions: dict[Span, tuple[int, Mention]]) -> Iterator[Mistake]:
        """Each mention that shares a chain with none of the key's earlier ones."""
        for chain in self.chains:
            reached = set()
            for place, span in enumerate(chain):
                number, mention = mentions.get(span, (None, None))
                if place and (number is None or number not in reached):
                    yield Mistake(True, span, chain[place - 1], mention)
                reached.add(number)
