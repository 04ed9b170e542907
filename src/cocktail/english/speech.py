"""The words and marks of quoted speech."""

import tomllib

from cocktail.english import lexicon

_LISTS = tomllib.loads((lexicon.FOLDER / "speech.toml").read_text(encoding="utf-8"))

TAGGING_VERBS = lexicon.COMMUNICATION_VERBS | frozenset(_LISTS["tagging_verbs"].split())
TAGGING_PHRASES = frozenset(tuple(p.split("/")) for p in _LISTS["tagging_phrases"].split())
TAGGING_NOUNS = frozenset(_LISTS["tagging_nouns"].split())
PARTICLES = frozenset(particle for _, particle in TAGGING_PHRASES)
SELVES = frozenset(_LISTS["selves"].split())

CLOSING_MARKS = frozenset({"”", "’", '"', "'", "''", "»"})
DASHES = frozenset({"-", "--", "---", "----", "—", "–"})
# A sentence goes on after one of these.
LEADING_ON = DASHES | {",", ":", ";"}
STOPS = frozenset({".", "?", "!"})
BEFORE_A_CALL = lexicon.ENDEARMENTS | {"my", "oh", "o", "ah"}
NOT_IN_A_CALL = lexicon.INDEFINITE_ARTICLES | {"the", "his", "her", "their", "your", "poor"}
OTHERS = frozenset({"other", "latter", "former"})
