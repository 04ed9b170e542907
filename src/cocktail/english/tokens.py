"""Tokens in the manner of Universal Dependencies, in time linear in the text."""

import re
from collections.abc import Sequence

import numpy as np

from cocktail.arrays import Flags
from cocktail.document import Span

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\xad])"
_CLITIC = r"['’](?i:s|re|ve|ll|d|m)(?![^\W_])"
_NOT = r"(?i:n['’]t)(?![^\W_])"
_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Mx|Dr|Prof|Rev|Hon|St|Mt|Ft|Gen|Col|Capt|Lt|Sgt|Maj|Cmdr|Adm|Gov|Sen|Rep|Pres|Fr|"
    "Mme|Mlle|Messrs|Jr|Sr|Esq|Inc|Ltd|Co|Corp|Bros|Dept|Univ|Ave|Blvd|Jan|Feb|Aug|Sept|Sep|Oct|"
    "Nov|Dec|Fig|Vol|Ph\\.D|MR|MRS|DR|mr|mrs|dr|vs|v|etc|al|cf|pp|approx"
)
_TOKEN = re.compile(
    rf"""
      [a-z]{{1,30}}+(?=[\s,])(?<!\bcannot)                  # most words, settled at once
    | (?:https?://|www\.)[^\s<>()\[\]"]{{0,2000}}[\w/]
    | [^\W_][\w.+-]{{0,63}}+@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,8}}
    | (?:[A-Za-z]\.){{2,8}} | (?:{_ABBREVIATIONS})\. | [A-HJ-Z]\.(?=\s+[A-Z])
    | \d{{1,30}}+(?:[.,:/]\d+)+
    | \b[Cc]an(?=not\b) | [A-Za-z]{{1,6}}?(?={_NOT}) | {_NOT}
    | (?<=[\w.)]){_CLITIC} | (?<=\s){_CLITIC}(?=\s)
    | (?:(?i:e|co|non|re|pre|anti|ex|semi|sub|mid)-(?=[a-z]))?
      {_LETTER}++(?:(?!{_CLITIC})['’&_]{_LETTER}++)*+
    | \.{{2,}} | [!?]+ | -{{2,}} | `` | '' | \S
    """,
    re.VERBOSE,
)
_STOPS = frozenset(".!?…。")
_CLOSERS = frozenset({"”", "’", ")", "]", "''", "»"})


def tokenize(text: str) -> list[Span]:
    """Every character but white space falls in one token."""
    return [match.span() for match in _TOKEN.finditer(text)]


def sure_sentence_starts(words: Sequence[str]) -> Flags:
    """The sentence starts that punctuation alone makes plain."""
    starts = np.zeros(len(words), bool)
    starts[:1] = True
    stopped = quoting = False
    lower_case = not any(map(str.istitle, words))
    for index, word in enumerate(words):
        closes = word in _CLOSERS or (word == '"' and quoting)
        quoting ^= word == '"'
        if word[0] in _STOPS:
            stopped = True
        elif stopped and not closes:
            # After `?”` comes the speaker as often as a new sentence.
            asked = words[index - 1][0] not in _STOPS and words[index - 2] != "."
            starts[index] = (lower_case or not word[0].islower()) and not (asked and word.isalpha())
            stopped = False
    return starts
