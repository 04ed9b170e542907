"""The prose of a web page, and the way back to where each character of it stands in the source."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import PurePath

from cocktail.document import Block, BlockKind, Change, Document, Span
from cocktail.files import warn
from cocktail.formats.prose import BETWEEN_BLOCKS, laid_out

_NO_PROSE = frozenset("script style pre textarea template svg select xmp listing".split())
_CODE = frozenset("code kbd samp var tt math".split())
_BLOCKS: dict[str, BlockKind] = dict.fromkeys(
    """address article aside blockquote body button center details dialog div dl fieldset
    figcaption figure footer form head header hr html label main menu nav ol p pre section table
    tbody tfoot thead tr ul""".split(),
    "paragraph",
)
_BLOCKS |= dict.fromkeys("title caption legend summary h1 h2 h3 h4 h5 h6".split(), "heading")
_BLOCKS |= {"li": "item", "dt": "item", "dd": "item", "td": "cell", "th": "cell"}
# A run of white space, a character reference, or words that are written as they read.
_PIECE = re.compile(r"(\s+)|(&#?\w{1,32};?)|[^\s&]+(?: [^\s&]+)*|&")


@dataclass(frozen=True)
class Page:
    source: str
    starts: tuple[int, ...]  # of the pieces of the prose
    spans: tuple[Span, ...]  # of the same pieces in the source

    def changed(self, changes: Iterable[Change]) -> str:
        parts: list[str] = []
        position = 0
        # A page that spells its accents as references may not declare UTF-8.
        encoding = "ascii" if self.source.isascii() else "utf-8"
        for start, end, new in changes:
            escaped = html.escape(new, quote=False).encode(encoding, "xmlcharrefreplace").decode()
            parts += self.source[position : self._place(start)[0]], escaped
            position = self._place(end - 1)[1]
        return "".join([*parts, self.source[position:]])

    def _place(self, offset: int) -> Span:
        """What one character of the prose is in the source."""
        piece = bisect_right(self.starts, offset) - 1
        (low, high), at = self.spans[piece], offset - self.starts[piece]
        whole = self.source[low] == "&" or self.source[low].isspace()
        return (low, high) if whole else (low + at, low + at + 1)


def read(source: str, name: str) -> Document:
    reader = _Reader(source)
    # The parser trips on broken references and on "<![", and we need only its offsets. It is never
    # closed, since it would then take quadratic time over unfinished tags, which browsers drop too.
    reader.feed(source.replace("&", "_").replace("<![", "<!_"))
    if len(reader.rawdata.strip()) > 1 or any(reader.hidden.values()):
        unclosed = [f"<{tag}>" for tag, depth in reader.hidden.items() if depth]
        what = unclosed[0] if unclosed else f"the tag or comment on line {reader.getpos()[0]}"
        warn(f"{name}: {what} is never closed, so what follows it is left as it is")
    reader.end_block()
    text = "".join(reader.parts) + "\n" * bool(reader.parts)
    return Document(
        PurePath(name).stem,
        text,
        source=name,
        named=False,
        layout=laid_out(text, reader.blocks, reader.code, reader.seams),
        carrier=Page(source, tuple(reader.starts), tuple(reader.spans)),
    )


class _Reader(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__(convert_charrefs=False)
        self.source = source
        self.lines = [0, *(end.end() for end in re.finditer("\n", source))]
        self.parts: list[str] = []
        self.starts: list[int] = []
        self.spans: list[Span] = []
        self.blocks: list[Block] = []
        self.code: list[Span] = []
        self.seams: list[int] = []
        self.hidden = dict.fromkeys(sorted(_NO_PROSE), 0)
        self._size = self._in_code = 0
        self._kind: BlockKind = "paragraph"
        self._opened: int | None = None  # where the present block starts
        self._space: tuple[str, Span] | None = None  # kept only if more of the block follows

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._tag(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, -1)

    def _tag(self, tag: str, step: int) -> None:
        if tag in self.hidden:
            self.hidden[tag] = max(self.hidden[tag] + step, 0)
        if tag in _CODE:
            self._in_code = max(self._in_code + step, 0)
        elif tag == "br":
            self._space = "\n", (self._offset(), self._offset())
        elif tag in _BLOCKS:
            inherits = tag == "p" and step > 0 and self._opened is None
            self.end_block()
            self._kind = self._kind if inherits else _BLOCKS[tag] if step > 0 else "paragraph"

    def handle_data(self, data: str) -> None:
        if any(self.hidden.values()):
            return
        start = self._offset()
        for piece in _PIECE.finditer(self.source, start, start + len(data)):
            if piece[1]:
                self._space = self._space or (" ", piece.span())
                continue
            if self._opened is None:
                self.parts += [BETWEEN_BLOCKS] * bool(self.parts)
                self._opened = self._size = self._size + len(BETWEEN_BLOCKS) * bool(self.parts)
            elif self._space:
                self._add(*self._space)
            self._space, first = None, self._size
            self._add(html.unescape(piece[0]) if piece[2] else piece[0], piece.span())
            if self._in_code:
                goes_on = self.code and first - self.code[-1][1] <= 1
                self.code.append((self.code.pop()[0] if goes_on else first, self._size))

    def _add(self, text: str, span: Span) -> None:
        after_markup = self.spans and self.spans[-1][1] != span[0]
        if after_markup or span[0] == span[1]:
            self.seams.append(self._size)
        self.parts.append(text)
        self.starts.append(self._size)
        self.spans.append(span)
        self._size += len(text)

    def _offset(self) -> int:
        line, column = self.getpos()
        return self.lines[line - 1] + column

    def end_block(self) -> None:
        if self._opened is not None:
            self.blocks.append(Block(self._kind, self._opened, self._size))
        self._opened, self._space = None, None
