"""The whole analysis of a document."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from cocktail.analysis import hinted
from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.cast import Cast, find_cast
from cocktail.analysis.detection import given_extents, predicted_extents
from cocktail.analysis.grammar import Grammar, find_grammar
from cocktail.analysis.mentions import Mentions, describe
from cocktail.analysis.speakers import Speech, find_speech
from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.document import Document, Span
from cocktail.english.kinds import PRONOUN_KINDS
from cocktail.hints import Hints
from cocktail.networks.features import Spans, candidates


@dataclass(frozen=True, eq=False)
class Analysis:
    assumed: Assumptions
    given: bool  # whether the mentions were
    words: Words
    mentions: Mentions
    grammar: Grammar
    speech: Speech
    cast: Cast
    hinted: Ints  # for each mention, its entity in the hints or -1
    allowed: Ints  # for each mention, the pronouns that the hints leave it
    spans: Spans

    @property
    def scheme(self) -> str:
        return self.assumed.scheme

    def candidates(self) -> Ints:
        return candidates(self._index_words())

    def _index_words(self) -> Iterator[list[Hashable]]:
        spans = self.spans
        columns = (self.cast.member, self.speech.party, spans.text, spans.initials)
        pronouns = self.mentions.of_kind(*PRONOUN_KINDS).tolist()
        rows = zip(spans.cores(), pronouns, *(column.tolist() for column in columns), strict=True)
        for core, pronoun, member, party, text, initials in rows:
            terms: list[Hashable] = [("cast", member)] if member >= 0 else []
            if party >= 0:
                terms.append(("party", party))
            if initials >= 0:
                terms.append(("initials", initials))
            if not pronoun and member < 0:
                terms.append(("text", text))
            yield terms + core


def analyse(
    document: Document,
    words: Words,
    assumed: Assumptions,
    given: Sequence[Span] | None,
    hints: Hints,
) -> Analysis:
    """`given` holds the spans of the mentions, if they are not to be found."""
    places = hinted.find_hinted(words, hints)
    if given is None:
        extents = predicted_extents(words, assumed, [*places, *words.labels])
    else:
        extents = given_extents(words, given if len(words) else ())
    mentions = describe(words, extents, assumed)
    if "stated-they" in assumed:
        mentions = hinted.stated_they(words, mentions)
    entity, cast = hinted.hinted_entities(words, mentions, find_cast(mentions), places)
    cast = hinted.with_hinted(cast, entity)
    mentions, allowed = hinted.overrule(mentions, entity, hints)
    speech = find_speech(words, mentions, document.turns)
    spans = Spans.describe(
        [(extent.anchor, extent.first, extent.last) for extent in extents],
        words.forms,
        words.tags,
        heads=words.reading.head,
        sentence=words.sentence,
        speaker=speech.speaker,
        quotation=speech.quotation,
    )
    grammar = find_grammar(words, mentions.head)
    return Analysis(
        assumed, given is not None, words, mentions, grammar, speech, cast, entity, allowed, spans
    )
