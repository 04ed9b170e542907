"""The whole analysis of a document."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cocktail.analysis import hinted, questions
from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.cast import Cast, find_cast
from cocktail.analysis.detection import given_extents, predicted_extents
from cocktail.analysis.grammar import Grammar, find_grammar
from cocktail.analysis.groups import find_groups
from cocktail.analysis.mentions import Mentions, describe
from cocktail.analysis.speakers import Speech, find_speech
from cocktail.analysis.terms import Terms
from cocktail.analysis.tuned import tuned
from cocktail.analysis.words import Words
from cocktail.arrays import Flags, Ints
from cocktail.document import Document, Span
from cocktail.english.definitions import find_definitions
from cocktail.english.kinds import PRONOUN_KINDS
from cocktail.english.pointing import former_and_latter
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
    defined: (
        Ints  # for each mention, the head word of the defined phrase that it is or names, or -1
    )
    groups: dict[int, list[int]]  # for a "they" with no plural to take up, the people just before
    picked: Ints  # for "the former" and "the latter", the head word of what they pick; else -1
    asked: Flags  # for each mention, whether the user of a chat wrote it
    answered: Ints  # how many words others have written before it
    topic: Flags  # whether it is what they raise, or a pronoun that goes on with that

    @property
    def scheme(self) -> str:
        return self.assumed.scheme

    def candidates(self) -> Ints:
        return candidates(self._index_words())

    def _index_words(self) -> Iterator[list[Hashable]]:
        """What finds a mention's far candidates, the surest first."""
        spans, names = self.spans, self.mentions.names
        nominal = ~self.mentions.of_kind(*PRONOUN_KINDS) & (self.cast.member < 0)
        numbered = {
            "topic": (self.topic.astype(int) - 1).tolist(),
            "defined": self.defined.tolist(),
            "cast": self.cast.member.tolist(),
            # A long speech to "you" would else hide its listener's last "I".
            "self": np.where(self.mentions.person == 1, self.speech.party, -1).tolist(),
            "party": self.speech.party.tolist(),
            "initials": spans.initials.tolist(),
            "text": np.where(nominal, spans.text, -1).tolist(),
        }
        for index, (core, name) in enumerate(zip(spans.cores(), names, strict=True)):
            found: list[Hashable] = [(k, v[index]) for k, v in numbered.items() if v[index] >= 0]
            yield found + core + ([name.words] if name else [])


def analyse(
    document: Document,
    words: Words,
    assumed: Assumptions,
    given: Sequence[Span] | None,
    hints: Hints,
) -> Analysis:
    """`given` holds the spans of the mentions, if they are not to be found."""
    if tuning := assumed.tuning(words.network):
        words = tuned(words, tuning)
    places = hinted.find_hinted(words, hints)
    terms = Terms.of(words, list(find_definitions(words)) if "definition" in assumed else [])
    picked = former_and_latter(words) if "former-latter" in assumed else {}
    users = questions.asked(words, document.turns) & ("chat-topic" in assumed)
    topics = questions.topics(words, users) if users.any() else []
    if given is None:
        heads = [n for pair in picked.items() for n in pair]
        pointed = [(int(words.start[n]), int(words.end[n])) for n in heads]
        edges = words.start[words.reading.first[topics]], words.end[words.reading.last[topics]]
        pointed += zip(*(edge.tolist() for edge in edges), strict=True)
        needed = [*places, *words.labels, *terms.spans(words), *pointed]
        extents = terms.without_the_defining(predicted_extents(words, assumed, needed))
    else:
        extents = given_extents(words, given if len(words) else ())
    mentions = describe(words, extents, assumed)
    if "stated-they" in assumed:
        mentions = hinted.stated_they(words, mentions)
    entity, cast = hinted.hinted_entities(words, mentions, find_cast(mentions, assumed), places)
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
    goes_on = mentions.of_kind("personal", "possessive") & (mentions.person == 3)
    return Analysis(
        assumed=assumed,
        given=given is not None,
        words=words,
        mentions=mentions,
        grammar=grammar,
        speech=speech,
        cast=cast,
        hinted=entity,
        allowed=allowed,
        spans=spans,
        defined=terms.by_mention(mentions, speech.quotation),
        groups=find_groups(words, mentions, speech.quotation) if "group" in assumed else {},
        picked=np.array([picked.get(head, -1) for head in mentions.head.tolist()], np.int32),
        asked=users[mentions.anchor],
        answered=(~users).cumsum()[mentions.anchor],
        topic=np.isin(mentions.head, topics) | (users[mentions.anchor] & goes_on),
    )
