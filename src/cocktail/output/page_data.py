"""What the page's script knows of a document. A novel has many links, so each is just numbers."""

from collections import defaultdict
from typing import Any

from cocktail.document import Span
from cocktail.hints import checksum
from cocktail.output.annotated import Annotated
from cocktail.output.chains import Link
from cocktail.output.explanations import _telling
from cocktail.output.mistakes import Comparison
from cocktail.output.safety import visible
from cocktail.resolution.reasons import DESCRIPTIONS

_UNKNOWN = "A rule of the model that made this result."


class PageData:
    def __init__(self, annotated: Annotated, comparison: Comparison | None) -> None:
        self._annotated, self._comparison = annotated, comparison
        self._descriptions = defaultdict(
            lambda: _UNKNOWN, {**DESCRIPTIONS, **annotated.descriptions}
        )
        self._rules: dict[str, int] = {}
        self._found = {
            mention.span: (number, mention)
            for number, chain in enumerate(annotated.chains)
            for mention in chain.mentions
        }
        keyed = {span for chain in comparison.key.chains for span in chain} if comparison else set()
        spans = (span for span in self._found.keys() | keyed if span[0] < span[1])
        self.spans = sorted(spans, key=lambda span: (span[0], -span[1]))
        self._numbers = {span: number for number, span in enumerate(self.spans)}

    def content(self) -> dict[str, Any]:
        annotated, text = self._annotated, self._annotated.text
        places = {chain.id: number for number, chain in enumerate(annotated.chains)}
        spans = [*self.spans, *(quotation.span for quotation in annotated.quotations)]
        content = {
            "id": annotated.id,
            "checksum": checksum(text),
            "hints": annotated.hints.model_dump(mode="json", exclude_defaults=True),
            "entities": [[chain.name, chain.type] for chain in annotated.chains],
            "mentions": [self._mention(span) for span in self.spans],
            "quotations": [
                [
                    *q.span,
                    places.get(q.speaker or 0, -1),
                    _percent(q.confidence),
                    self._rule(q.rule),
                ]
                for q in annotated.quotations
            ],
            # A pin needs the true words, where the page shows control characters as escapes.
            "hidden": {f"{a}-{b}": text[a:b] for a, b in spans if visible(text[a:b]) != text[a:b]},
        }
        if comparison := self._comparison:
            content["key"] = [
                [self._numbers[span] for span in chain if span in self._numbers]
                for chain in comparison.key.chains
            ]
            content["errors"] = [
                [
                    fault,
                    self._numbers[span],
                    visible(text[slice(*other)][:200])
                    if fault == "edge" and other
                    else self._place(other),
                ]
                for fault, span, other in comparison.findings()
                if span in self._numbers
            ]
        return content | {"rules": [[name, self._descriptions[name]] for name in self._rules]}

    def _rule(self, name: str | None) -> int:
        return self._rules.setdefault(name, len(self._rules)) if name else -1

    def _place(self, span: Span | None) -> int | str:
        """A mention's number or, if it is not reported, its words."""
        if span in self._numbers:
            return self._numbers[span]
        return visible(self._annotated.text[slice(*span)][:200]) if span else ""

    def _mention(self, span: Span) -> list[Any]:
        entity, mention = self._found.get(span, (-1, None))
        return [*span, entity, *(self._link(mention.link) if mention and mention.link else ())]

    def _link(self, link: Link) -> list[Any]:
        """Its confidence, its match, its reasons in hundredths, and its runners-up."""
        shown = _telling(link, self._descriptions)
        reasons = [n for each in shown for n in (self._rule(each.name), round(100 * each.weight))]
        if not link.evidence:  # a stored result of the first release names rules, with no weights
            reasons = [n for name in link.heuristics[:3] for n in (self._rule(name), 0)]
        rivals = [
            [self._place(other.matched), _percent(other.confidence), self._rule(other.lost_to)]
            for other in link.runners_up
        ]
        return [_percent(link.confidence), self._place(link.matched), reasons, *rivals]


def _percent(chance: float) -> int:
    return round(100 * chance)
