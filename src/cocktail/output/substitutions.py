"""What each mention would become if its chain's name stood in its place."""

from collections.abc import Iterator, Sequence

from cocktail.english import inflection, lexicon, tags
from cocktail.english.kinds import KINDS
from cocktail.english.pronouns import OBJECT_FORMS
from cocktail.hints import fold
from cocktail.output.edits import Substitution
from cocktail.output.naming import ChainName, Namer, spell
from cocktail.output.verbs import Verbs

_PERSONAL, _POSSESSIVE, _DEFINITE, _NAME = map(
    KINDS.index, ("personal", "possessive", "definite", "name")
)
_DEEPEST = 2  # possessors within a name: "her sister's house"


class Substituter:
    def __init__(
        self, namer: Namer, chains: Sequence[Sequence[int]], names: Sequence[ChainName]
    ) -> None:
        self.namer, self.chains, self.names = namer, chains, names
        self.analysis, self.words = namer.analysis, namer.words
        self.verbs = Verbs(self.words)
        m, text = self.analysis.mentions, self.words.text
        self.apostrophe = "’" if text.count("’") > text.count("'") else "'"
        self.owners = {
            int(m.anchor[i]): (i, name)
            for chain, name in zip(chains, names, strict=True)
            for i in chain
            if m.kind[i] == _POSSESSIVE
        }

    def substitutions(self) -> Iterator[Substitution]:
        m, words = self.analysis.mentions, self.words
        for number, (chain, name) in enumerate(zip(self.chains, self.names, strict=True), 1):
            heads = set(m.head[list(chain)].tolist())
            for index in chain if name.usable else ():
                anchor, pronoun = (
                    int(m.anchor[index]),
                    bool(m.kind[index] in (_PERSONAL, _POSSESSIVE)),
                )
                if m.person[index] != 3 or anchor in name.words:
                    continue
                kept = self._pronoun(index) if pronoun else self._nominal(index, name)
                new = kept and self._phrase(name, index, _DEEPEST)
                if not new:
                    continue
                # An object is never the subject of its own verb, so that "her" is a possessor.
                owns = words.ambiguous_her[anchor] and words.subject[words.heads[anchor]] in heads
                if m.kind[index] == _POSSESSIVE or owns:
                    new = self._possessive(new, name)
                if self._capital(kept[0], pronoun) and new.split()[0].islower():
                    new = new[0].upper() + new[1:]
                changes = [(int(words.start[kept[0]]), int(words.end[kept[-1]]), new)]
                if m.kind[index] == _PERSONAL:
                    changes += self.verbs.changes(
                        anchor, m.lemmas[index] == "they" and not name.plural
                    )
                place = int(words.sentence[anchor]), int(words.paragraph[anchor])
                start, end, _ = changes[0]
                yield Substitution(
                    number,
                    index,
                    m.lemmas[index] * pronoun,
                    name.proper,
                    bool(self.analysis.speech.quotation[anchor] >= 0),
                    *place,
                    tuple(changes),
                    (start, end, f"{words.text[start:end]} [{new}]"),
                )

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
        return (
            []
            if tag_question or lower[anchor].endswith("em") != (lower[anchor] == "them")
            else [anchor]
        )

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

    def _phrase(self, name: ChainName, place: int, depth: int) -> str | None:
        """The name as it reads within a sentence, or None if it would mislead there."""
        if not name.words:
            return name.text
        words, first = self.words, name.words[0]
        instead = {first: self._opening(name)}
        for word in name.words:
            if words.tags[word] in tags.POSSESSIVE_PRONOUN and word in self.owners:
                index, owner = self.owners[word]
                voice = self.analysis.speech.voice
                third = self.analysis.mentions.person[index] == 3
                if not third and voice[index] == voice[place]:
                    continue
                nested = owner.usable and owner is not name and depth
                if phrase := nested and self._phrase(owner, place, depth - 1):
                    instead[word] = self._possessive(phrase, owner)
                elif not third:
                    return None  # one speaker's "my boat" is not another's
        return spell(words, name.words, instead)

    def _opening(self, name: ChainName) -> str:
        words, first = self.words, name.words[0]
        form, tag = words.forms[first], words.tags[first]
        if (
            len(name.words) > 1
            and tag in tags.DETERMINER
            and form.lower() in {*lexicon.INDEFINITE_ARTICLES, "the"}
        ):
            return "the"
        common = (
            tag not in tags.PROPER_NOUN and (form.istitle() and form != "I") and not name.proper
        )
        if (
            common
            and self._capital(first, False)
            and not (tag in tags.ADJECTIVE and form.lower() in lexicon.PROPER_ADJECTIVES)
        ):
            return form.lower()
        return form

    def _capital(self, word: int, pronoun: bool) -> bool:
        """Whether the word has a capital for its place, and not only as a name."""
        words = self.words
        opens = words.reading.starts_sentence[word] or words.tags[word - 1] in tags.BEFORE_A_CAPITAL
        return words.forms[word][0].isupper() and bool(
            pronoun or opens or words.tags[word] in tags.POSSESSIVE_PRONOUN
        )

    def _possessive(self, phrase: str, name: ChainName) -> str:
        return inflection.possessive(phrase, name.plural, self.apostrophe)
