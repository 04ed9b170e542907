"""What resolving a text gives."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from cocktail.document import Span
from cocktail.formats.records import RESULT_VERSION
from cocktail.hints import Hints
from cocktail.output.annotated import Annotated, Divisions, chains_checksum
from cocktail.output.chains import Chain
from cocktail.output.edits import Rewritten, Substitution, rewrite
from cocktail.output.explanations import explain
from cocktail.output.quotations import Quotation
from cocktail.output.rewriting import Rewriting, Unit


@dataclass(frozen=True)
class Result:
    """A resolved text.

    Attributes:
        id: the document's id, or "" for a text given in Python.
        text: what the offsets count.
        chains: in reading order.
        quotations: what is said in quotation marks, and by whom, in reading order.
    """

    id: str
    text: str = field(repr=False)
    chains: list[Chain]
    _substitutions: list[Substitution] = field(repr=False)
    _descriptions: Mapping[str, str] = field(repr=False)
    quotations: list[Quotation] = field(kw_only=True)
    _divisions: Divisions = field(kw_only=True, repr=False)
    _hints: Hints = field(kw_only=True, repr=False)

    @cached_property
    def resolved_text(self) -> str:
        """The text that `rewrite` gives by default."""
        return self.rewrite().text

    def rewrite(
        self, *, nominals: bool = False, first_in: Unit | None = None, **options: Any
    ) -> Rewritten:
        """Put names in place of third-person pronouns.

        Args:
            nominals: replace definite nominals and short names too.
            first_in: replace only each chain's first in every "sentence" or "paragraph".
            **options: any of those below.
            edit_confidence: make only the edits that are this sure, from 0 (all of them) to 1.
            pronouns: replace only these, in all their forms, such as ["he", "she"].
            types: rewrite only the chains of these types, such as ["person"].
            named_only: rewrite only the chains that have a proper name.
            keep_quotations: leave what is in quotation marks alone.
            speakers: replace I, we and you by their speakers too.
            keep_pronouns: keep each pronoun, with the name after it: "it [the ferry]".

        Returns:
            The new text, and the edits that make it.

        Raises:
            CocktailError: if an option is unknown, or its value cannot be used.
        """
        chosen = Rewriting.checked(options | {"nominals": bool(nominals), "first_in": first_in})
        return rewrite(self.text, self.chains, self._substitutions, chosen)

    def to_dict(
        self,
        *,
        nominals: bool = False,
        first_in: Unit | None = None,
        edits: bool = False,
        **options: Any,
    ) -> dict[str, Any]:
        """The result as `--to json` writes it.

        Args:
            nominals, first_in, **options: as for `rewrite`.
            edits: list the edits too.

        Returns:
            Plain data, ready for `json.dumps`.
        """
        rewritten = self.rewrite(nominals=nominals, first_in=first_in, **options)
        return {
            "id": self.id,
            "text": self.text,
            "resolved_text": rewritten.text,
            "chains": [chain.to_dict() for chain in self.chains],
            "quotations": [quotation.to_dict() for quotation in self.quotations],
            **({"edits": [asdict(edit) for edit in rewritten.edits]} if edits else {}),
            "chains_checksum": chains_checksum(self.chains),
            "cocktail_version": RESULT_VERSION,
        }

    def explain(self) -> str:
        """Returns why each link was made, in plain words, as `--explain` prints it."""
        return explain(self.text, self.chains, self._descriptions)

    def to_html(self, key: Iterable[Iterable[Span]] | None = None) -> str:
        """Draw the chains on the text.

        Args:
            key: the true chains, each a list of spans, for the page to mark errors by.

        Returns:
            One self-contained page.
        """
        from cocktail.output import page  # jinja2 is slow to import, and few runs need it

        return page.whole(self._annotated, key)

    def _article(self, key: Iterable[Iterable[Span]] | None) -> str:
        from cocktail.output import page

        return page.draw(self._annotated, key)

    @property
    def _annotated(self) -> Annotated:
        found = self.chains, self.quotations, self._divisions
        return Annotated(self.id, self.text, *found, self._descriptions, self._hints)

    def _repr_html_(self) -> str:
        from cocktail.output import page

        return page.framed(self.to_html())
