"""Results that are read back from JSON, perhaps with corrections made in the file."""

from dataclasses import asdict, replace
from functools import cache
from itertools import count
from typing import Any

from pydantic import BaseModel, FiniteFloat, StrictInt

from cocktail.document import Document, Span
from cocktail.errors import CocktailError
from cocktail.formats import records
from cocktail.formats.tokenised import TokenView
from cocktail.hints import Hints, Pin
from cocktail.output.annotated import Annotated, Divisions, chains_checksum
from cocktail.output.chains import Chain, Link, Mention, annotated_chains
from cocktail.output.quotations import Quotation
from cocktail.resolution.reasons import HINT, Evidence


class _Evidence(BaseModel):
    name: str
    weight: FiniteFloat


class _Link(BaseModel):
    antecedent: Span
    heuristics: tuple[str, ...]
    confidence: FiniteFloat
    runners_up: tuple["_Link", ...] = ()
    matched: Span | None = None
    evidence: tuple[_Evidence, ...] = ()
    base: FiniteFloat = 0.0
    via: Span | None = None
    lost_to: str | None = None

    def restored(self) -> Link:
        own: dict[str, Any] = {
            "runners_up": tuple(other.restored() for other in self.runners_up),
            "evidence": tuple(Evidence(each.name, each.weight) for each in self.evidence),
            "matched": self.matched or self.antecedent,
        }
        return Link(**dict(self) | own)


class _Mention(BaseModel):
    start: int
    end: int
    kind: str = ""
    link: _Link | None = None


class _Chain(BaseModel):
    id: StrictInt | None = None
    name: str = ""
    type: str = ""
    mentions: list[_Mention]


class _Quotation(BaseModel):
    start: StrictInt
    end: StrictInt
    speaker: StrictInt | None = None
    confidence: FiniteFloat = 1.0
    rule: str | None = None


class _Result(BaseModel):
    chains: list[_Chain]
    quotations: list[_Quotation] = []


class _StoredPin(Pin):
    """A stored link. It is as sure as it was, so that a doubtful one still makes no edit."""

    chance: float

    @property
    def confidence(self) -> float:
        return self.chance


def is_result(document: Document) -> bool:
    return {"cocktail_version", "chains", "resolved_text"} <= document.fields.keys()


def text(document: Document) -> str:
    """What `--to text` gives: of a result, its rewritten text."""
    rewritten = document.fields["resolved_text"] if is_result(document) else None
    return rewritten if isinstance(rewritten, str) else document.text


def annotated(document: Document) -> Annotated:
    """A stored result with its names, links and quotations, or else a corpus's own chains."""
    view = TokenView(replace(document, chains=()))
    sentences = [sentence.start for sentence in view.sentences()]
    firsts = sentences, sorted(view.paragraphs & set(range(len(view.tokens))))
    divisions = Divisions(*([view.tokens[n][0] for n in listed] for listed in firsts))
    return replace(_restored(document), divisions=divisions)


def described(document: Document) -> Annotated:
    """The same, with the words for its rules."""
    return replace(annotated(document), descriptions=_descriptions() if is_result(document) else {})


def refreshed(document: Document) -> Document:
    """A result whose chains were corrected gets its text rewritten again. This reads the text."""
    if not is_result(document):
        return document
    chains, fields = _restored(document).chains, document.fields
    digest = chains_checksum(chains)
    if fields.get("chains_checksum", digest) == digest and not _relinked(document):
        return document
    from cocktail.resolver import Resolver

    spans = [mention.span for chain in chains for mention in chain.mentions]
    hints = Hints(pins=tuple(pin for chain in chains for pin in _pins(chain)))
    bare = Document(document.id, document.text, source=document.source)
    result = Resolver.load()._resolve(bare, sorted(set(spans)), hints, stored=True)
    rewritten = result.rewrite()
    fresh: dict[str, Any] = {"resolved_text": rewritten.text, "chains_checksum": digest}
    if "edits" in fields:
        ids = {m.span: chain.id for chain in chains for m in chain.mentions}
        own = {None: None} | {chain.id: ids[chain.mentions[0].span] for chain in result.chains}
        fresh["edits"] = [asdict(replace(edit, chain=own[edit.chain])) for edit in rewritten.edits]
    return replace(document, fields={**fields, **fresh})


def _pins(chain: Chain) -> list[Pin]:
    first = chain.mentions[0]
    pins = [Pin(span=first.span, text=first.text, entity=first.span)]
    pins += [
        _StoredPin(span=m.span, text=m.text, entity=m.link.matched, chance=m.link.confidence)
        for m in chain.mentions
        if m.link and m.link.matched
    ]
    return [*pins, Pin(span=first.span, text=first.text, entity=chain.name, scope="name")]


def _relinked(document: Document) -> bool:
    """For the first release's results, which have no checksum."""
    if "chains_checksum" in document.fields:
        return False
    stored = records.validated(dict(document.fields), _Result, document.where).chains
    return any(
        (mention.link and mention.link.antecedent) != before
        for chain in stored
        for mention, before in zip(
            chain.mentions, [None, *((m.start, m.end) for m in chain.mentions)], strict=False
        )
    )


def _restored(document: Document) -> Annotated:
    text, place = document.text, document.where
    if not is_result(document):
        return Annotated(document.id, text, annotated_chains(document))
    stored = records.validated(dict(document.fields), _Result, place)
    given = [chain.id for chain in stored.chains if chain.id is not None]
    if len(set(given)) < len(given):
        raise CocktailError(f"{place}: two chains have the same id")
    unused = count(max(given, default=0) + 1)
    chains = [
        _chain(next(unused) if chain.id is None else chain.id, chain, text)
        for chain in stored.chains
        if chain.mentions
    ]
    ids, quotations = {chain.id for chain in chains}, []
    for each in stored.quotations:
        if not 0 <= each.start < each.end <= len(text):
            raise CocktailError(
                f"{place}: the quotation {each.start}-{each.end} is not in the text"
            )
        known = each.speaker in ids
        quotations.append(
            Quotation(**dict(each)) if known else Quotation(each.start, each.end, None, 0.0)
        )
    return Annotated(document.id, text, chains, quotations)


def _chain(number: int, stored: _Chain, text: str) -> Chain:
    """A link stands if what it matched is still in the chain. Any other is the user's own."""
    mentions: dict[Span, Mention] = {}
    for each in sorted(stored.mentions, key=lambda m: (m.start, -m.end)):
        link, before = each.link and each.link.restored(), next(reversed(mentions), None)
        if before is None:
            link = None
        elif link and link.heuristics and link.matched in mentions:
            link = replace(link, antecedent=before)
        else:
            link = Link(before, (HINT,), 1.0, matched=before)
        mention = Mention(each.start, each.end, text[each.start : each.end], each.kind, link)
        mentions.setdefault(mention.span, mention)
    ordered = tuple(mentions.values())
    return Chain(number, stored.name.strip() or ordered[0].text, stored.type, ordered)


@cache
def _descriptions() -> dict[str, str]:
    """A result does not name its model, and a learned rule's name means another thing in each."""
    from cocktail.resolver import Resolver

    return Resolver.load("seeds")._descriptions
