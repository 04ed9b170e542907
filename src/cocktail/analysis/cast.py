"""Who is who: the forms of each person's name, gathered over the whole document.

A window cannot keep a novel's characters whole, nor two Bennets apart. The cast does both.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.mentions import Mentions
from cocktail.arrays import Ints
from cocktail.english import lexicon
from cocktail.english.labels import PERSON
from cocktail.english.names import Name
from cocktail.english.pronouns import GENDERS, HE, SHE

MAJOR = 12  # mentions; two names used this often are two people unless their words say otherwise
_MOST_NAMESAKES = 50
_Form = tuple[str, tuple[str, ...], str, str]  # title, words, suffix, number


@dataclass(frozen=True)
class Character:
    given: str = ""
    surname: str = ""
    title: str = ""
    suffix: str = ""
    gender: int = 0  # from a title
    count: int = 0
    place: int = 0  # the word at which it is first named
    hinted: bool = False
    other_names: frozenset[str] = frozenset()  # middle names and nicknames
    thing: tuple[str, ...] = ()  # the words of a much-used or numbered name that has no parts

    @property
    def is_a_thing(self) -> bool:
        return bool(self.thing) and self.thing[-1] not in lexicon.TITLES

    @property
    def likely_gender(self) -> int:
        return self.gender or GENDERS.get(lexicon.given_names().get(self.given, ""), 0)

    def clashes(self, other: "Character") -> bool:
        if self.given and other.given and not self._goes_by(other):
            return True
        if self.surname and other.surname and self.surname != other.surname:
            return not (self.given and other.given)  # she may have married
        if self.likely_gender | other.likely_gender == HE | SHE:
            return True
        if self.suffix and other.suffix and self.suffix != other.suffix:
            return True
        titles = {self.title, other.title}
        if titles & lexicon.RANKS and titles & lexicon.FAMILY_TITLES:
            return True
        return titles in lexicon.EXCLUSIVE_TITLES

    def _goes_by(self, other: "Character") -> bool:
        """Mary Louise Pennock may be Louise Pennock."""
        middle = other.given in self.other_names or self.given in other.other_names
        return _same_given(self.given, other.given) or (middle and self.surname == other.surname)

    def joined(self, other: "Character") -> "Character":
        return Character(
            given=self.given or other.given,
            surname=self.surname or other.surname,
            title=self.title or other.title,
            suffix=self.suffix or other.suffix,
            gender=self.gender | other.gender,
            count=self.count + other.count,
            place=min(self.place, other.place),
            other_names=self.other_names | other.other_names,
        )


def _same_given(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    forms = lexicon.full_forms()
    related = (forms.get(one, set()) | {one}) & (forms.get(other, set()) | {other})
    return bool(related) or (len(short) == 1 and long.startswith(short))


@dataclass(frozen=True)
class Cast:
    member: Ints  # for each mention, its character or -1
    characters: tuple[Character, ...]

    def both_hinted(self, one: int, other: int) -> bool:
        return self.characters[one].hinted and self.characters[other].hinted

    def names_clash(self, one: int, other: int) -> bool:
        a, b = self.characters[one], self.characters[other]
        if a.thing or b.thing:
            return a.thing == b.thing and "" != a.suffix != b.suffix != ""  # Soyuz 11 and Soyuz 4
        return a.clashes(b)

    def both_major(self, one: int, other: int) -> bool:
        a, b = self.characters[one], self.characters[other]
        major = min(a.count, b.count) >= MAJOR
        if major and (a.is_a_thing or b.is_a_thing):
            # Two things may be one ("Britain", "the UK"), and "Smith" may be taken for a firm.
            namesakes = {a.given, a.surname, b.given, b.surname} & {*a.thing, *b.thing}
            return not ((a.thing and b.thing) or namesakes or a.hinted or b.hinted)
        return major


def find_cast(mentions: Mentions, assumed: Assumptions) -> Cast:
    uses: dict[_Form, list[int]] = defaultdict(list)
    names: dict[_Form, Name] = {}
    for index, name in enumerate(mentions.names):
        if name and not mentions.plural[index]:
            form = name.title, name.words, name.suffix, name.number
            names.setdefault(form, name)
            uses[form].append(index)
    is_person = mentions.type == PERSON
    people, others = [], []
    for form, name in names.items():
        often = len(uses[form]) >= MAJOR
        if name.titular:
            others += [form] * (often and "title-as-name" in assumed)
        elif is_person[uses[form]].mean() >= 0.5 and not name.number:
            people.append(form)
        elif often or name.number:
            others.append(form)
    grouper = _Grouper([names[form] for form in people])
    member = np.full(len(mentions), -1, np.int32)

    def fuller_first(form: _Form) -> tuple[int, ...]:
        """So that the shorter forms have them to choose from."""
        name = names[form]
        return not name.given, not name.title, not name.nickname, -len(uses[form])

    for form in sorted(people, key=fuller_first):
        member[uses[form]] = grouper.place(names[form], len(uses[form]))
    for form in others:
        name, count = names[form], len(uses[form])
        bearer = grouper.bearer(name) if "title-bearer" in assumed else -1
        member[uses[form]] = bearer if bearer >= 0 else len(grouper.characters)
        if bearer < 0:
            grouper.characters.append(Character(count=count, thing=name.words, suffix=name.number))
    return Cast(member, tuple(grouper.characters))


class _Grouper:
    def __init__(self, names: list[Name]) -> None:
        full = [name for name in names if name.given]
        self.as_given = Counter(name.given[0] for name in full)
        self.as_surname = Counter(name.family for name in full)
        self.titled = {(name.title, name.family) for name in names}
        self.characters: list[Character] = []
        self.by_word: dict[str, list[int]] = defaultdict(list)

    def place(self, name: Name, count: int) -> int:
        """The character that a form names: a known one, a new one, or -1 if it is unclear."""
        new = self._parse(name, count)
        fitting = self._fitting(new)
        if len(fitting) > 1 and (new.given or not name.title):
            fitting = self._foremost(fitting, new)
        if len(fitting) > 1 and count < MAJOR and len(name.words) == 1:
            return -1
        if len(fitting) == 1:
            number = fitting[0]
            self.characters[number] = self.characters[number].joined(new)
        else:
            number = len(self.characters)
            self.characters.append(new)
        for word in filter(None, (new.given, new.surname)):
            self.by_word[word].append(number)
        return number

    def bearer(self, name: Name) -> int:
        """For a title alone, such as "the Colonel", the character who is known by it; else -1."""
        title = (lexicon.TITLE_SPELLINGS | lexicon.TITLE_OF_STYLE).get(name.family, name.family)
        if name.given or name.number or name.family in lexicon.ANYONES_TITLES:
            return -1
        bearers = [n for n, each in enumerate(self.characters) if each.title == title]
        bearers = self._commonest(bearers) if bearers else bearers
        return bearers[0] if len(bearers) == 1 else -1

    def _parse(self, name: Name, count: int) -> Character:
        new = Character(
            title=name.title, suffix=name.suffix, gender=name.gender, count=count, place=name.first
        )
        if len(name.words) > 1:
            given, *others = name.given
            others += filter(None, [name.nickname])
            return replace(new, given=given, surname=name.family, other_names=frozenset(others))
        (word,) = name.words
        return (
            replace(new, surname=word)
            if self._is_surname(word, name.title)
            else replace(new, given=word)
        )

    def _is_surname(self, word: str, title: str) -> bool:
        if title in lexicon.SURNAME_TITLES and not lexicon.given_names().get(word):
            return True  # Colonel Fitzwilliam is not Fitzwilliam Darcy
        if self.as_given[word] != self.as_surname[word]:
            return self.as_surname[word] > self.as_given[word]
        if title in lexicon.YOUTHFUL_TITLES and word in lexicon.full_forms():
            return False
        known = (self.characters[number].surname for number in self.by_word[word])
        return title not in ("", *lexicon.GIVEN_NAME_TITLES) or word in known

    def _fitting(self, new: Character) -> list[int]:
        words = (
            [new.surname] if new.surname else [new.given, *lexicon.full_forms().get(new.given, ())]
        )
        numbers = {n for word in words for n in self.by_word[word][:_MOST_NAMESAKES]}
        return [n for n in sorted(numbers) if self._fits(new, self.characters[n])]

    def _fits(self, new: Character, known: Character) -> bool:
        if new.clashes(known) or not (known.surname if new.surname else known.given):
            return False
        # "Kitty" is not Lady Catherine.
        if new.given not in ("", known.given) and known.title in (
            "lady",
            *lexicon.GIVEN_NAME_TITLES,
        ):
            return False
        # "Mrs. John Dashwood" is not John.
        if new.given and not new.gender and known.gender:
            return (
                GENDERS.get(lexicon.given_names().get(new.given, ""), known.gender) == known.gender
            )
        # "Captain Orme" is not a Fanny Orme who is named only after him.
        if (
            new.title in lexicon.RANKS
            and not new.given
            and known.given
            and known.title != new.title
        ):
            return known.place < new.place or known.likely_gender == HE
        # A title and a surname that are used far more than a full name are somebody else's:
        # "Miss Bennet" is not "Miss Lydia Bennet", nor "Mrs. Bennet" "Jane Bennet".
        if new.gender == SHE and not new.given and known.given and new.count >= MAJOR:
            return (known.title == new.title != "miss") or self._sole_woman(new, known)
        return True

    def _sole_woman(self, new: Character, known: Character) -> bool:
        """Where one woman alone has the surname, it is hers; but a Miss is not the Mrs."""
        namesakes = (self.characters[n] for n in set(self.by_word[new.surname][:_MOST_NAMESAKES]))
        women = [each for each in namesakes if each.given and each.likely_gender == SHE]
        return women == [known] and (
            new.title == "miss" or ("miss", new.surname) not in self.titled
        )

    def _foremost(self, fitting: list[int], new: Character) -> list[int]:
        """In older prose a bare surname means the man; any short form, a far commoner bearer."""
        characters = self.characters
        # "Sir William" is Sir William Lucas, however often another William is named.
        fitting = [n for n in fitting if characters[n].title == new.title != ""] or fitting
        if not new.given and all(characters[n].title for n in fitting):
            fitting = [n for n in fitting if characters[n].likely_gender != SHE] or fitting
        fitting = [n for n in fitting if characters[n].given == new.given != ""] or fitting
        return self._commonest(fitting)

    def _commonest(self, fitting: list[int]) -> list[int]:
        """One who is named far more often than all the others together; else all of them."""
        characters = self.characters
        first, *others = sorted(fitting, key=lambda n: -characters[n].count)
        clear = characters[first].count >= 3 * sum(characters[n].count for n in others)
        return [first] if clear else fitting
