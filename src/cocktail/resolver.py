"""The resolver: a model, ready to run on any text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from os import PathLike
from typing import Self

from cocktail.analysis.analyser import analyse
from cocktail.analysis.words import read_words
from cocktail.document import Document, Span
from cocktail.errors import CocktailError
from cocktail.formats.tokenised import from_sentences
from cocktail.heuristics.predicates import blocks
from cocktail.hints import HintSource, load_hints
from cocktail.networks.network import load_network
from cocktail.output.assembly import HINT, Assembler
from cocktail.output.naming import Namer
from cocktail.output.result import Result
from cocktail.output.substitutions import Substituter
from cocktail.resolution import decisions
from cocktail.resolution.proposals import Proposer
from cocktail.settings import Settings


class Resolver:
    """Make one with `Resolver.load`. It keeps nothing of any text, so threads can share it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        model, rules_only = settings.model, settings.rules_only
        self._proposers = {given: Proposer(model, given, rules_only) for given in (False, True)}
        self._descriptions = {h.name: h.in_words for h in model.heuristics if h.proposes}
        self._descriptions[HINT] = "The hints say that these are one entity."

    @classmethod
    def load(
        cls,
        model: str | PathLike[str] = "general",
        *,
        network: str = "small",
        rules_only: bool = False,
        min_confidence: float = 0.0,
        hints: HintSource = None,
        method: decisions.Method = "partition",
        singletons: bool | None = None,
    ) -> Self:
        """`model` is "general", "muc", "literary" or the path of a model file."""
        return cls(
            Settings.load(
                model,
                network=network,
                hints=hints,
                rules_only=rules_only,
                min_confidence=min_confidence,
                method=method,
                singletons=singletons,
            )
        )

    def resolve(
        self, text: str, *, hints: HintSource = None, mentions: Iterable[Span] | None = None
    ) -> Result:
        """`hints` replace the resolver's own. With `mentions`, just those spans are resolved."""
        if not isinstance(text, str):
            raise TypeError(f"the text must be a str, not {type(text).__name__}")
        document = Document("", text, source="text")
        spans = None if mentions is None else _checked(mentions, len(text), "characters")
        for start, end in spans or ():
            if text[start:end].isspace():
                raise CocktailError(f"mentions: the span {start}-{end} holds only white space")
        return self._resolve(document, spans, hints)

    def resolve_tokens(
        self,
        sentences: Sequence[Sequence[str]],
        *,
        speakers: Sequence[str | None] | None = None,
        hints: HintSource = None,
        mentions: Iterable[Span] | None = None,
    ) -> Result:
        """One speaker a sentence. `mentions` count tokens through the text, ends exclusive."""
        if any(isinstance(sentence, str) for sentence in sentences):
            raise TypeError("give a list of sentences, each a list of tokens")
        if speakers is not None and len(speakers) != len(sentences):
            raise CocktailError(f"speakers: {len(speakers)} for {len(sentences)} sentences")
        voices = [[s] * len(words) for s, words in zip(speakers or (), sentences, strict=False)]
        builder = from_sentences(sentences, voices, "sentences")
        spans = None
        if mentions is not None:
            checked = _checked(mentions, len(builder.tokens), "tokens")
            spans = [builder.span(start, end - 1) for start, end in checked]
        return self._resolve(builder.document("", source="sentences"), spans, hints)

    def resolve_turns(
        self, turns: Iterable[tuple[str, str]], *, hints: HintSource = None
    ) -> Result:
        """A dialogue, as (speaker, text). The result's text is the turns' texts, a line each."""
        turns = list(turns)
        starts = accumulate((len(text) + 1 for _, text in turns), initial=0)
        voices = tuple(zip(starts, (speaker for speaker, _ in turns), strict=False))
        text = "\n".join(text for _, text in turns)
        return self._resolve(Document("", text, turns=voices, source="turns"), None, hints)

    def pipe(self, texts: Iterable[str]) -> Iterator[Result]:
        """Results in order, one text at a time."""
        if isinstance(texts, str):
            raise TypeError("pipe takes several texts; for one, call resolve")
        return map(self.resolve, texts)

    def _resolve(
        self, document: Document, given: Sequence[Span] | None = None, source: HintSource = None
    ) -> Result:
        document = document.without_chains()
        settings = self._settings
        hints = settings.hints if source is None else load_hints(source)
        scheme, proposer = settings.model.scheme, self._proposers[given is not None]
        analysis = analyse(
            document,
            read_words(document, load_network(settings.network), scheme, given or ()),
            scheme,
            given,
            hints,
        )
        found = decisions.resolve(
            analysis, blocks(analysis), proposer, settings.method, settings.min_confidence
        )
        assembler = Assembler(document, analysis, found, proposer.heuristics)
        reported = assembler.reported(
            settings.model.singletons if settings.singletons is None else settings.singletons
        )
        namer = Namer(analysis, document, hints)
        names = [namer.name(chain) for chain in reported]
        assembled = [
            assembler.chain(number, name.text, chain, name.type)
            for number, (chain, name) in enumerate(zip(reported, names, strict=True), 1)
        ]
        substitutions = list(Substituter(namer, reported, names).substitutions())
        return Result(document.id, document.text, assembled, substitutions, self._descriptions)


def resolve_document(resolver: Resolver, document: Document, gold_mentions: bool = False) -> Result:
    """For the shells around the resolver. Of the document's chains, only spans get through."""
    bare = not (document.tokens or document.original is not None or "chains" in document.fields)
    if gold_mentions and bare and document.text.strip():
        raise CocktailError(f"{document.where}: --gold-mentions needs an input that marks mentions")
    return resolver._resolve(document, document.mention_spans if gold_mentions else None)


def _checked(spans: Iterable[Span], size: int, unit: str) -> list[Span]:
    listed = [(int(start), int(end)) for start, end in spans]
    for start, end in listed:
        if not 0 <= start < end <= size:
            raise CocktailError(
                f"mentions: the span {start}-{end} is empty or outside the {size} {unit}"
            )
    return listed


@cache
def _default() -> Resolver:
    return Resolver.load()


def resolve(text: str, *, hints: HintSource = None) -> Result:
    """Resolve a text with the `general` model."""
    return _default().resolve(text, hints=hints)
