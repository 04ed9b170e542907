"""The paragraphs of a PDF that holds text. It marks none, so they are found from its lines."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

from pypdf import PageObject, PdfReader
from pypdf.errors import DependencyError

from cocktail.document import BlockKind
from cocktail.errors import CocktailError
from cocktail.files import warn
from cocktail.formats.markdown import ends_sentence

_WIDE_GAP = 1.25  # of the usual distance between lines
_SHORT = 0.75  # of the usual length of a full line
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": " "})
logging.getLogger("pypdf").addHandler(logging.NullHandler())  # it logs each fault that it mends


class _Line(NamedTuple):
    text: str
    height: float  # above the foot of the page
    size: float  # of its type


def blocks(data: bytes, name: str) -> Iterator[tuple[BlockKind, str]]:
    try:
        reader = PdfReader(io.BytesIO(data))
        locked = reader.is_encrypted and not reader.decrypt("")
    except DependencyError:
        locked = True
    if locked:
        raise CocktailError(f"{name}: encrypted; save a copy with no password")
    pages = list(map(_lines, reader.pages))
    if not any(pages):
        raise CocktailError(f"{name}: holds no text; if it is scanned, run it through OCR first")
    if empty := [str(number) for number, page in enumerate(pages, 1) if not page]:
        warn(f"{name}: no text on page {', '.join(empty[:10])}, which may be scanned")
    lines = _without_margins(pages)
    hyphenated = {word for line in lines for word in re.findall(r"\b\w++-\w+", line.text.lower())}

    def mended(word: re.Match[str]) -> str:
        whole = f"{word[1]}-{word[2]}"
        return whole if whole.lower() in hyphenated or not word[2].islower() else word[1] + word[2]

    for paragraph in _paragraphs(lines):
        yield "paragraph", re.sub(r"\b(\w++)-\n(\w+)", mended, paragraph).replace("\n", " ")


def _lines(page: PageObject) -> list[_Line]:
    lines: list[_Line] = []
    fresh = True

    def visit(text: str, page_matrix: Any, text_matrix: Any, _font: Any, size: float) -> None:
        nonlocal fresh
        height = text_matrix[5] * page_matrix[3] + page_matrix[5]
        for number, part in enumerate(text.translate(_LIGATURES).split("\n")):
            fresh |= number > 0
            if fresh and part.strip():
                lines.append(_Line(part, height, abs(size * text_matrix[3] * page_matrix[3])))
                fresh = False
            elif not fresh:
                lines[-1] = lines[-1]._replace(text=lines[-1].text + part)

    page.extract_text(visitor_text=visit)
    return [line._replace(text=" ".join(line.text.split())) for line in lines]


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Page numbers and running heads would fall in the middle of sentences."""

    def pattern(line: _Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    seen = Counter(p for page in pages for p in {pattern(line) for line in page[:1] + page[-1:]})
    running = {p for p, times in seen.items() if times > max(len(pages) // 3, 1) and p[-1] != "."}
    return [
        line
        for page in pages
        for number, line in enumerate(page)
        if not (number in (0, len(page) - 1) and page[1:] and pattern(line) in running | {"0"})
    ]


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    drops = [one.height - other.height for one, other in pairwise(lines)]
    usual = min(median_low([d for d in drops if d > 0] or [0]), 2.4 * lines[0].size) if lines else 0
    lengths = sorted(len(line.text) for line in lines)
    paragraph: list[str] = []
    for line, drop, below in zip(lines, [*drops, 0], [*lines[1:], None], strict=False):
        paragraph.append(line.text)
        short = len(line.text) < _SHORT * lengths[len(lengths) * 3 // 4]
        runs_on = below and below.text[0].islower() and not ends_sentence(line.text)
        set_off = drop > _WIDE_GAP * usual or not below or abs(below.size - line.size) > 1
        if not runs_on and (set_off or (short and ends_sentence(line.text))):
            yield "\n".join(paragraph)
            paragraph = []
