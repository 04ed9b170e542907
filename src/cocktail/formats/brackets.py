"""The bracket notation that CoNLL-2012 and CorefUD share: `(1`, `1)` and `(1)`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cocktail.document import Document, Markable, check_depth
from cocktail.errors import CocktailError
from cocktail.formats.tokenised import crossing, report_loss

_BRACKET = re.compile(r"\(([^()|]+)(\))?|([^()|]++)\)|\||(.+)")


class Bracketed(NamedTuple):
    label: str  # the id, then any fields
    first: int
    last: int


class BracketReader:
    """Pairs up brackets. With `fields`, the id is that one of the label's hyphenated fields."""

    def __init__(self, name: str, id_field: int | None = None) -> None:
        self._name, self._id_field = name, id_field
        self._open: dict[str, list[tuple[int, int]]] = defaultdict(list)  # (found, line)
        self._found: list[Bracketed] = []
        self._depth = 0

    def read(self, cell: str, token: int, line: int) -> None:
        brackets = _BRACKET.findall(cell)
        if self._id_field is None:
            # The reference scorer opens all of a token's brackets before it closes any.
            brackets.sort(key=lambda bracket: bool(bracket[2]))
        for label, closed, closing, stray in brackets:
            if stray:
                raise CocktailError(f"{self._name}:{line}: {cell!r} is not coreference brackets")
            if closed:
                self._found.append(Bracketed(label, token, token))
            elif label:
                self._open[self.id_of(label)].append((len(self._found), line))
                self._found.append(Bracketed(label, token, -1))
                self._depth += 1
            elif closing:
                waiting = self._open[closing] or self._open[self.id_of(closing)]
                if not waiting:
                    raise CocktailError(
                        f"{self._name}:{line}: unbalanced brackets: {closing!r} closes, "
                        "but was never opened"
                    )
                place, _ = waiting.pop()
                self._found[place] = self._found[place]._replace(last=token)
                self._depth -= 1
        if brackets:
            check_depth(self._depth, f"{self._name}:{line}")

    def id_of(self, label: str) -> str:
        if self._id_field is None:
            return label.strip()
        return label.split("-")[: self._id_field + 1][-1]

    def finish(self) -> list[Bracketed]:
        unclosed = [(line, chain) for chain, rest in self._open.items() for _, line in rest]
        if unclosed:
            line, chain = min(unclosed)
            raise CocktailError(
                f"{self._name}:{line}: unbalanced brackets: {chain!r} opens, but is never closed"
            )
        return sorted(self._found, key=lambda found: (found.first, -found.last))


def nestable(document: Document, form: str, chains: list[list[Markable]]) -> list[list[Markable]]:
    """Brackets with one id can only nest, so mentions that cross within a chain must go."""
    crossers = [crossing(m for m in chain if not m.parts) for chain in chains]
    lost = [mention for chain in crossers for mention in chain]
    report_loss(document, form, "mentions that cross within one chain: left out", lost)
    return [
        [m for m in chain if m not in gone]
        for chain, gone in zip(chains, map(set, crossers), strict=True)
    ]


def bracket_cells(mentions: Iterable[tuple[str, str, int, int]]) -> dict[int, list[str]]:
    """The brackets of each token, from (id, label, first token, last token)."""
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for chain, label, first, last in sorted(mentions, key=lambda m: (m[2], -m[3])):
        opening[first].append(f"({label})" if first == last else f"({label}")
        if first != last:
            closing[last].append(f"{chain})")
    cells = {}
    for token in {*opening, *closing}:
        opens, closes = opening[token], closing[token][::-1]
        # CorefUD's order; "(1" before "2)" would also read as "(12)".
        stays_open = any(not bracket.endswith(")") for bracket in opens)
        cells[token] = closes + opens if stays_open else opens + closes
    return cells
