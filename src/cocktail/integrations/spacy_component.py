"""The spaCy component: `nlp.add_pipe("cocktail")`."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from cocktail.document import Document
from cocktail.files import read_text, write_whole

# spaCy imports every entry point for every pipeline, so the network waits until it is wanted.
if TYPE_CHECKING:
    from cocktail.resolver import Resolver

_GROUP = re.compile(r"coref_clusters_\d+")
_SAVED = "cocktail.json"


class Component:
    def __init__(
        self, model: str, hints: Any, options: dict[str, Any], rewriting: dict[str, Any]
    ) -> None:
        from cocktail.output.rewriting import Rewriting

        self._rewriting = dict(
            Rewriting.checked(
                {name: value for name, value in rewriting.items() if value is not None}
            )
        )
        self._sources, self._options = (model, hints), options
        self._saved: str | None = None
        # As early as this, since a child process may get the component and not the module's state.
        _register_extensions()

    @cached_property
    def _resolver(self) -> "Resolver":
        from cocktail.resolver import Resolver
        from cocktail.settings import Settings

        return Resolver(Settings.restore(self.to_bytes().decode(), _SAVED, **self._options))

    def __call__(self, doc: Doc) -> Doc:
        from cocktail.resolver import resolve_document

        _register_extensions()
        words = [token for token in doc if not token.is_space]
        tokens = tuple((token.idx, token.idx + len(token)) for token in words)
        parsed = doc.has_annotation("SENT_START")
        sentences = tuple(sentence.start_char for sentence in doc.sents) if parsed else ()
        result = resolve_document(
            self._resolver, Document("", doc.text, tokens, sentences, source="doc")
        )
        for stale in [name for name in doc.spans if _GROUP.fullmatch(name)]:
            del doc.spans[stale]
        for chain in result.chains:
            extents = (mention.tokens for mention in chain.mentions if mention.tokens)
            spans = [doc[words[start].i : words[end - 1].i + 1] for start, end in extents]
            doc.spans[f"coref_clusters_{chain.id}"] = spans
            for span, mention in zip(spans, chain.mentions, strict=True):
                span._.cocktail_link = mention.link and mention.link.to_dict()
        doc._.cocktail_chains = [chain.to_dict() for chain in result.chains]
        rewritten = result.rewrite(**self._rewriting)
        doc._.cocktail_resolved_text = rewritten.text
        doc._.cocktail_edits = list(map(asdict, rewritten.edits))
        doc._.cocktail_quotations = [quotation.to_dict() for quotation in result.quotations]
        doc.spans.pop("cocktail_quotations", None)
        quoted = []
        for quotation in result.quotations:
            if said := doc.char_span(*quotation.span, alignment_mode="expand"):
                said._.cocktail_speaker = quotation.speaker
                quoted.append(said)
        if quoted:
            doc.spans["cocktail_quotations"] = quoted
        return doc

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_resolver"}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The model and hints themselves, so that a saved pipeline needs no other file."""
        from cocktail.heuristics.model import load_model
        from cocktail.hints import load_hints

        if self._saved is None:
            model, hints = load_model(self._sources[0]), load_hints(self._sources[1])
            self._saved = json.dumps({"model": model.model_dump(), "hints": hints.model_dump()})
        return self._saved.encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._saved = data.decode()
        vars(self).pop("_resolver", None)
        return self

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        write_whole(Path(path) / _SAVED, self.to_bytes().decode())

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(read_text(Path(path) / _SAVED).encode())


def _register_extensions() -> None:
    if not Doc.has_extension("cocktail_chains"):
        Doc.set_extension("cocktail_chains", default=None)
        Doc.set_extension("cocktail_resolved_text", default=None)
        Doc.set_extension("cocktail_edits", default=None)
        Doc.set_extension("cocktail_quotations", default=None)
        Span.set_extension("cocktail_speaker", default=None)
        Span.set_extension("cocktail_link", default=None)
        Token.set_extension("cocktail_chain_ids", getter=_chain_ids)


def _chain_ids(token: Token) -> list[int]:
    return [
        chain["id"]
        for chain in token.doc._.cocktail_chains or ()
        if any(mention["start"] <= token.idx < mention["end"] for mention in chain["mentions"])
    ]


@Language.factory(
    "cocktail",
    default_config={
        "model": "general",
        "network": "small",
        "rules_only": False,
        "min_confidence": 0.0,
        "hints": None,
        "edit_confidence": None,
        "pronouns": None,
        "types": None,
        "named_only": False,
        "keep_quotations": False,
        "speakers": False,
        "keep_pronouns": False,
        "nominals": False,
        "first_in": None,
    },
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    network: str,
    rules_only: bool,
    min_confidence: float,
    hints: Any,
    edit_confidence: float | None,
    pronouns: Any,
    types: Any,
    named_only: bool,
    keep_quotations: bool,
    speakers: bool,
    keep_pronouns: bool,
    nominals: bool,
    first_in: str | None,
) -> Component:
    return Component(
        model,
        hints,
        {"network": network, "rules_only": rules_only, "min_confidence": min_confidence},
        {
            "edit_confidence": edit_confidence,
            "pronouns": pronouns,
            "types": types,
            "named_only": named_only,
            "keep_quotations": keep_quotations,
            "speakers": speakers,
            "keep_pronouns": keep_pronouns,
            "nominals": nominals,
            "first_in": first_in,
        },
    )
