"""What the look of a text says: its blocks, what is not prose, and who speaks in a transcript.

A single line break means nothing by itself, so wrapped and unwrapped text read the same.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from cocktail.document import Block, Document, Layout, Span
from cocktail.formats import inline, markdown

_LINE = re.compile(r".+\n?")
_CLOCK = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_LABEL = re.compile(
    rf"\s*+({_CLOCK}\s+)?(?:\*\*)?([^\W\d_][\w.'’-]{{0,30}}(?: [^\W_a-z][\w.'’-]{{0,30}}){{0,3}})"
    rf"((?: {_CLOCK})?(?:\*\*)? ?:(?:\*\*)?)(?:\s|\Z)"
)
_NOT_SPEAKERS = frozenset(
    """note notes subject date from to cc re title example warning summary source image photo
    update step tip result results methods background conclusion conclusions objective address
    phone email location time name author ingredients price status diagnosis plan history""".split()
)
_OPENERS = frozenset("the a an in on at it he she they we i this these there when after".split())


class _Label(NamedTuple):
    line: int  # where its line starts
    name: Span
    end: int  # after its colon


def layout_of(document: Document) -> Layout:
    """What the document's format gave, or else what its text shows."""
    return document.layout or read_layout(document.text, spaced=bool(document.tokens))


def read_layout(text: str, spaced: bool = False) -> Layout:
    """`spaced` says that the text was made of tokens, with a space before every colon."""
    text = markdown.simplified(text)
    found = list(markdown.find_blocks(text))
    markup, verbatim = inline.find_inline(text, found)
    blocks, labels = divided(text, found, spaced)
    markup += between(blocks, len(text))
    verbatim += inline.find_urls(blanked(text, [*markup, *verbatim]))
    markup += [(label.name[1], label.end) for label in labels]
    markup += inline.find_decoration(blanked(text, verbatim))
    names = [label.name for label in labels]
    return Layout(tuple(blocks), tuple(markup), tuple(sorted(verbatim)), tuple(names))


def between(blocks: Iterable[Block], size: int) -> list[Span]:
    edges = [0, *(edge for block in blocks for edge in (block.start, block.end)), size]
    return [(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if low < high]


def blanked(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    """The text with the filler for each character of the spans."""
    parts: list[str] = []
    position = 0
    for start, end in sorted(spans):
        start = max(start, position)
        if end > start:
            parts += text[position:start], filler * (end - start)
            position = end
    return "".join([*parts, text[position:]])


def divided(text: str, blocks: list[Block], spaced: bool) -> tuple[list[Block], list[_Label]]:
    """Blocks, cut below a title and at each speaker's label. One label makes no transcript."""
    lines = [list(_LINE.finditer(text, block.start, block.end)) for block in blocks]
    labels = [
        list(_find_labels(own, spaced)) if block.kind == "paragraph" else []
        for block, own in zip(blocks, lines, strict=True)
    ]
    transcript = sum(map(len, labels)) > 1
    cut: list[Block] = []
    for block, own, spoken in zip(blocks, lines, labels, strict=True):
        starts = {block.start: block.kind}
        if block.kind == "paragraph" and len(own) > 1 and _is_title(own[0][0], own[1][0]):
            starts = {block.start: "heading", own[1].start(): "paragraph"}
        names = {label.line: label.name[0] for label in spoken if transcript}
        starts |= dict.fromkeys(names, "turn")
        for start, end in pairwise([*sorted(starts), block.end]):
            cut.append(Block(starts[start], names.get(start, start), end))
    return cut, [label for spoken in labels for label in spoken if transcript]


def _is_title(line: str, next_line: str) -> bool:
    title, below = line.split(), next_line.split()
    if not title or not below or markdown.ends_sentence(line):
        return False
    room_left = len(line) + len(below[0]) < 0.7 * len(next_line)
    runs_on = title[-1].istitle() and below[0].lower() not in _OPENERS and below[0] not in title
    dangles = title[-1].endswith(",") or (title[-1].islower() and len(title[-1]) < 5)
    return room_left and below[0][0].isupper() and not runs_on and not dangles


def _find_labels(lines: list[re.Match[str]], spaced: bool) -> Iterator[_Label]:
    opens_with_label = False
    for index, line in enumerate(lines):
        label = _LABEL.match(line[0])
        if not label or label[2].lower() in _NOT_SPEAKERS or (spaced and " :" in label[3]):
            continue
        capital = label[2][0].isupper()
        opens_with_label |= index == 0 or (capital and markdown.ends_sentence(lines[index - 1][0]))
        opens_with_label |= index == 1 and capital and lines[0][0].istitle()
        if opens_with_label:
            at = line.start()
            yield _Label(at, (at + label.start(2), at + label.end(2)), at + label.end(3))
