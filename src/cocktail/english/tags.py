"""Classes of Penn tags. No other module spells a tag out."""


def _tags(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


COMMON_NOUN, PROPER_NOUN = _tags("NN NNS"), _tags("NNP NNPS")
SINGULAR_PROPER_NOUN, PLURAL_NOUN = _tags("NNP"), _tags("NNS NNPS")
NOUN = COMMON_NOUN | PROPER_NOUN
PERSONAL_PRONOUN, POSSESSIVE_PRONOUN = _tags("PRP"), _tags("PRP$")
PRONOUN = PERSONAL_PRONOUN | POSSESSIVE_PRONOUN
NOMINAL = NOUN | PERSONAL_PRONOUN
RELATIVE_SUBJECT = _tags("WP WDT")
RELATIVE_PRONOUN = RELATIVE_SUBJECT | _tags("WP$")
WH_WORD = RELATIVE_PRONOUN | _tags("WRB")

BASE_VERB, PLURAL_VERB, PAST_VERB = _tags("VB"), _tags("VBP"), _tags("VBD")
FINITE_VERB = _tags("VBD VBP VBZ")
PAST_FORM = _tags("VBD VBN")
VERB = _tags("VB VBD VBG VBN VBP VBZ")
MODAL = _tags("MD")

DETERMINER, NUMBER = _tags("DT"), _tags("CD")
POSSESSIVE_ENDING = _tags("POS")
ADJECTIVE, ADVERB = _tags("JJ"), _tags("RB")
HYPHEN = _tags("HYPH")
PAUSE = _tags(". , :")

CONTENT = NOUN | NUMBER | _tags("JJ JJR JJS FW VBG VBN")
# A word after one of these has a capital for its place alone.
BEFORE_A_CAPITAL = _tags("`` : . -LRB-")
# No name ends in one of these.
LOOSE_END = POSSESSIVE_ENDING | DETERMINER | HYPHEN | PAUSE | _tags("IN TO CC ``")
