"""Variations on a passage: the other gender, other names, careless typing."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from cocktail.english import lexicon
from training.examples import Example

_PRONOUNS = {"he": "she", "she": "he", "him": "her", "hers": "his"}
_PRONOUNS |= {"himself": "herself", "herself": "himself"}
_NOUNS = """
man/woman men/women boy/girl boys/girls father/mother son/daughter sons/daughters brother/sister
brothers/sisters husband/wife uncle/aunt nephew/niece king/queen prince/princess gentleman/lady
gentlemen/ladies lord/lady sir/madam mr./mrs. mr/mrs mr./miss mr./ms. dad/mom papa/mamma
grandfather/grandmother grandson/granddaughter boyfriend/girlfriend actor/actress duke/duchess
emperor/empress master/mistress widower/widow guy/girl male/female chairman/chairwoman
spokesman/spokeswoman count/countess baron/baroness hero/heroine earl/countess"""
_NOT_POSSESSED = frozenset(
    """to in on at for with from by as and or but that the a an of about into up out off down away
    if when so again back over through before after than because until while how what is was his
    her this there here now too""".split()
)


class Augmenter:
    def __init__(self, corpus: Iterable[Example]) -> None:
        common = {word for example in corpus for word in example.words if word.islower()}
        self.gender = {
            name: gender for name, gender in lexicon.given_names().items() if name not in common
        }
        self.names = {
            gender: [name for name in self.gender if self.gender[name] == gender][:900]
            for gender in ("masculine", "feminine")
        }
        self.counterpart = dict(_PRONOUNS)
        for pair in _NOUNS.split():
            masculine, feminine = pair.split("/")
            self.counterpart.setdefault(feminine, masculine)
            if masculine not in ("count", "master", "actor", "hero"):
                self.counterpart.setdefault(masculine, feminine)

    def vary(self, example: Example, random: Random) -> Example:
        draw = random.random()
        if draw < 0.65:
            example = self._recast(example, random, swap=draw < 0.45)
        if random.random() < 0.08:
            example = replace(example, words=[word.lower() for word in example.words])
        return example

    def _recast(self, example: Example, random: Random, swap: bool) -> Example:
        """New given names throughout and, with `swap`, every gendered word turned round."""
        things = {
            example.words[gold.last]
            for golds in example.mentions.values()
            for gold in golds
            if gold.type not in ("", "person") and gold.first == gold.last
        }
        renamed: dict[str, str] = {}
        words = []
        for index, word in enumerate(example.words):
            new = lower = word.lower()
            if word[:1].isupper() and lower in self.gender and word not in things:
                masculine = (self.gender[lower] == "masculine") != swap
                names = self.names["masculine" if masculine else "feminine"]
                new = renamed.setdefault(lower, random.choice(names))
            elif swap and lower in ("her", "his"):
                forms = {"her": ("him", "his"), "his": ("hers", "her")}[lower]
                new = forms[_possesses(example, index)]
            elif swap and not (word == "miss" or example.tags[index : index + 1] == ["VB"]):
                new = self.counterpart.get(lower, lower)
            words.append(word if new == lower else new.title() if word[0].isupper() else new)
        return replace(example, words=words, swapped=swap)


def _possesses(example: Example, index: int) -> bool:
    if example.tags:
        return example.tags[index] == "PRP$"
    following = "".join(example.words[index + 1 : index + 2]).lower()
    return following[:1].isalnum() and following not in _NOT_POSSESSED
