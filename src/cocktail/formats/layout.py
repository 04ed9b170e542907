"""What the look of a text says: its paragraphs, its Markdown, and who speaks in a transcript.

A single line break means nothing by itself, so wrapped and unwrapped text read the same.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cocktail.document import Span

_LINE = re.compile(r"[^\r\n\u2028\u2029\f]*+(?:\r\n|[\r\n\u2028\u2029\f]|\Z)")
_HEADING = re.compile(r"\s*#{1,6}\s+")
_ITEM = re.compile(r"\s*(?:[-*+•‣◦]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?|\s*\|")
_RULE = re.compile(r"[\s>]*+(?:[-=*_|:][-=*_|:\s]{2,}+|```\w*+\s*+|)")
_CLOCK = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_LABEL = re.compile(
    rf"\s*+({_CLOCK}\s+)?(?:\*\*)?([^\W\d_][\w.'’-]{{0,30}}(?: [^\W_a-z][\w.'’-]{{0,30}}){{0,3}})"
    rf"((?: {_CLOCK})?(?:\*\*)?:(?:\*\*)?)\s"
)
_NOT_SPEAKERS = frozenset(
    """note notes subject date from to cc re title example warning summary source image photo
    update step tip result results methods background conclusion conclusions objective address
    phone email location time name author ingredients price status diagnosis plan history""".split()
)
_OPENERS = frozenset("the a an in on at it he she they we i this these there when after".split())
_LINK = (
    r"""(!?\[)[^\[\]]{1,300}(\]\([^()\s]{0,2000}+(?:\([^()\s]{0,200}\))?(?:\s"[^"]{0,200}")?\))"""
)
_CONTROLS = r"\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff"
_EMOJI = r"\u20e3\u2600-\u27bf\u2b50\U0001f000-\U0001faff\U000e0020-\U000e007f"
_INLINE = re.compile(rf"{_LINK}|([*_`|{_CONTROLS}{_EMOJI}]+)|^(>[> ]*)", re.MULTILINE)


@dataclass
class Layout:
    paragraphs: list[int] = field(default_factory=list)
    markup: list[Span] = field(default_factory=list)  # no part of any sentence
    labels: list[Span] = field(default_factory=list)  # the "Name" of each "Name:" that opens a turn


def read_layout(text: str) -> Layout:
    layout = Layout()
    labels: list[tuple[Span, list[Span]]] = []
    for block in _blocks(text, layout):
        layout.paragraphs.append(block[0][0])
        _find_breaks(block, layout)
        labels += _find_labels(block)
    if len(labels) > 1:
        for name, markup in labels:
            layout.labels.append(name)
            layout.paragraphs += [name[0], markup[-1][1]]
            layout.markup += markup
    for match in _INLINE.finditer(text):
        layout.markup += [match.span(group) for group in (1, 2, 3, 4) if match[group]]
    return layout


def _blocks(text: str, layout: Layout) -> Iterator[list[tuple[int, str]]]:
    """Runs of lines, with their offsets, between blank lines and rules. A heading stands alone."""
    block: list[tuple[int, str]] = []
    for match in _LINE.finditer(text):
        start, line = match.start(), match[0]
        heading = _HEADING.match(line)
        if not heading and not _RULE.fullmatch(line):
            block.append((start, line))
            continue
        if block:
            yield block
            block = []
        layout.markup.append((start, start + (heading.end() if heading else len(line))))
        if heading:
            yield [(start, line)]
    if block:
        yield block


def _find_breaks(block: list[tuple[int, str]], layout: Layout) -> None:
    """The items of a list, and a title on the line above its text."""
    in_list = False
    for index, (start, line) in enumerate(block):
        item = _ITEM.match(line)
        if item and (in_list or _ends(block, index - 1) or _next_is_item(block, index)):
            in_list = True
            layout.paragraphs.append(start)
            layout.markup.append((start, start + item.end()))
    if len(block) > 1 and not _ends(block, 0):
        title, below = block[0][1].split(), block[1][1].split()
        room_left = len(block[0][1]) + len(below[0]) < 0.7 * len(block[1][1])
        runs_on = title[-1].istitle() and below[0].lower() not in _OPENERS and below[0] not in title
        dangles = title[-1].endswith(",") or (title[-1].islower() and len(title[-1]) < 5)
        if room_left and below[0][0].isupper() and not runs_on and not dangles:
            layout.paragraphs.append(block[1][0])


def _ends(block: list[tuple[int, str]], index: int) -> bool:
    return index < 0 or block[index][1].rstrip()[-1] in '.!?:"”…)'


def _next_is_item(block: list[tuple[int, str]], index: int) -> bool:
    return index + 1 < len(block) and bool(_ITEM.match(block[index + 1][1]))


def _find_labels(block: list[tuple[int, str]]) -> Iterator[tuple[Span, list[Span]]]:
    """Each speaker's name, with the clock time and colon around it."""
    opens_with_label = False
    for index, (start, line) in enumerate(block):
        label = _LABEL.match(line)
        if not label or label[2].lower() in _NOT_SPEAKERS:
            continue
        opens_with_label |= index == 0 or (label[2][0].isupper() and _ends(block, index - 1))
        opens_with_label |= index == 1 and label[2][0].isupper() and block[0][1].istitle()
        if opens_with_label:
            before, after = (
                (start, start + label.start(2)),
                (start + label.end(2), start + label.end(3)),
            )
            yield (before[1], after[0]), [before, after]
