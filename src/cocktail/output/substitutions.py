"""What each mention would become if its chain's name stood in its place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cocktail.document import Change
from cocktail.english import inflection, tags
from cocktail.english.kinds import KINDS
from cocktail.english.labels import PERSON
from cocktail.english.pronouns import IT, OBJECT_FORMS, THEY
from cocktail.hints import fold
from cocktail.output.confidence import Claims, Grounds, spoken_grounds
from cocktail.output.edits import Substitution
from cocktail.output.naming import ChainName, Namer, spell
from cocktail.output.phrasing import Phraser
from cocktail.output.verbs import Verbs
from cocktail.resolution.decisions import Resolution

_PERSONAL, _POSSESSIVE, _DEFINITE, _NAME = map(
    KINDS.index, ("personal", "possessive", "definite", "name")
)
_UNNAMED = ChainName("", usable=False)
_FIRST_SPEAKER = 2  # among the parties, after the narrator and the reader


class Substituter:
    def __init__(
        self,
        namer: Namer,
        found: Resolution,
        chains: Sequence[Sequence[int]],
        names: Sequence[ChainName],
    ) -> None:
        self.namer, self.found, self.chains, self.names = namer, found, chains, names
        self.analysis, self.words = namer.analysis, namer.words
        self.verbs = Verbs(self.words)
        m = self.analysis.mentions
        self.ids = {i: number for number, chain in enumerate(chains, 1) for i in chain}
        self.parties = self._parties()
        pronouns = m.of_kind("personal", "possessive").nonzero()[0].tolist()
        called = {i: names[self.ids[i] - 1] if i in self.ids else _UNNAMED for i in pronouns}
        self.phraser = Phraser(self.analysis, called | self.parties)
        self.reflexives = {
            int(self.words.subject[self.words.heads[word]]): word
            for word in m.anchor[m.of_kind("reflexive") & (m.person < 3)].tolist()
        }

    def _parties(self) -> dict[int, ChainName]:
        """Each "I" and "you" of a speaker whom the input names, and the text does not."""
        m, speech, speakers = self.analysis.mentions, self.analysis.speech, self.namer.speakers
        party = speech.party - _FIRST_SPEAKER
        known = (m.person < 3) & (party >= 0) & (party < len(speakers)) & ~speech.guessed
        return {
            i: ChainName(speakers[party[i]], proper=True)
            for i in (known & m.of_kind("personal", "possessive")).nonzero()[0].tolist()
            if i not in self.ids or not self.names[self.ids[i] - 1].proper
        }

    def substitutions(self) -> Iterator[tuple[Substitution, Grounds]]:
        """Each with the grounds from which its confidence is to be weighed."""
        m = self.analysis.mentions
        for chain, name in zip(self.chains, self.names, strict=True):
            if not name.usable:
                continue
            claims, heads = None, set(m.head[list(chain)].tolist())
            traits = IT * (m.type[chain[0]] != PERSON and name.proper)
            fitting = THEY if name.plural else int(m.gender[list(chain)].max()) or int(traits)
            for index in chain:
                if m.anchor[index] not in name.words and index not in self.parties:
                    for each in self._of(index, name, heads, fitting):
                        claims = claims or Claims(self.analysis, self.found, chain, name)
                        yield each, claims.grounds(index)
        said: dict[str, list[int]] = defaultdict(list)
        for index, name in self.parties.items():
            said[name.text] += [index] * int(m.person[index] == 1)
        for index, name in self.parties.items():
            for each in self._of(index, name, set(), THEY):
                yield each, spoken_grounds(self.analysis, index, said[name.text])

    def _of(
        self, index: int, name: ChainName, heads: set[int], fitting: int
    ) -> Iterator[Substitution]:
        """`heads` are those of the chain's mentions, and `fitting` the pronoun for the name."""
        m, words = self.analysis.mentions, self.words
        anchor, pronoun = int(m.anchor[index]), m.kind[index] in (_PERSONAL, _POSSESSIVE)
        kept = self._pronoun(index) if pronoun else self._nominal(index, name)
        if not kept:
            return
        # An object is never the subject of its own verb, so that "her" is a possessor.
        owns = words.ambiguous_her[anchor] and words.subject[words.heads[anchor]] in heads
        start, end = int(words.start[kept[0]]), int(words.end[kept[-1]])
        agreeing = self._agreeing(index, name, fitting) if m.kind[index] == _PERSONAL else []
        # The name follows a whole word: "it's [the ferry]".
        joined = [edge for low, edge, _ in agreeing if low == end]
        whole = max([end, *joined])
        if not all(words.is_prose(low, high) for low, high, _ in [(start, whole, ""), *agreeing]):
            return
        plain, voiced = (self.phraser.phrase(name, index, speakers) for speakers in (False, True))
        phrases = [(None, plain)] if plain == voiced else [(False, plain), (True, voiced)]
        for speakers, phrase in phrases:
            if phrase and (m.kind[index] == _POSSESSIVE or owns):
                phrase = self.phraser.possessive(phrase, name)
            if not phrase:
                continue
            capital = self.phraser.capital(kept[0], pronoun) and phrase.split()[0].islower()
            yield Substitution(
                chain=self.ids.get(index),
                mention=index,
                pronoun=m.lemmas[index] * pronoun,
                proper=name.proper,
                quoted=bool(self.analysis.speech.quotation[anchor] >= 0),
                sentence=int(words.sentence[anchor]),
                paragraph=int(words.paragraph[anchor]),
                changes=(
                    (start, end, phrase[0].upper() + phrase[1:] if capital else phrase),
                    *agreeing,
                ),
                gloss=(start, whole, f"{words.text[start:whole]} [{phrase}]"),
                speakers=speakers,
            )

    def _agreeing(self, index: int, name: ChainName, fitting: int) -> list[Change]:
        """The verbs, and the reflexive, that change with a subject."""
        m, words = self.analysis.mentions, self.words
        anchor, singular = int(m.anchor[index]), m.lemmas[index] in ("he", "she", "it")
        changes = self.verbs.changes(anchor, not singular and not name.plural)
        if (word := self.reflexives.get(anchor)) is not None:
            reflexive = inflection.REFLEXIVES.get(fitting, inflection.REFLEXIVES[THEY])
            changes.append((int(words.start[word]), int(words.end[word]), reflexive))
        return changes

    def _pronoun(self, index: int) -> list[int]:
        anchor, lower = int(self.analysis.mentions.anchor[index]), self.words.lower
        tag_question = (
            lower[anchor + 1 : anchor + 2] == ["?"]
            and "," in lower[max(anchor - 3, 0) : anchor - 1]
        )
        tag_question &= (
            self.words.tags[anchor - 1] in tags.VERB | tags.MODAL | tags.ADVERB
            and lower[anchor] not in OBJECT_FORMS
        )
        clipped = lower[anchor] in inflection.CLIPPED
        formula = tuple(lower[max(anchor - 1, 0) : anchor + 1]) in inflection.FORMULAS
        aside = self.words.relations[self.words.heads[anchor]] in ("parataxis", "discourse")
        formula |= aside and tuple(lower[anchor : anchor + 2]) in inflection.FORMULAS
        return [] if tag_question or clipped or formula else [anchor]

    def _nominal(self, index: int, name: ChainName) -> list[int]:
        """A definite nominal or a short name, unless it is what says who the name is."""
        m, grammar, words = self.analysis.mentions, self.analysis.grammar, self.words
        if m.kind[index] not in (_DEFINITE, _NAME) or m.coordination[index]:
            return []
        explains = grammar.apposed_to[index] >= 0 or grammar.predicated_of[index] >= 0
        beside = (
            name.words
            and m.first[index] <= name.words[-1] + 2
            and name.words[0] - 2 <= m.last[index]
        )
        if explains or beside or words.relations[m.head[index]] in ("vocative", "compound"):
            return []
        kept = self.namer.core(index)
        own = fold(spell(words, kept))
        fuller = len(own) < len(fold(name.text)) and fold(name.text).removeprefix("the") != own
        renamed = name.proper and (m.kind[index] == _DEFINITE or not name.words)
        return kept if fuller or (renamed and own != fold(name.text)) else []
