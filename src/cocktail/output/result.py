"""What resolving a text gives."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from cocktail.document import Span
from cocktail.formats.records import RESULT_VERSION
from cocktail.output import listing
from cocktail.output.chains import Chain
from cocktail.output.edits import Rewritten, Substitution, Unit, rewrite


@dataclass(frozen=True)
class Result:
    id: str
    text: str = field(repr=False)
    chains: list[Chain]
    _substitutions: list[Substitution] = field(repr=False)
    _descriptions: Mapping[str, str] = field(repr=False)

    @cached_property
    def resolved_text(self) -> str:
        return self.rewrite().text

    def rewrite(self, *, nominals: bool = False, first_in: Unit | None = None) -> Rewritten:
        """The text with names for its third-person pronouns, and the edits that make it.

        `nominals` replaces definite nominals and short names too. `first_in` replaces only each
        chain's first in every "sentence" or "paragraph".
        """
        return rewrite(self.text, self._substitutions, nominals, first_in)

    def to_dict(
        self, *, nominals: bool = False, first_in: Unit | None = None, edits: bool = False
    ) -> dict[str, Any]:
        rewritten = self.rewrite(nominals=nominals, first_in=first_in)
        return {
            "id": self.id,
            "text": self.text,
            "resolved_text": rewritten.text,
            "chains": [chain.to_dict() for chain in self.chains],
            **({"edits": [asdict(edit) for edit in rewritten.edits]} if edits else {}),
            "cocktail_version": RESULT_VERSION,
        }

    def explain(self) -> str:
        """Why each link was made, in plain words."""
        return listing.explain(self.text, self.chains, self._descriptions)

    def to_html(self, key: Iterable[Iterable[Span]] | None = None) -> str:
        """One self-contained page. Given the true chains as `key`, it marks the errors."""
        from cocktail.output import page  # jinja2 is slow to import, and few runs need it

        return page.opening() + self._article(key) + page.closing()

    def _article(self, key: Iterable[Iterable[Span]] | None) -> str:
        from cocktail.output import page

        return page.article(self.id, self.text, self.chains, self._descriptions, key)

    def _repr_html_(self) -> str:
        from cocktail.output import page

        return page.framed(self.to_html())
