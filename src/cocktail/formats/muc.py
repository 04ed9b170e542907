"""MUC-6 and MUC-7 SGML. It is not XML: tags may stay open, and ampersands stand bare."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import PurePath
from typing import TypeAlias

from cocktail.document import Document, Markable, Span, check_depth, in_order
from cocktail.errors import CocktailError, or_fault
from cocktail.files import warn
from cocktail.formats.links import close_links
from cocktail.formats.tokenised import crossing, fitted, report_loss

_TAG = re.compile(r"""<(/?)([A-Za-z][\w-]*+)((?:"[^"<]*+"|[^<>"])*+)>|<!--[^<]*?-->|<![^<>]*+>""")
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SPECIAL = re.compile(r"&#?\w{1,32};|[&<>]")
_NAMING_TAGS = ("DOCNO", "DOCID")
_INLINE_TAGS = ("ENAMEX", "TIMEX", "NUMEX", "")


@dataclass
class Markup:
    """A document's other tags, by offset in its text, kept so that they can be written back."""

    opening: str
    tags: list[tuple[int, str]] = field(default_factory=list)
    spellings: dict[int, str] = field(default_factory=dict)  # "&#233;" for "é", or a bare "&"


@dataclass
class _Coref:
    attributes: dict[str, str]
    line: int
    start: int
    end: int = -1


def _decoded(special: re.Match[str]) -> str:
    """An entity that only the corpus's own DTD defines, such as "&MD;", stays as it is."""
    character = unescape(special[0])
    return character if len(character) == 1 else special[0]


def _unescape(text: str) -> str:
    return _SPECIAL.sub(_decoded, text)


def _is_tag(tag: re.Match[str]) -> bool:
    """In "x<y and z>w" there is none."""
    return not tag[3] or "=" in tag[3] or not tag[3].strip("/ \t\r\n")


_Piece: TypeAlias = tuple[str, str, re.Match[str], int]  # the text before a tag; its kind; its line


def read(text: str, name: str) -> Iterator[Document | CocktailError]:
    pieces: list[_Piece] = []
    position, line, astray = 0, 1, False
    for tag in filter(_is_tag, _TAG.finditer(text)):
        between = text[position : tag.start()]
        if not pieces and between.strip() and not astray:
            astray = True
            yield _outside(between, name, line)
        line += between.count("\n")
        kind = f"{tag[1] or ''}{tag[2] or ''}".upper()
        if kind == "DOC":
            if pieces:
                yield CocktailError(f"{name}:{line}: a <DOC> begins before the last has ended")
            pieces, astray = [("", kind, tag, line)], False
        elif pieces:
            pieces.append((between, kind, tag, line))
            if kind == "/DOC":
                yield or_fault(_document, pieces, name)
                pieces = []
        position, line = tag.end(), line + tag[0].count("\n")
    if pieces:
        yield CocktailError(f"{name}:{pieces[0][-1]}: this <DOC> has no </DOC>")
    elif text[position:].strip() and not astray:
        yield _outside(text[position:], name, line)


def _outside(text: str, name: str, line: int) -> CocktailError:
    line += text[: -len(text.lstrip())].count("\n")
    return CocktailError(f"{name}:{line}: text outside <DOC> ... </DOC>")


def _document(pieces: list[_Piece], name: str) -> Document:
    (_, _, opening, line), *inner, (last_text, *_) = pieces
    reader = _Reader(name, line, opening[0])
    for between, kind, tag, line in inner:
        reader.add_text(between)
        reader.add_tag(kind, tag, line)
    reader.add_text(last_text)
    return reader.document()


class _Reader:
    def __init__(self, name: str, line: int, opening: str) -> None:
        self.name, self.line = name, line
        self.parts: list[str] = []
        self.length = 0
        self.markup = Markup(opening)
        self.paragraphs: list[int] = []
        self.sentences: list[int] = []
        self.titles: dict[str, str] = {}
        self.naming = ""
        self.corefs: list[_Coref] = []
        self.open: list[_Coref] = []

    def add_text(self, raw: str) -> None:
        if self.naming:
            self.titles[self.naming] = _unescape(raw).strip()
            self.markup.tags.append((self.length, raw))
        else:
            shift = self.length
            for special in _SPECIAL.finditer(raw):
                decoded = _decoded(special)
                spelling = special[0] if len(decoded) == 1 else "&"
                self.markup.spellings[shift + special.start()] = spelling
                shift -= len(special[0]) - len(decoded)
            self.parts.append(_unescape(raw))
            self.length += len(self.parts[-1])

    def add_tag(self, kind: str, tag: re.Match[str], line: int) -> None:
        self.naming = kind if kind in _NAMING_TAGS else ""
        if kind == "COREF":
            pairs = _ATTRIBUTE.findall(tag[3])
            attributes = {key.upper(): "".join(value) for key, *value in pairs}
            self.open.append(_Coref(attributes, line, self.length))
            self.corefs.append(self.open[-1])
            check_depth(len(self.open), f"{self.name}:{line}")
        elif kind == "/COREF":
            if not self.open:
                raise CocktailError(f"{self.name}:{line}: </COREF> with no <COREF> open")
            self.open.pop().end = self.length
        else:
            self.markup.tags.append((self.length, tag[0]))
            if kind == "S":
                self.sentences.append(self.length)
            elif kind.lstrip("/") not in (*_INLINE_TAGS, "S"):
                self.paragraphs.append(self.length)

    def document(self) -> Document:
        if self.open:
            raise CocktailError(f"{self.name}:{self.open[0].line}: this <COREF> is never closed")
        text = "".join(self.parts)
        mentions = [self._markable(coref, text) for coref in self.corefs]
        title = self.titles.get("DOCNO") or self.titles.get("DOCID")
        return Document(
            title or PurePath(self.name).stem,
            text,
            sentences=tuple(self.sentences),
            paragraphs=tuple(self.paragraphs),
            chains=in_order(close_links(mentions, self._links())),
            source=f"{self.name}:{self.line}",
            named=bool(title),
            original=self.markup,
        )

    def _links(self) -> Iterator[tuple[int, int]]:
        by_id: dict[str, int] = {}
        for index, coref in enumerate(self.corefs):
            identifier = coref.attributes.get("ID")
            if identifier is not None and by_id.setdefault(identifier, index) != index:
                raise CocktailError(f"{self.name}:{coref.line}: ID {identifier!r} is used twice")
        for index, coref in enumerate(self.corefs):
            for target in coref.attributes.get("REF", "").split():
                if target not in by_id:
                    raise CocktailError(f"{self.name}:{coref.line}: REF {target!r} names no ID")
                if coref.attributes.get("TYPE", "IDENT").upper() == "IDENT":
                    yield index, by_id[target]

    def _markable(self, coref: _Coref, text: str) -> Markable:
        inside = text[coref.start : coref.end]
        if not inside.strip():
            raise CocktailError(f"{self.name}:{coref.line}: this <COREF> holds no text")
        start = coref.end - len(inside.lstrip())
        end = coref.start + len(inside.rstrip())
        minimal: list[Span] = []
        for words in filter(str.strip, coref.attributes.get("MIN", "").split("|")):
            pattern = r"\s*".join(map(re.escape, _unescape(words).split()))
            found = re.search(rf"(?<!\w){pattern}(?!\w)", inside) or re.search(
                pattern, inside, re.I
            )
            if found:
                minimal.append((coref.start + found.start(), coref.start + found.end()))
            else:
                warn(f"{self.name}:{coref.line}: MIN {words!r} is not in its mention: ignored")
        optional = coref.attributes.get("STATUS", "").upper() == "OPT"
        return Markable(start, end, minimal=tuple(minimal), optional=optional)


def write(document: Document, _ordinal: int) -> str:
    text = document.text
    chains = fitted(document, "MUC SGML", options=True)
    crossers = crossing(mention for chain in chains for mention in chain)
    report_loss(document, "MUC SGML", "crossing mentions: left out", crossers)
    gone = set(crossers)
    mentions = [(m, number) for number, chain in enumerate(chains) for m in chain if m not in gone]
    # At one offset: closing tags, then the document's own, then opening tags.
    markup = _markup(document)
    tags = [(offset, 1, tag) for offset, tag in markup.tags]
    latest: dict[int, int] = {}
    for identifier, (mention, chain) in enumerate(sorted(mentions, key=lambda m: m[0].place), 1):
        attributes = f'ID="{identifier}"'
        if chain in latest:
            attributes += f' TYPE="IDENT" REF="{latest[chain]}"'
        if mention.minimal:
            choices = (_escape(" ".join(text[a:b].split())) for a, b in mention.minimal)
            quoted = (words.replace('"', "&quot;").replace("|", "&#124;") for words in choices)
            attributes += f' MIN="{"|".join(quoted)}"'
        if mention.optional:
            attributes += ' STATUS="OPT"'
        latest[chain] = identifier
        tags += (mention.start, 2, f"<COREF {attributes}>"), (mention.end, 0, "</COREF>")
    characters = list(text)
    for offset, spelling in markup.spellings.items():
        characters[offset] = spelling
    parts, position = [markup.opening], 0
    for offset, _, tag in sorted(tags, key=lambda tag: tag[:2]):
        parts += *characters[position:offset], tag
        position = offset
    return "".join([*parts, *characters[position:], "</DOC>\n"])


def _markup(document: Document) -> Markup:
    if isinstance(document.original, Markup):
        return document.original
    head = f"\n<DOCNO>{_escape(document.id)}</DOCNO>\n<TXT>\n"
    spellings = {m.start(): _escape(m[0]) for m in re.finditer("[&<>]", document.text)}
    return Markup("<DOC>", [(0, head), (len(document.text), "\n</TXT>\n")], spellings)


def _escape(text: str) -> str:
    return escape(text, quote=False)
