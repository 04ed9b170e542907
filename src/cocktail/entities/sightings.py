"""What one document says of each thing that it names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from cocktail.english import lexicon, name_types
from cocktail.entities import cues, names
from cocktail.hints import Hints, fold
from cocktail.output.chains import Chain, Mention

_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_LONGEST_PASSAGE = 2000  # characters; pairs within a passage grow with its square
_CODE = re.compile(r"[_{}=<>\[\]`\\]")
_ASIDE = re.compile(r", | ?\(")
_BRACKETED = re.compile(r" \((\w[\w.]{1,9})\)")


class Sighting(NamedTuple):
    """A named chain. Plain data, since it travels from a worker and waits on disk."""

    name: str
    type: str
    firm: bool
    gender: str | None
    hint: int | None  # which of the hints' entities, or names kept apart
    aliases: list[str]
    defines: str | None  # the acronym in brackets after its name
    mentions: list[tuple[int, int, str]]
    passages: list[int]  # where each that mentions it starts

    @property
    def doubtful(self) -> bool:
        """With no cue, the network can be trusted only on "Oslo" and on "Priya Raman"."""
        words = self.name.split()
        plain = all(word[0].isupper() for word in words) and not self.name.isupper()
        trusted = plain and self.type == ("place" if len(words) == 1 else "person")
        return not (self.firm or trusted or self.defines or self.hint is not None)


def find_sightings(text: str, chains: list[Chain], hints: Hints) -> Iterator[Sighting]:
    owners = hints.owners()
    paragraphs = [0, *(match.end() for match in _PARAGRAPH_BREAK.finditer(text))]

    def passage(offset: int) -> int:
        return (
            offset - (offset - paragraphs[bisect_right(paragraphs, offset) - 1]) % _LONGEST_PASSAGE
        )

    for chain in chains:
        name = _name(chain)
        hint = owners.get(fold(chain.name), owners.get(fold(name)))
        known = hints.entities[hint] if hint is not None and hint < len(hints.entities) else None
        if hint is None and not _is_named(chain, name, text):
            continue
        name = name or chain.name
        kind, firm = (known.type, True) if known and known.type else cues.type_of(chain, name, text)
        if hint is None and (kind == "person" or not firm) and names.is_office(name):
            continue
        yield Sighting(
            known.name if known else name,
            kind,
            firm,
            chain.mentions[0].gender if kind == "person" else None,
            hint,
            sorted({*_aliases(chain, name, owners, hint), *_acronyms(chain, name, text)} - {name}),
            next(_acronyms(chain, name, text), None),
            [(m.start, m.end, m.text) for m in chain.mentions],
            sorted({passage(m.start) for m in chain.mentions}),
        )


def _name(chain: Chain) -> str:
    """The chain's own but, where that is a bare surname, the full name if a mention holds it."""
    name = names.trimmed(chain.name)
    if chain.type != "person" or not name.isalpha():
        return name
    forms = map(_form, chain.mentions)
    runs = ([*takewhile(str.istitle, reversed(form.split()))][::-1] for form in forms)
    return max((" ".join(run) for run in runs if run[-1:] == [name]), key=len, default=name)


def _form(mention: Mention) -> str:
    return names.trimmed(_ASIDE.split(mention.text, maxsplit=1)[0])


def _is_named(chain: Chain, name: str, text: str) -> bool:
    """Not a date, code, a list of names, or a piece of a longer name."""
    words = names.words_of(name)
    named = (m for m in chain.mentions if _bears(m, chain.name))
    whole = [mention for mention in named if not _is_piece(mention, chain, text)]
    if not whole or len("".join(words)) < 2 or chain.type == "time":
        return False
    if (
        all(word in name_types.MONTHS or word.isdigit() for word in words)
        and chain.type != "person"
    ):
        return False
    if _CODE.search(name) or all(word in lexicon.COMPANY_SUFFIXES for word in words):
        return False
    return not (
        whole[0].plural and name_types.LIST.search(name) and not name_types.name_type(words[-1:])
    )


def _bears(mention: Mention, name: str) -> bool:
    """As "Acme" and "the studio Acme" do. "A New Yorker" is not somebody's name."""
    if mention.kind == "name":
        return not name_types.INDEFINITE.match(mention.text)
    return name.istitle() and mention.text.endswith(f" {name}")


def _is_piece(mention: Mention, chain: Chain, text: str) -> bool:
    """As "Leeds" is of "Leeds Building Society". What stands before a person's name is a title."""
    before = text[max(mention.start - 30, 0) : mention.start]
    led = name_types.LEADS_IN.search(before) and chain.type != "person"
    joined = name_types.JOINS_IN.search(before) and names.is_common_word(mention.text.lower())
    return bool(
        name_types.RUNS_ON.match(text, mention.end) or (led and mention.text[0].isupper()) or joined
    )


def _aliases(chain: Chain, name: str, owners: dict[str, int], hint: int | None) -> Iterator[str]:
    """Only forms that resemble the name, so that one wrong link gives no false alias."""

    def telling(form: str) -> set[str]:
        return {*names.words_of(form)} - name_types.JOINERS - lexicon.TITLES

    own = telling(name)
    for form in {_form(mention) for mention in chain.mentions if mention.kind == "name"}:
        if (
            set() < telling(form) <= own
            or names.stands_for(*sorted((form, name), key=len))
            or (hint is not None and owners.get(fold(form)) == hint)
        ):
            yield form


def _acronyms(chain: Chain, name: str, text: str) -> Iterator[str]:
    """As in "the World Health Organization (WHO)"."""
    for mention in chain.mentions:
        if name in mention.text:
            bracketed = _BRACKETED.match(text, mention.start + mention.text.index(name) + len(name))
            if bracketed and names.stands_for(bracketed[1], name):
                yield bracketed[1]
