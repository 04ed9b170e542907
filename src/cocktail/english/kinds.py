"""The kinds of mention. Arrays hold a kind as its place in KINDS."""

PRONOUN_KINDS = ("personal", "possessive", "reflexive")
PRO_FORM_KINDS = (*PRONOUN_KINDS, "demonstrative", "relative")
NOUN_KINDS = ("definite", "bare", "indefinite")
KINDS = (*PRO_FORM_KINDS, *NOUN_KINDS, "name")
