"""A named chain's type: the network's reading, weighed against what the text says outright."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cocktail.english import lexicon, name_types
from cocktail.entities import names
from cocktail.output.chains import Chain, Mention

_REACH = 160  # characters on either side of a name
WEIGHTS = {
    "network": 2.0,
    "affix": 6.0,  # "Acme Ltd", "HMS Victory"
    "noun in the name": 3.0,  # "Leeds University"
    "title": 3.0,  # "Dr Lind"
    "given name": 2.0,  # "Nora Lind"
    "description": 3.0,  # "Acme, a studio", "the studio"
    "definition": 4.5,  # "Acme is a studio", "the studio Acme"
    "a life": 2.5,  # "Lind (born 1970)", "Lind, who"
    "set as a title": 2.5,  # in quotation marks, or "Harbour (1954)"
    "he or she": 3.0,
    "in": 1.0,  # "in Leeds"
    "from or to": 1.0,
    "not said of people": -2.5,  # "it", "the Acme", "in Acme", "Acme, which", "ACME"
}
_FIRM = 1.0  # what the cues must add for a type to stand against other documents


class Typed(NamedTuple):
    type: str
    firm: bool  # whether the text bears it out, and not the network alone


class _Setting(NamedTuple):
    """One use of a name."""

    before: str
    name: str
    after: str
    opening: str  # how much of `before` lies within the mention
    rest: str  # and of `after`


def type_of(chain: Chain, name: str, text: str) -> Typed:
    cues = {*_in_name(name), *(cue for m in chain.mentions for cue in _at(m, name, text))}
    # What the network takes for a person and is none is most often a company or a band.
    scores = Counter({"organization": 0.1})
    scores.update({chain.type: WEIGHTS["network"]})
    for cue, kind in sorted(cues):
        scores.update({kind: WEIGHTS[cue]})
    best = max(scores, key=lambda kind: (scores[kind], kind == chain.type))
    return Typed(best, scores[best] - WEIGHTS["network"] * (best == chain.type) >= _FIRM)


def _in_name(name: str) -> Iterator[tuple[str, str]]:
    words = names.words_of(name)
    if len(words) < 2:
        yield from [("not said of people", "person")] * bool(names.acronym_of(name))
        return
    if words[-1] in lexicon.COMPANY_SUFFIXES:
        yield "affix", "organization"
    if words[0] in name_types.SHIP_PREFIXES:
        yield "affix", "object"
    if kind := name_types.name_type(words):
        yield "noun in the name", kind
    elif words[0] in lexicon.TITLES - name_types.DOUBTFUL_TITLES:
        yield "title", "person"
    elif words[0] in lexicon.given_names() and len(words) <= 3 and "".join(words).isalpha():
        yield "given name", "person"


def _at(mention: Mention, name: str, text: str) -> Iterator[tuple[str, str]]:
    word = "" if mention.kind == "name" else mention.text.lower()
    if word in name_types.PERSONAL_PRONOUNS:
        yield "he or she", "person"
    elif word in name_types.NEUTER_PRONOUNS:
        yield "not said of people", "person"
    elif (offset := mention.text.find(name)) >= 0:
        start = mention.start + offset
        end = start + len(name)
        setting = _Setting(
            text[max(start - _REACH, 0) : start],
            name,
            text[end : end + _REACH],
            mention.text[:offset],
            mention.text[offset + len(name) :],
        )
        yield from _in_grammar(setting, mention.plural)
        yield from ((cue, kind) for cue, kind in _in_descriptions(setting) if kind)
    elif mention.kind == "definite" and (kind := name_types.phrase_type(mention.text)):
        yield "description", kind


def _in_grammar(setting: _Setting, plural: bool) -> Iterator[tuple[str, str]]:
    before, name, after, opening, rest = setting
    whole = not rest and not after[:2].strip().isalpha()  # not "in Lind's", "in Lind films"
    located = whole and name_types.LOCATIVE.search(before)
    article = name_types.ARTICLE.fullmatch(opening) or (
        name_types.ARTICLE_BEFORE.search(before) and not name_types.MODIFIES.match(after)
    )
    nation = plural and name.endswith(name_types.NATION_ENDINGS)  # "the Italians"
    if located or (article and not nation) or name_types.WHICH.match(rest):
        yield "not said of people", "person"
    if located:
        yield "in", "place"
    if whole and name_types.DIRECTION.search(before):
        yield "from or to", "place"
    if name_types.LIFE.match(after) or name_types.WHO.match(rest):
        yield "a life", "person"
    quoted = before.endswith(('"', "“")) and after.startswith(('"', "”"))
    if quoted or name_types.YEAR.match(after):
        yield "set as a title", "abstract"


def _in_descriptions(setting: _Setting) -> Iterator[tuple[str, str | None]]:
    before, name, after, opening, rest = setting
    if noun := name_types.NOUN_BEFORE.search(before):
        kind = name_types.noun_type(noun[1])
        if noun[2] == "of":  # "the city of Leeds" is Leeds, but "the mayor of Leeds" is not
            yield "description", kind if kind == "place" else None
        elif kind != "person" or " " in name:  # "ancient Rome" is no ancient
            yield "definition", kind
    if len(rest) > 2 and (beside := name_types.APPOSITIVE.match(after)):
        yield "description", name_types.phrase_type(beside[1])
    opens_sentence = before.removesuffix(opening).rstrip(' "“')[-1:] in ("", ".", "\n")
    if opens_sentence and (said := name_types.PREDICATE.match(after)):
        yield "definition", name_types.phrase_type(said[1])
