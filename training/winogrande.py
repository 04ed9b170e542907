"""WinoGrande's sentences, with a pronoun in the blank."""

import json
from collections.abc import Iterator
from pathlib import Path

from cocktail.english import lexicon
from cocktail.english.tokens import sure_sentence_starts, tokenize
from training.examples import Choice, Example

_BEFORE_A_SUBJECT = frozenset(
    ". , ; because so since but and as that while although though when then if until".split()
)
_FOR_PEOPLE = {"masculine": ("he", "his"), "feminine": ("she", "her")}


def winogrande(path: Path) -> Iterator[Example]:
    """Those whose blank is plainly a subject or a possessor, so that its case is known."""
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        before, _, after = row["sentence"].partition("_")
        before, after = _words(before), _words("x" + after)[1:]
        options = [_words(row[f"option{number}"].lower()) for number in "12"]
        thing = before[-1].lower() == "the" if before else False
        before = before[:-1] if thing else before
        possessor = after[:1] in (["'s"], ["’s"])
        forms = _pronouns(options, int(row["answer"]) - 1, thing)
        places = [_find(option, before) for option in options]
        if not forms or -1 in places or not (possessor or before[-1] in _BEFORE_A_SUBJECT):
            continue
        pronoun = forms[possessor].title() if before[-1] == "." else forms[possessor]
        words = [*before, pronoun, *after[possessor:]]
        names = [
            (place, place + len(option) - 1, row["answer"] == number)
            for place, option, number in zip(places, options, "12", strict=True)
        ]
        yield Example(
            words,
            sure_sentence_starts(words).tolist(),
            [place == 0 for place in range(len(words))],
            [None] * len(words),
            choice=Choice(len(before), names),
        )


def _words(text: str) -> list[str]:
    return [text[start:end] for start, end in tokenize(text)]


def _find(option: list[str], words: list[str]) -> int:
    lower = [word.lower() for word in words]
    return next((n for n in range(len(lower)) if lower[n : n + len(option)] == option), -1)


def _pronouns(options: list[list[str]], answer: int, thing: bool) -> tuple[str, str] | None:
    """The subject and the possessive form that fit the answer."""
    word = options[answer][-1]
    if not thing:
        return _FOR_PEOPLE.get(lexicon.given_names().get(word, ""))
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return "they", "their"
    return None if lexicon.look_up(word, False)[1] == "person" else ("it", "its")
