"""brat standoff: an `.ann` file beside its `.txt`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from cocktail.document import Document, Markable, Span, in_order
from cocktail.errors import CocktailError
from cocktail.files import numbered_lines, read_text, warn
from cocktail.formats.links import close_links
from cocktail.formats.tokenised import fitted

_MENTION = re.compile(r"(T\S*)\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_CHAIN_TYPE = re.compile(r".*-\d+")
_COREFERENCE = re.compile(r"coref|ident|equiv|same|anaph|alias|anteced", re.IGNORECASE)


def read(annotations: str, name: str) -> Iterator[Document]:
    text = read_text(Path(name).with_suffix(".txt"))
    lines = [(f"{name}:{n}", line.strip()) for n, line in numbered_lines(annotations)]
    marked = [(place, _parse(line, place)) for place, line in lines if line.startswith("T")]
    # Offsets may count a line end as one character where the text was since saved with two.
    folded = text.replace("\r\n", "\n")
    if not all(_fits(match, text) for _, match in marked) and all(
        _fits(m, folded) for _, m in marked
    ):
        text = folded
    ids = {match[1]: index for index, (_, match) in enumerate(marked)}
    for index, (place, match) in enumerate(marked):
        if ids[match[1]] != index:
            raise CocktailError(f"{place}: the id {match[1]!r} is used twice")
    mentions = [_markable(match, text, place) for place, match in marked]
    links = [link for place, line in lines for link in _links(line, place, ids, name)]
    links += _links_by_type([match[2] for _, match in marked], mentions)
    chains = ({m.place: m for m in chain[::-1]}.values() for chain in close_links(mentions, links))
    yield Document(
        Path(name).stem,
        text,
        chains=in_order(chains),
        source=name,
        named=False,
        original=annotations,
    )


def _parse(line: str, place: str) -> re.Match[str]:
    if match := _MENTION.fullmatch(line):
        return match
    raise CocktailError(f"{place}: expected an id, a type, a start and an end")


def _spans(match: re.Match[str]) -> list[Span]:
    return sorted((int(part.split()[0]), int(part.split()[1])) for part in match[3].split(";"))


def _fits(match: re.Match[str], text: str) -> bool:
    found = " ".join(text[start:end] for start, end in _spans(match))
    return match[4] is None or found.split() == match[4].split()


def _markable(match: re.Match[str], text: str, place: str) -> Markable:
    parts: list[Span] = []
    for start, end in _spans(match):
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
    if not _fits(match, text):
        raise CocktailError(f"{place}: the text at {match[3]} is not {match[4][:40]!r}")
    kind = "" if _CHAIN_TYPE.fullmatch(match[2]) or match[2] == "Mention" else match[2]
    return Markable(parts[0][0], parts[-1][1], tuple(parts) * (len(parts) > 1), type=kind)


def _links(line: str, place: str, ids: dict[str, int], name: str) -> list[tuple[int, int]]:
    if not line or line[0] in "TAMNE#":
        return []
    fields = line.split()
    if line[0] not in "R*" or len(fields) < 4:
        raise CocktailError(f"{place}: expected a mention, a relation or an equivalence")
    if line[0] == "R" and not _COREFERENCE.search(fields[1]):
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
