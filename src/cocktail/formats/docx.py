"""The paragraphs of a Word document, with those of its tables and notes."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from docx import Document as open_docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from cocktail.document import BlockKind
from cocktail.errors import CocktailError

LARGEST_UNPACKED = 1 << 28  # bytes
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what holds an encrypted document, and Word's older format
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_SHOWN = (qn("w:del"), qn("w:moveFrom"), _FALLBACK)


def blocks(data: bytes, name: str) -> Iterator[tuple[BlockKind, str]]:
    if data.startswith(_COMPOUND_FILE):
        raise CocktailError(f"{name}: encrypted, or an old .doc; save it as .docx with no password")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise CocktailError(f"{name}: unpacks to over the limit of {LARGEST_UNPACKED:,} bytes")
    document = open_docx(io.BytesIO(data))
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    for part in (document.element.body, *notes):
        for paragraph in filter(_is_shown, part.iter(qn("w:p"))):
            runs = filter(_is_shown, paragraph.iter(qn("w:r")))
            # A text box's paragraphs lie within another's, and have their own turn.
            own = (run for run in runs if next(run.iterancestors(qn("w:p"))) is paragraph)
            yield _kind(paragraph), "".join(run.text for run in own)


def _is_shown(element: Any) -> bool:
    return next(element.iterancestors(*_NOT_SHOWN), None) is None


def _kind(paragraph: Any) -> BlockKind:
    style = (paragraph.style or "").lower()
    if style.startswith(("heading", "title", "subtitle")):
        return "heading"
    if paragraph.getparent().tag == qn("w:tc"):
        return "cell"
    return "item" if style.startswith("list") or paragraph.xpath("w:pPr/w:numPr") else "paragraph"
