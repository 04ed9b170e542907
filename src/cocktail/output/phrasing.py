"""A chain's name, as it reads in the place of a pronoun."""

from collections.abc import Mapping
from functools import cached_property

from cocktail.analysis.analyser import Analysis
from cocktail.english import inflection, lexicon, tags
from cocktail.output.naming import ChainName, spell

_ARTICLES = lexicon.INDEFINITE_ARTICLES | {"the"}
_DEEPEST = 2  # possessors within a name: "her sister's house"


class Phraser:
    """`names` holds what each pronoun would be called, by mention."""

    def __init__(self, analysis: Analysis, names: Mapping[int, ChainName]) -> None:
        self.analysis, self.words = analysis, analysis.words
        text, anchor = self.words.text, analysis.mentions.anchor
        self.apostrophe = "’" if text.count("’") > text.count("'") else "'"
        self.pronouns = {int(anchor[index]): (index, name) for index, name in names.items()}

    def phrase(self, name: ChainName, place: int, speakers: bool, depth: int = _DEEPEST) -> str:
        """Empty if it would mislead there. With `speakers`, "my boat" is "Ann's boat"."""
        if not name.words:
            return name.text
        words, voice = self.words, self.analysis.speech.voice
        if not name.proper and not self._describes(name):
            return ""
        instead = {name.words[0]: self._opening(name)}
        for word in name.words:
            if word in self.pronouns:
                index, owner = self.pronouns[word]
                third = self.analysis.mentions.person[index] == 3
                owns = words.tags[word] in tags.POSSESSIVE_PRONOUN
                stays = not owns if third else voice[index] == voice[place]
                nested = owner.usable and owner is not name and depth
                wanted = not stays or (speakers and not third)
                if phrase := wanted and nested and self.phrase(owner, place, speakers, depth - 1):
                    instead[word] = self.possessive(phrase, owner) if owns else phrase
                elif not third and not stays:
                    return ""  # one speaker's "my boat" is not another's
        return spell(words, name.words, instead)

    def possessive(self, phrase: str, name: ChainName) -> str:
        """Empty if the name cannot take the ending, as "those in need" and "a way out" cannot."""
        if name.words and not name.proper:
            first, last = (self.words.tags[word] for word in (name.words[0], name.words[-1]))
            headless = first in tags.DETERMINER and self.words.relations[name.words[0]] != "det"
            if last not in tags.NOUN | tags.NUMBER or headless:
                return ""
        return inflection.possessive(phrase, name.plural, self.apostrophe)

    def _describes(self, name: ChainName) -> bool:
        """Whether it says more than a pronoun does, as "those" and "two" do not."""
        words = self.words
        if words.relations[name.words[0]] == "advmod":  # "about 300 staff" has no definite form
            return False
        return any(words.tags[word] in tags.NOUN | tags.ADJECTIVE for word in name.words)

    def _opening(self, name: ChainName) -> str:
        words, first = self.words, name.words[0]
        form, tag, several = words.forms[first], words.tags[first], len(name.words) > 1
        if several and tag in tags.DETERMINER and form.lower() in _ARTICLES:
            return "the"
        if several and tag in tags.NUMBER and not name.proper:
            single = form.lower() == "one" and words.relations[first] == "nummod"
            return "the" if single else f"the {form.lower()}"
        common = tag not in tags.PROPER_NOUN and form.istitle() and form != "I" and not name.proper
        proper = tag in tags.ADJECTIVE and form.lower() in lexicon.PROPER_ADJECTIVES
        proper |= form in self._capitalised and not several
        return form.lower() if common and self.capital(first, False) and not proper else form

    @cached_property
    def _capitalised(self) -> set[str]:
        """The nouns that have a capital in the midst of a sentence, as a contract's "Buyer" has."""
        words = self.words
        nouns = words.tagged(tags.NOUN).nonzero()[0].tolist()
        return {
            words.forms[n] for n in nouns if words.forms[n].istitle() and not self.capital(n, False)
        }

    def capital(self, word: int, pronoun: bool) -> bool:
        """Whether the word has a capital for its place, and not only as a name."""
        words = self.words
        opens = words.reading.starts_sentence[word] or words.tags[word - 1] in tags.BEFORE_A_CAPITAL
        pronoun &= words.forms[word] != "I"
        return words.forms[word][0].isupper() and bool(
            pronoun or opens or words.tags[word] in tags.POSSESSIVE_PRONOUN
        )
