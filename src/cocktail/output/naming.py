"""A chain's name: its most informative mention, without appositives, clauses or brackets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.words import Words
from cocktail.document import Document
from cocktail.english import lexicon, tags
from cocktail.english.kinds import KINDS, PRO_FORM_KINDS
from cocktail.english.labels import PERSON
from cocktail.english.names import Name
from cocktail.hints import Hints
from cocktail.resolution.groups import Member

_LONGEST = 12  # words after the head
_RARE = 15  # a form this many times rarer than the commonest is no name to go by
_BREAKS = frozenset({",", "(", "[", ";", ":", "—", "-", "..."})
_ASIDES = frozenset({"acl", "acl:relcl", "advcl:relcl", "appos", "parataxis"})


class ChainName(NamedTuple):
    text: str
    words: Sequence[int] = ()  # where the text has it, if it does
    plural: bool = False
    proper: bool = False
    usable: bool = True  # in place of a pronoun
    type: str | None = None  # from a hint
    confidence: float | None = None  # of a group: that these are its members


class Namer:
    def __init__(
        self,
        analysis: Analysis,
        document: Document,
        hints: Hints,
        groups: Mapping[int, list[Member]] | None = None,
    ) -> None:
        self.groups = groups or {}
        self._members: dict[int, ChainName] = {}
        self.analysis, self.words, self.hints = analysis, analysis.words, hints
        self.speakers = list(dict.fromkeys(name for _, name in document.turns if name is not None))

    def name(self, chain: Sequence[int]) -> ChainName:
        m = self.analysis.mentions
        nominals = [i for i in chain if KINDS[m.kind[i]] not in PRO_FORM_KINDS]
        if chain[0] in self.groups:
            return self._group(self.groups[chain[0]])
        hinted = int(self.analysis.hinted[chain].max())
        if 0 <= hinted < len(self.hints.entities):
            plural = all(m.plural[i] for i in chain if self.analysis.hinted[i] == hinted)
            hint = self.hints.entities[hinted]
            return ChainName(hint.name, (), plural, True, type=hint.type)
        # The user of a chat has said what they call it.
        nominals = [i for i in nominals if self.analysis.topic[i] and m.names[i]] or nominals
        joined = [i for i in nominals if m.coordination[i]]
        named = [(i, name) for i in nominals if (name := m.names[i])]
        if named and not joined:
            index, name = self._fullest(named)
            return self._of(self._name_words(index, name), index, proper=True)
        nouns = [i for i in joined or nominals if self.words.tags[m.head[i]] not in tags.VERB]
        if nouns:
            index = min(nouns, key=lambda i: (self.analysis.grammar.predicated_of[i] >= 0, i))
            return self._of(self.core(index), index, proper=False)
        speaker = next((self.analysis.spans.speaker[i] for i in chain if m.person[i] == 1), -1)
        if 0 <= speaker < len(self.speakers) and not m.plural[chain[0]]:
            return ChainName(self.speakers[speaker], usable=False)
        return ChainName(spell(self.words, self.core(chain[0])), usable=False)

    def _group(self, members: list[Member]) -> ChainName:
        names = [self._member(member.chain) for member in members]
        *others, last = (name.text for name in names)
        return ChainName(
            f"{', '.join(others)} and {last}",
            plural=True,
            proper=True,
            usable=all(name.proper for name in names),
            confidence=self.analysis.assumed.lines["group"],
        )

    def _member(self, chain: list[int]) -> ChainName:
        if chain[0] not in self._members:  # a novel's heroine is in many groups
            self._members[chain[0]] = self.name(chain)
        return self._members[chain[0]]

    def _of(self, kept: Sequence[int], index: int, proper: bool) -> ChainName:
        opening = self.words.lower[kept[0]]
        vague = not proper and opening in lexicon.QUANTIFIERS | lexicon.INDEFINITE_PEOPLE
        vague &= opening not in ("some", "another") or len(kept) == 1
        plural = bool(self.analysis.mentions.plural[index])
        return ChainName(spell(self.words, kept), kept, plural, proper, not vague)

    def _fullest(self, named: list[tuple[int, Name]]) -> tuple[int, Name]:
        member = self.analysis.cast.member
        ((main, _),) = Counter(int(member[i]) for i, _ in named).most_common(1)
        uses = Counter((name.title, name.words, name.number) for _, name in named)
        # A person goes by a form of their own name; a thing's full name may be a rare one.
        own = (main,) if main >= 0 and not self.analysis.cast.characters[main].thing else (main, -1)
        commonest = max(uses.values())

        def merit(option: tuple[int, Name]) -> tuple[int, ...]:
            index, name = option
            times, shouted = (
                uses[name.title, name.words, name.number],
                self.words.forms[name.last].isupper(),
            )
            usual = member[index] in own and times * _RARE >= commonest
            titled = bool(name.title or name.suffix)
            return (
                bool(usual),
                len(name.words) + bool(name.number),
                titled,
                times,
                not shouted,
                name.first - name.last,
            )

        return max(named, key=merit)

    def _name_words(self, index: int, name: Name) -> Sequence[int]:
        """A person's name stands alone; a thing's keeps its "the" and its "of Leeds"."""
        m, words = self.analysis.mentions, self.words
        kept = self.core(index)
        beside = not name.first <= m.head[index] <= name.last
        article = words.lower[kept[0]] == "the"
        if beside or (m.type[index] == PERSON and not (article and kept[0] + 1 == name.first)):
            return name.short
        # Words that follow "Soyuz 11" or "Brightway, Inc." are no more of the name.
        rest = [] if name.number or name.suffix else [w for w in kept if w > name.last]
        while rest and words.tags[rest[-1]] not in tags.PROPER_NOUN | tags.NUMBER:
            rest.pop()
        if rest and words.lower[rest[0]] in lexicon.LOCATING_PREPOSITIONS:
            rest = []
        own = [*range(name.first, name.short[0]), *name.short, *rest]
        return [*range(kept[0], name.first), *own] if article else own

    def core(self, index: int) -> list[int]:
        """The words of a mention, less what is only said about it."""
        m, words = self.analysis.mentions, self.words
        anchor, last = int(m.anchor[index]), int(m.last[index])
        head = min(words.heads[anchor], last) if m.coordination[index] else anchor
        end = head = max(head, anchor)
        while end < min(last, head + _LONGEST) and not self._aside(end + 1, head):
            end += 1
        end = head if end == head + _LONGEST else end
        while end > head and words.tags[end] in tags.LOOSE_END:
            end -= 1
        kept, depth = [], 0
        for word in range(max(int(m.first[index]), anchor - 3 * _LONGEST), end + 1):
            depth += words.lower[word] in "(["
            kept += [word] * (depth <= 0 or word >= anchor)
            depth -= words.lower[word] in ")]"
        return kept

    def _aside(self, word: int, head: int) -> bool:
        words = self.words
        if words.tags[word] in tags.WH_WORD or (
            words.lower[word] in _BREAKS and words.tags[word] not in tags.HYPHEN
        ):
            return True
        start = word
        for _ in range(6):
            if word < start or word == head:
                break
            if words.relations[word] in _ASIDES:
                return True
            word = words.heads[word]
        return False


def spell(words: Words, kept: Iterable[int], instead: dict[int, str] | None = None) -> str:
    """The words as written, with one space wherever the text has any."""
    parts: list[str] = []
    for word in kept:
        gap = words.text[words.end[word - 1] : words.start[word]] if parts else ""
        parts += " " * any(map(str.isspace, gap)), (instead or {}).get(word, words.forms[word])
    return "".join(parts)
