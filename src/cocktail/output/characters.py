"""The cast of a work: its characters, and who appears or speaks with whom."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Any

from cocktail.english import lexicon, speech
from cocktail.english.pronouns import PRONOUNS
from cocktail.hints import VERSION, fold
from cocktail.output.annotated import Annotated
from cocktail.output.chains import Chain

_CLEARLY = 0.8  # the share of a name's or of the pronouns' uses that settles whose, or which
_PASSAGE = 3000  # characters of a paragraph within which two people appear together
_BEFORE_A_NAME = speech.BEFORE_A_CALL | speech.NOT_IN_A_CALL
_WORD = re.compile(r"[^\W\d_][\w.'’-]*|[^\s_*]")


@dataclass
class Character:
    name: str
    aliases: Counter[str] = field(default_factory=Counter)  # its name too
    families: Counter[str] = field(default_factory=Counter)  # of third-person pronouns
    mentions: int = 0
    quotations: int = 0

    @property
    def pronouns(self) -> str | None:
        usual = (f for f, n in self.families.items() if n >= _CLEARLY * self.families.total())
        return next(usual, None)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "aliases": [a for a, _ in self.aliases.most_common() if fold(a) != fold(self.name)],
            "pronouns": self.pronouns,
            "mentions": self.mentions,
            "quotations": self.quotations,
        }


class Cast:
    """Several documents are chapters of one work: characters of the same name are added up."""

    def __init__(self) -> None:
        self._characters: dict[str, Character] = {}
        self._pairs: Counter[tuple[str, str, str]] = Counter()

    def add(self, annotated: Annotated) -> None:
        spoken = Counter(quotation.speaker for quotation in annotated.quotations)
        keys: dict[int | None, str] = {}
        for chain in annotated.chains:
            aliases = Counter(filter(None, (_alias(m.text, m.kind) for m in chain.mentions)))
            families = _families(chain)
            group = families["they"] > 0 and " and " in chain.name
            if spoken[chain.id] or (chain.type == "person" and aliases and not group):
                keys[chain.id] = key = fold(chain.name)
                character = self._characters.setdefault(key, Character(chain.name))
                character.aliases += aliases
                character.families += families
                character.mentions += len(chain.mentions)
                character.quotations += spoken[chain.id]
        self._count_pairs(annotated, keys)

    def _count_pairs(self, annotated: Annotated, keys: dict[int | None, str]) -> None:
        starts, present = annotated.divisions.paragraphs, defaultdict(set)
        for chain in (chain for chain in annotated.chains if chain.id in keys):
            for mention in chain.mentions:
                paragraph = bisect_right(starts, mention.start)
                offset = mention.start - (starts[paragraph - 1] if paragraph else 0)
                present[paragraph, offset // _PASSAGE].add(keys[chain.id])
        for together in present.values():
            self._pairs.update((*pair, "appears") for pair in combinations(sorted(together), 2))
        for said, reply in pairwise(annotated.outermost_quotations):
            near = bisect_right(starts, reply.start) - bisect_right(starts, said.end - 1) <= 1
            two = {keys[each.speaker] for each in (said, reply) if each.speaker in keys}
            if near and len(two) == 2:
                self._pairs[min(two), max(two), "speaks"] += 1

    def characters(self, least: int) -> list[Character]:
        """Those who have that many mentions, the most mentioned first."""
        listed = (c for c in self._characters.values() if c.mentions >= least)
        return sorted(listed, key=lambda character: -character.mentions)

    def edges(self, least: int) -> list[tuple[str, str, str, int]]:
        names = {fold(character.name): character.name for character in self.characters(least)}
        return [
            (names[one], names[other], kind, weight)
            for (one, other, kind), weight in sorted(self._pairs.items(), key=lambda p: (-p[1], p))
            if one in names and other in names
        ]

    def draft_hints(self, least: int) -> dict[str, Any]:
        """Hints must not contradict each other, so a name that two characters share is left out."""
        uses: Counter[str] = Counter()
        for character in self._characters.values():
            for alias, count in character.aliases.items():
                uses[fold(alias)] += count
        named = [c for c in self.characters(least) if c.aliases and fold(c.name) not in PRONOUNS]
        taken, entities = {fold(character.name) for character in named}, []
        for character in named:
            entity = {"name": character.name, "aliases": (aliases := list[str]())}
            for alias, count in character.aliases.most_common():
                if fold(alias) not in taken and count >= _CLEARLY * uses[fold(alias)]:
                    taken.add(fold(alias))
                    aliases.append(alias)
            gendered = character.pronouns in ("he", "she")
            entities.append(entity | ({"pronouns": character.pronouns} if gendered else {}))
        return {"version": VERSION, "entities": entities}


def _families(chain: Chain) -> Counter[str]:
    pronouns = (PRONOUNS.get(mention.text.lower()) for mention in chain.mentions)
    return Counter(pronoun.family for pronoun in pronouns if pronoun and pronoun.person == 3)


def _alias(text: str, kind: str) -> str | None:
    """The "Anne" of "poor Anne, who wept". A title alone is nobody's name."""
    run: list[str] = []
    for word in _WORD.findall(text[:200]) if kind == "name" else ():
        capital = word[0].isupper() and (run or word.lower() not in _BEFORE_A_NAME)
        if capital or (run and word in lexicon.NAME_JOINERS):
            run.append(word)
        elif run:
            break
    while run and not run[-1][0].isupper():
        run.pop()
    titles_only = all(fold(word) in lexicon.TITLES for word in run)
    return None if titles_only else re.sub(r"['’]s?$", "", " ".join(run))
