"""Only prose is rewritten."""

from collections.abc import Iterable, Iterator

from cocktail.analysis.words import Words
from cocktail.output.edits import Substitution


def within_prose(substitutions: Iterable[Substitution], words: Words) -> Iterator[Substitution]:
    """Those that take no markup, code, formula or URL away."""
    for each in substitutions:
        if all(words.is_prose(start, end) for start, end, _ in each.changes):
            yield each
