"""The labels that a reading of English uses. A network's manifest gives its own order of them."""

# fmt: off
TAGS = (
    "NN", "NNS", "NNP", "NNPS", "PRP", "PRP$", "WP", "WP$", "WDT", "WRB", "DT", "PDT", "CD", "JJ",
    "JJR", "JJS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "RB", "RBR", "RBS", "RP", "IN",
    "TO", "CC", "EX", "POS", "UH", "FW", "SYM", "LS", "$", ".", ",", ":", "``", "''", "-LRB-",
    "-RRB-", "HYPH", "X",
)
RELATIONS = (
    "root", "nsubj", "nsubj:pass", "nsubj:outer", "csubj", "obj", "iobj", "obl", "obl:agent",
    "obl:unmarked", "nmod", "nmod:poss", "nmod:desc", "nmod:unmarked", "appos", "compound",
    "compound:prt", "flat", "fixed", "amod", "nummod", "det", "det:predet", "case", "mark", "cc",
    "cc:preconj", "conj", "cop", "aux", "aux:pass", "expl", "advmod", "advcl", "advcl:relcl", "acl",
    "acl:relcl", "ccomp", "xcomp", "parataxis", "discourse", "vocative", "dislocated", "list",
    "orphan", "reparandum", "goeswith", "punct", "dep",
)
ENTITY_TYPES = (
    "person", "organization", "place", "object", "animal", "plant", "substance", "event", "time",
    "abstract",
)
# fmt: on
SCHEMES = ("ontonotes", "muc", "litbank")
LABELS = {"tag": TAGS, "relation": RELATIONS, "type": ENTITY_TYPES}
PERSON, ORGANIZATION, ANIMAL = map(ENTITY_TYPES.index, ("person", "organization", "animal"))
