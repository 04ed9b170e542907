"""brat standoff: an `.ann` file beside its `.txt`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from cocktail.document import Document, Markable, Span, check_overlap, in_order
from cocktail.errors import CocktailError
from cocktail.files import numbered_lines, read_text, warn
from cocktail.formats.links import close_links
from cocktail.formats.tokenised import fitted

_MENTION = re.compile(r"(T\S*)\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_CHAIN_TYPE = re.compile(r".*-\d+")
_EVENT = re.compile(r"(E\S*)\s+\S*:(T\S*).*")
# The whole name, in its letters alone: "President_of" and "Not_coref" hold these words too.
_COREFERENCE = re.compile(
    r"""(?:is|has|entity|event|pronoun|pronominal|nominal|direct)?
    (?:coref(?:er(?:s|ring|ences?|ent(?:ial)?)?)?|ident(?:ity|ical)?|equiv(?:alen(?:t|ce))?|same
      |anaph(?:or(?:a|ic)?)?|cataphor(?:a|ic)?|alias|antecedent)
    (?:as|of|to|with|entity|event|person|rel|relation|link|chain|ident|identity)?""",
    re.VERBOSE,
)


class _Marked(NamedTuple):
    place: str
    id: str
    type: str
    spans: list[Span]
    words: str | None


def read(annotations: str, name: str, encoding: str) -> Document:
    lines = [(f"{name}:{n}", line.strip()) for n, line in numbered_lines(annotations)]
    marked = [_parse(line, place) for place, line in lines if line.startswith("T")]
    check_overlap((span for mention in marked for span in mention.spans), name)
    text, marked = _as_counted(read_text(Path(name).with_suffix(".txt"), encoding), marked)
    ids = {mention.id: index for index, mention in enumerate(marked)}
    for index, mention in enumerate(marked):
        if ids[mention.id] != index:
            raise CocktailError(f"{mention.place}: the id {mention.id!r} is used twice")
    # An event's mention is its trigger.
    events = filter(None, (_EVENT.fullmatch(line) for _, line in lines))
    ids |= {event[1]: ids[event[2]] for event in events if event[2] in ids}
    mentions = [_markable(mention, text) for mention in marked]
    links = [link for place, line in lines for link in _links(line, place, ids, name)]
    links = links or list(_links_by_type([mention.type for mention in marked], mentions))
    chains = ({m.place: m for m in chain[::-1]}.values() for chain in close_links(mentions, links))
    return Document(
        Path(name).stem,
        text,
        chains=in_order(chains),
        source=name,
        named=False,
        original=annotations,
    )


def _parse(line: str, place: str) -> _Marked:
    if not (match := _MENTION.fullmatch(line)):
        raise CocktailError(f"{place}: expected an id, a type, a start and an end")
    spans = sorted((int(part.split()[0]), int(part.split()[1])) for part in match[3].split(";"))
    return _Marked(place, match[1], match[2], spans, match[4])


def _as_counted(text: str, marked: list[_Marked]) -> tuple[str, list[_Marked]]:
    """Offsets may count a byte order mark, or other line ends than the text now has."""
    folded = text.replace("\r\n", "\n")
    shifted = [
        m._replace(spans=[(max(a - 1, 0), max(b - 1, 0)) for a, b in m.spans]) for m in marked
    ]
    for mentions in (marked, shifted):
        for version in (text, folded, folded.replace("\n", "\r\n")):
            if all(_fits(mention, version) for mention in mentions):
                return version, mentions
    return text, marked


def _fits(mention: _Marked, text: str) -> bool:
    if mention.words is None:
        return True
    found = " ".join(text[start:end] for start, end in mention.spans)
    return found.lstrip("\ufeff").split() == mention.words.lstrip("\ufeff").split()


def _markable(mention: _Marked, text: str) -> Markable:
    place = mention.place
    parts: list[Span] = []
    for start, end in mention.spans:
        words = text[start:end]
        if end > len(text) or not words.strip():
            raise CocktailError(
                f"{place}: the span {start}-{end} is empty or outside the text ({len(text)} long)"
            )
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        # brat splits a mention at each line break; that makes no gap.
        if parts and not text[parts[-1][1] : start].strip():
            start = parts.pop()[0]
        parts.append((start, end))
    if not _fits(mention, text):
        offsets = ";".join(f"{start} {end}" for start, end in mention.spans)
        raise CocktailError(f"{place}: the text at {offsets} is not {str(mention.words)[:40]!r}")
    kind = "" if _CHAIN_TYPE.fullmatch(mention.type) or mention.type == "Mention" else mention.type
    return Markable(parts[0][0], parts[-1][1], tuple(parts) * (len(parts) > 1), type=kind)


def _links(line: str, place: str, ids: dict[str, int], name: str) -> list[tuple[int, int]]:
    if not line or line[0] in "TAMNE#":
        return []
    fields = line.split()
    if line[0] not in "R*" or len(fields) < 4:
        raise CocktailError(f"{place}: expected a mention, a relation or an equivalence")
    if not _COREFERENCE.fullmatch(re.sub("[^a-z]", "", fields[1].lower())):
        warn(f"{name}: relations of type {fields[1]!r} are not read as coreference")
        return []
    arguments = [field.rpartition(":")[2] for field in fields[2:]]
    for argument in arguments:
        if argument not in ids:
            raise CocktailError(f"{place}: {argument!r} names no mention")
    return list(pairwise(ids[argument] for argument in arguments))


def _links_by_type(types: list[str], mentions: list[Markable]) -> Iterator[tuple[int, int]]:
    """LitBank marks a span twice: with its entity type, and with its chain as "Name-3"."""
    chains: dict[str, int] = {}
    chained: dict[object, int] = {}
    for index, kind in enumerate(types):
        if _CHAIN_TYPE.fullmatch(kind):
            chained[mentions[index].place] = index
            yield index, chains.setdefault(kind, index)
    for index, kind in enumerate(types):
        if not _CHAIN_TYPE.fullmatch(kind):
            yield index, chained.get(mentions[index].place, index)


def write(document: Document, _ordinal: int) -> str:
    """The `.ann` file; the `.txt` is the document's text."""
    text = document.text
    mentions: list[str] = []
    relations: list[str] = []
    for chain in fitted(document, "brat", gaps=True):
        for place, mention in enumerate(chain):
            spans = [
                (start + line.start(), start + line.end())
                for start, end in mention.parts or [mention.span]
                for line in re.finditer(r"[^\r\n]+", text[start:end])
            ]
            offsets = ";".join(f"{start} {end}" for start, end in spans)
            words = " ".join(text[start:end] for start, end in spans)
            kind, number = re.sub(r"\W", "_", mention.type) or "Mention", len(mentions) + 1
            mentions.append(f"T{number}\t{kind} {offsets}\t{words}\n")
            if place:
                arguments = f"Arg1:T{number} Arg2:T{number - 1}"
                relations.append(f"R{len(relations) + 1}\tCoreference {arguments}\n")
    return "".join(mentions + relations)


def file_stem(document_id: str) -> str:
    """A name that is safe as a file's, on any system."""
    return re.sub(r"[^\w.-]|^\.", "_", document_id).encode()[:200].decode(errors="ignore") or "_"
