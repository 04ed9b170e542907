"""Short texts of the kinds that resolvers fail on, made from the patterns of `hard_cases.toml`."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from cocktail.english import lexicon
from cocktail.english.tokens import sure_sentence_starts, tokenize
from training.examples import Example, Gold

_PATTERNS = Path(__file__).with_suffix(".toml")
_EACH = 300  # texts of a kind
_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{([^{}]+)\}")
_MARK = re.compile(r"(\[\d |\])")
_FORMS = {
    "masculine": {"he": "he", "him": "him", "his": "his", "mr": "Mr.", "man": "man"},
    "feminine": {"he": "she", "him": "her", "his": "her", "mr": "Ms.", "man": "woman"},
}


def hard_cases() -> Iterator[Example]:
    data, random = tomllib.loads(_PATTERNS.read_text(encoding="utf-8")), Random(0)
    lists = {name: re.split(r",\s+", listed.strip()) for name, listed in data["words"].items()}
    for gender in _FORMS:
        lists[gender] = [n.title() for n, g in lexicon.given_names().items() if g == gender][:900]
    for _ in range(_EACH):
        for patterns in data["kinds"].values():
            yield _example(_filled(random.choice(patterns), lists, random))


def _filled(pattern: str, lists: dict[str, list[str]], random: Random) -> str:
    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(lambda found: random.choice(found[1].split("|")), pattern)
    drawn: dict[str, str] = {}
    gender = random.choice(list(_FORMS))
    (other,) = set(_FORMS) - {gender}
    for person, own in zip("ABC", (gender, gender, other), strict=True):
        first, middle = random.sample(lists[own], 2)
        last = random.choice(lists["start"]) + random.choice(lists["end"])
        parts = {"first": first, "middle": middle, "initial": f"{middle[0]}.", "last": last}
        drawn |= {f"{person}.{part}": form for part, form in (parts | _FORMS[own]).items()}
        drawn[person] = f"{first} {last}"

    def word(found: re.Match[str]) -> str:
        slot = found[1]
        if slot not in drawn and (kind := slot.rstrip("123")) == "name":
            drawn[slot] = random.choice(lists["start"]) + random.choice(lists["end"])
        elif slot not in drawn:
            drawn[slot] = random.choice([w for w in lists[kind] if w not in drawn.values()])
        return drawn[slot]

    return re.sub(r"\ba (?=[aeio])", "an ", _SLOT.sub(word, pattern))


def _example(marked: str) -> Example:
    words: list[str] = []
    opened: list[tuple[int, int]] = []
    golds = []
    for part in _MARK.split(marked):
        if part == "]":
            first, chain = opened.pop()
            golds.append(Gold(first, len(words) - 1, chain))
        elif _MARK.fullmatch(part):
            opened.append((len(words), int(part[1])))
        else:
            words += (part[start:end] for start, end in tokenize(part))
    for place, word in enumerate(words):
        before = [earlier for earlier in words[:place] if earlier not in "“”"]
        if not before or before[-1] in ".?":
            words[place] = word[0].upper() + word[1:]
    chains = [gold.chain for gold in golds]
    return Example(
        words,
        sure_sentence_starts(words).tolist(),
        [place == 0 for place in range(len(words))],
        [None] * len(words),
        mentions={"ontonotes": [gold for gold in golds if chains.count(gold.chain) > 1]},
        teachable=False,
    )
