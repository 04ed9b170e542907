"""A short text as the analysis sees it, for tests of one stage alone."""

from cocktail.analysis.analyser import analyse
from cocktail.analysis.words import read_words
from cocktail.document import Document
from cocktail.heuristics.blocks import Blocks
from cocktail.heuristics.pairs import unpack
from cocktail.hints import Hints
from cocktail.networks.network import load_network


def analysis_of(text, model, given=None):
    document = Document("", text)
    words = read_words(document, load_network("small"), model.scheme, given or ())
    return analyse(document, words, model.assumptions, given, Hints())


def spans_of(analysis):
    return list(zip(analysis.mentions.start.tolist(), analysis.mentions.end.tolist(), strict=True))


def matches(analysis, rule, antecedent, anaphor):
    """Whether a rule's conditions hold of the mentions at two spans."""
    (block,), spans = Blocks(analysis), spans_of(analysis)
    j, i = sorted((spans.index(antecedent), spans.index(anaphor)))
    return j in block.pairs.candidates[i][unpack(block.matching(rule))[i]]
