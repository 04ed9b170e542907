"""The resolver: a model, ready to run on any text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from os import PathLike
from typing import Any, Self

from cocktail.analysis.analyser import analyse
from cocktail.analysis.words import read_words
from cocktail.document import Document, Span
from cocktail.errors import CocktailError
from cocktail.formats import chats
from cocktail.formats.tokenised import from_sentences
from cocktail.heuristics.blocks import Blocks
from cocktail.heuristics.model import setting_of
from cocktail.hints import HintSource, load_hints
from cocktail.networks.network import load_network
from cocktail.output import speech
from cocktail.output.annotated import Divisions
from cocktail.output.assembly import Assembler
from cocktail.output.corrections import renamed
from cocktail.output.naming import Namer
from cocktail.output.result import Result
from cocktail.output.substitutions import Substituter
from cocktail.resolution import decisions, reasons
from cocktail.resolution.pins import Pinned
from cocktail.resolution.proposals import Proposer
from cocktail.resolution.speakers import find_speakers
from cocktail.settings import Settings


class Resolver:
    """Make one with `Resolver.load`. It keeps nothing of any text, so threads can share it."""

    def __init__(self, settings: Settings) -> None:
        self._settings, model = settings, settings.model
        self._assumed = model.assumptions
        self._proposers = {
            given: Proposer(model, settings.network, given, settings.rules_only)
            for given in (False, True)
        }
        self._rule_of = {h.test: h.name for h in model.active(False) if h.effect == "assume"}
        self._descriptions = reasons.DESCRIPTIONS | {h.name: h.in_words for h in model.heuristics}
        self._descriptions |= {
            h.name: f"{h.in_words} {reasons.BINDS}" for h in model.heuristics if h.effect == "bind"
        }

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
        """Make a resolver.

        Args:
            model: "general", "muc", "literary", "paper", or the path of a model file.
            network: "small", which is bundled, or "large", after `cocktail download large`.
            rules_only: leave out the network's antecedent score.
            min_confidence: drop the links that are less sure than this, from 0 to 1.
            hints: what is known of the entities: a mapping, or the path of a hints file.
            method: how the heuristics are combined: "partition", "ordered" or "literal".
            singletons: whether chains of one mention are reported; None leaves it to the model.

        Returns:
            A resolver for any number of texts.

        Raises:
            CocktailError: if an argument, or a file that it names, cannot be used.
        """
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
        """Resolve raw text.

        Args:
            text: English, of any length up to 20 million characters.
            hints: these replace the resolver's own.
            mentions: spans of characters. If they are given, just these are resolved.

        Returns:
            The chains, with offsets into `text`.
        """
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
        sentences: Iterable[Iterable[str]],
        *,
        speakers: Iterable[str | int | None] | None = None,
        hints: HintSource = None,
        mentions: Iterable[Span] | None = None,
    ) -> Result:
        """Resolve text that is already split.

        Args:
            sentences: each a list of tokens.
            speakers: one for each sentence.
            hints: these replace the resolver's own.
            mentions: spans of tokens, counted through the text, with exclusive ends.

        Returns:
            The chains. The result's text is the tokens with spaces between them, and each mention
            has its span of `tokens` too.
        """
        listed = [_tokens(sentence) for sentence in sentences]
        named = None if speakers is None else list(speakers)
        if named is not None and len(named) != len(listed):
            raise CocktailError(f"speakers: {len(named)} for {len(listed)} sentences")
        voices = [[s] * len(words) for s, words in zip(named or (), listed, strict=False)]
        builder = from_sentences(listed, voices, "sentences")
        spans = None
        if mentions is not None:
            checked = _checked(mentions, len(builder.tokens), "tokens")
            spans = [builder.span(start, end - 1) for start, end in checked]
        return self._resolve(builder.document("", source="sentences"), spans, hints)

    def resolve_turns(
        self,
        turns: Iterable[tuple[str | int | None, str] | Mapping[str, Any]],
        *,
        hints: HintSource = None,
    ) -> Result:
        """Resolve a dialogue.

        Args:
            turns: each a pair of a speaker and a text, or a mapping with "speaker" and "text".
            hints: these replace the resolver's own.

        Returns:
            The chains. The result's text is the turns' texts, a line each.
        """
        said = [_turn(number, turn) for number, turn in enumerate(turns)]
        starts = accumulate((len(text) + 1 for _, text in said), initial=0)
        voices = tuple(zip(starts, (speaker for speaker, _ in said), strict=False))
        text = "\n".join(text for _, text in said)
        return self._resolve(Document("", text, turns=voices, source="turns"), None, hints)

    def rewrite_messages(
        self, messages: Iterable[chats.Message], *, hints: HintSource = None, **options: Any
    ) -> list[chats.Message]:
        """Rewrite a chat, so that each of its messages stands alone.

        Args:
            messages: each a mapping with "role" and "content". Questions come from "user".
            hints: these replace the resolver's own.
            **options: those of `Result.rewrite`.

        Returns:
            A copy of the list, with names in place of pronouns and all else as it was.
        """
        listed = list(messages)
        text, turns = chats.joined(listed, "messages")
        result = self._resolve(Document("", text, turns=turns, source="messages"), None, hints)
        return chats.changed(listed, result.rewrite(**options)._changes)

    def rewrite_last_turn(
        self, messages: Iterable[chats.Message], *, hints: HintSource = None, **options: Any
    ) -> str:
        """Turn a follow-up question into one that stands alone, to search with.

        Args:
            messages, hints, **options: as for `rewrite_messages`.

        Returns:
            The text of the last message, rewritten.
        """
        return chats.joined(self.rewrite_messages(messages, hints=hints, **options)[-1:], "")[0]

    def pipe(self, texts: Iterable[str]) -> Iterator[Result]:
        """Resolve many texts, one at a time.

        Args:
            texts: any iterable, which is read only as results are asked for.

        Returns:
            A result for each, in order.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes several texts; for one, call resolve")
        return map(self.resolve, texts)

    def _resolve(
        self,
        document: Document,
        given: Sequence[Span] | None = None,
        source: HintSource = None,
        threads: int = 1,
        stored: bool = False,
    ) -> Result:
        """`stored` says that the given mentions were found by an earlier run, not by a person."""
        document, settings = document.without_chains(), self._settings
        hints = (settings.hints if source is None else load_hints(source)).for_text(document)
        words = read_words(
            document, load_network(settings.network), self._assumed.scheme, given or (), threads
        )
        analysis = analyse(document, words, self._assumed, given, hints)
        proposer = self._proposers[given is not None]
        found = decisions.resolve(
            analysis, Blocks(analysis), proposer, settings.method, settings.min_confidence
        )
        pinned = Pinned(analysis, found, hints)
        analysis, found = pinned.analysis, pinned.found
        assembler = Assembler(document, analysis, found)
        singletons = (
            settings.model.singletons if settings.singletons is None else settings.singletons
        )
        reported = assembler.reported(singletons)
        spoken = pinned.spoken(find_speakers(analysis, found))
        lone = speech.lone_speakers(analysis, spoken, reported, settings.singletons is not False)
        kept = lone | pinned.kept | {chain[0] for chain in reported}
        reported = [chain for chain in found.chains if chain[0] in kept]
        namer = Namer(analysis, document, hints, found.groups)
        names = [renamed(namer.name(chain), pinned.names.get(chain[0])) for chain in reported]
        assembled = [
            replace(assembler.chain(number, name.text, chain, name.type), _extra=chain[0] in lone)
            for number, (chain, name) in enumerate(zip(reported, names, strict=True), 1)
        ]
        setting = setting_of(given is not None and not stored, settings.rules_only)
        weights = settings.model.edit_weights(settings.network, setting)
        substitutions = [
            each._replace(confidence=round(grounds.confidence(weights), 3))
            for each, grounds in Substituter(namer, found, reported, names).substitutions()
        ]
        return Result(
            document.id,
            document.text,
            assembled,
            substitutions,
            self._descriptions,
            quotations=speech.quotations(spoken, reported, self._rule_of),
            _divisions=Divisions.of(words),
            _hints=hints,
        )


def resolve_document(
    resolver: Resolver,
    document: Document,
    gold_mentions: bool = False,
    hints: HintSource = None,
    threads: int = 1,
) -> Result:
    """For the shells around the resolver. Of the document's chains, only spans get through."""
    bare = not (document.tokens or document.chains or document.original is not None)
    bare &= "chains" not in document.fields
    if gold_mentions and bare and document.text.strip():
        raise CocktailError(f"{document.where}: --gold-mentions needs an input that marks mentions")
    given = document.mention_spans if gold_mentions else None
    return resolver._resolve(document, given, hints, threads)


def _tokens(sentence: Iterable[str]) -> list[str]:
    tokens = list(sentence)
    if isinstance(sentence, str | Mapping) or not all(isinstance(token, str) for token in tokens):
        raise TypeError("give a list of sentences, each a list of tokens")
    return tokens


def _turn(number: int, turn: object) -> tuple[str | None, str]:
    match turn:
        case {"speaker": speaker, "text": str(text)} | (speaker, str(text)):
            return None if speaker is None else str(speaker), text
    raise CocktailError(
        f'turns[{number}]: give a speaker and a text, as a pair or as "speaker" and "text"'
    )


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
    """Resolve a text with the `general` model and the `small` network.

    Args:
        text: English, of any length up to 20 million characters.
        hints: what is known of the entities: a mapping, or the path of a hints file.

    Returns:
        The chains, with offsets into `text`.
    """
    return _default().resolve(text, hints=hints)
