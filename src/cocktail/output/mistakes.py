"""The links of a response that are wrong, and the links of a key that it misses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from cocktail.document import Span
from cocktail.output.chains import Chain, Mention
from cocktail.scoring.metrics import summarise, tally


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


Fault: TypeAlias = Literal["missed-mention", "missed-link", "wrong-link", "edge"]


class Finding(NamedTuple):
    fault: Fault
    span: Span  # the response's, where it has one
    other: Span | None  # the mention that it is linked to or should be, or the key's own span


class Comparison:
    """A response against a key, for the page. A span that differs only at its edge is one fault,
    and is then judged as if it were the key's."""

    def __init__(self, chains: Iterable[Iterable[Span]], response: Sequence[Chain]) -> None:
        exact, self._response = Key(chains), response
        self._score_against = exact.chains
        self._mentions = {m.span: m for chain in response for m in chain.mentions}
        self._edges = self._pair_edges({span for chain in exact.chains for span in chain})
        self.key = Key([self._edges.get(span, span) for span in chain] for chain in exact.chains)

    def _pair_edges(self, wanted: set[Span]) -> dict[Span, Span]:
        """For a key's span that was not found, an extra one with the same start or end."""
        extra: dict[tuple[int, int], list[Mention]] = defaultdict(list)
        for mention in (m for span, m in self._mentions.items() if span not in wanted):
            for side in enumerate(mention.span):
                extra[side].append(mention)
        paired: dict[Span, Span] = {}
        for start, end in sorted(wanted - self._mentions.keys()):
            near = (m for side in enumerate((start, end)) for m in extra[side])
            same = [
                m for m in near if start <= (m.head or m.span)[0] < end and m.kind != "possessive"
            ]
            if best := min(same, key=lambda m: abs(len(m.text) - end + start), default=None):
                paired[start, end] = best.span
                for side in enumerate(best.span):
                    extra[side].remove(best)
        return paired

    def findings(self) -> list[Finding]:
        found = [Finding("edge", ours, theirs) for theirs, ours in self._edges.items()]
        absent = {span for chain in self.key.chains for span in chain} - self._mentions.keys()
        found += [Finding("missed-mention", span, None) for span in absent]
        for each in self.key.mistakes(self._response):
            if each.mention:
                fault: Fault = "missed-link" if each.missed else "wrong-link"
                found.append(Finding(fault, each.anaphor, each.antecedent))
        return sorted(found, key=lambda finding: finding.span)

    def scores(self) -> dict[str, float]:
        """F1 by exact spans, as `cocktail score` gives it."""
        ours = [[mention.span for mention in chain.mentions] for chain in self._response]
        scores = summarise([tally(_distinct(self._score_against), _distinct(ours))])
        named = {"MUC": "muc", "B-cubed": "bcub", "CEAF-e": "ceafe"}
        return {"CoNLL": scores["conll"]} | {k: scores[name]["f1"] for k, name in named.items()}


def _distinct(chains: list[list[Span]]) -> list[list[Span]]:
    owner = {span: number for number, chain in reversed(list(enumerate(chains))) for span in chain}
    kept = ([span for span in chain if owner[span] == n] for n, chain in enumerate(chains))
    return [chain for chain in kept if chain]
