"""CoNLL-2012 and its dialects."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from cocktail.document import Document, Markable, in_order
from cocktail.english.tagsets import PARTS_OF_SPEECH
from cocktail.errors import CocktailError, or_fault
from cocktail.files import numbered_lines
from cocktail.formats.brackets import BracketReader, bracket_cells, nestable
from cocktail.formats.tokenised import TextBuilder, TokenView, fitted

_BEGIN = re.compile(r"#\s*begin document\s*(.*?)(?:;\s*(?:part\s+(\d{1,9}))?)?", re.IGNORECASE)
_HEADER = re.compile(r"#[ \t]*+begin document", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b.*", re.IGNORECASE)
_NOTHING = ("", "-", "_", "*")


@dataclass
class Table:
    """A document's header and its rows, kept so that other columns can be written back."""

    name: str
    part: str | None
    line: int
    word_column: int | None = None  # from 1, where the user has named it
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # no columns: a blank line


def has_header(text: str) -> bool:
    return bool(_HEADER.search(text))


def read(text: str, name: str, word_column: int | None) -> Iterator[Document | CocktailError]:
    table, astray = None, False
    for number, line in numbered_lines(text):
        bare = line.strip(" \t\ufeff")
        if begin := _BEGIN.fullmatch(bare):
            if table:
                yield CocktailError(f"{name}:{number}: a document begins before the last has ended")
            title = begin[1][1:-1] if begin[1][:1] + begin[1][-1:] == "()" else begin[1]
            table, astray = Table(title, begin[2], number, word_column), False
        elif table and _END.fullmatch(bare):
            yield or_fault(_document, table, name)
            table = None
        elif bare.startswith("#") and "\t" not in bare:
            continue
        elif table:
            columns = line.strip(" ").split("\t") if "\t" in bare else bare.split()
            table.rows.append((number, [column.strip(" ") for column in columns]))
        elif bare and not astray:
            astray = True
            yield CocktailError(
                f"{name}:{number}: a row outside '#begin document' ... '#end document'"
            )
    if table:
        yield CocktailError(f"{name}:{table.line}: this document has no '#end document'")


def _document(table: Table, name: str) -> Document:
    builder, brackets = TextBuilder(), BracketReader(name)
    width = _width(table)
    new_sentence, words = True, []
    for number, columns in table.rows:
        if not columns:
            new_sentence = True
            continue
        while len(columns) > width and not columns[-1]:
            columns.pop()
        columns += [""] * (len(columns) == width - 1 and width > 5 and columns[-1] in _NOTHING)
        column = table.word_column or min(4, len(columns) - 1)
        word = columns[column - 1] if column < len(columns) else ""
        # OntoGUM's three columns are stripped of every "|", even where that is the word.
        word = word or "|" * (len(columns) == 3 and column == 2)
        if len(columns) < max(2, min(width, 5)) or not word.strip():
            raise CocktailError(f"{name}:{number}: too few columns for a word and its coreference")
        if columns[-1] not in _NOTHING:
            brackets.read(columns[-1], len(builder.tokens), number)
        speaker = columns[9] if len(columns) > 10 and column == 4 else None
        builder.add(word, speaker, sentence=new_sentence)
        words.append(word)
        new_sentence = False
    if not table.word_column:
        _check_words(words, table, name)
    chains = defaultdict(list)
    for label, first, last in brackets.finish():
        chains[label].append(Markable(*builder.span(first, last)))
    title = table.name or PurePath(name).stem
    unsplit = width == 3 and all(columns for _, columns in table.rows[:-1])
    return builder.document(
        f"{title}_{int(table.part)}" if table.part and int(table.part) else title,
        chains=in_order(chains.values()),
        source=f"{name}:{table.line}",
        named=bool(table.name),
        original=table,
        part=(table.name, int(table.part)) if table.name and table.part else None,
        **({"sentences": ()} if unsplit else {}),
    )


def _check_words(words: list[str], table: Table, name: str) -> None:
    """Dialects keep the word in other columns, and nothing in the file says so."""
    lettered = [word for word in words if word[0].isalpha()]
    tags = [word for word in lettered if word in PARTS_OF_SPEECH]
    earlier = (cell for _, columns in table.rows for cell in columns[1:3])
    if len(set(tags)) > 1 and len(tags) >= 0.9 * len(lettered):
        found = "parts of speech"
    elif set(words) <= set(_NOTHING) and any(map(str.isalpha, earlier)):
        found = "nothing"
    else:
        return
    raise CocktailError(
        f"{name}:{table.line}: the column where words are expected holds {found} "
        f"({' '.join(words[:3])}); name the words' column with --word-column"
    )


def _width(table: Table) -> int:
    """The fewest columns of a row with brackets; a stray tab and an empty last field look alike."""
    rows = [columns for _, columns in table.rows if columns]
    marked = [len(columns) for columns in rows if columns[-1] not in _NOTHING]
    return min(marked or [len(columns) for columns in rows], default=0)


def write(document: Document, _ordinal: int) -> str:
    view = TokenView(document)
    chains = nestable(document, "CoNLL", fitted(document, "CoNLL"))
    cells = bracket_cells(
        (str(number), str(number), *view.extent(mention.span))
        for number, chain in enumerate(chains)
        for mention in chain
    )
    name, number = document.part or (document.id, 0)
    title, part = " ".join(name.split()), f"{number:03}"
    kept: list[list[str]] = []
    if isinstance(document.original, Table):
        table = document.original
        title, part = table.name or title, table.part or part
        kept = [columns[:-1] for _, columns in table.rows if columns]
        if not table.word_column:  # rows too narrow for CoNLL-2012 are written anew
            kept = [columns if len(columns) > 3 else [] for columns in kept]
    first_column = re.sub(r"\s|^#", "_", title)
    # The reference scorer pairs documents by their whole header line.
    partless = isinstance(document.original, Table) and document.original.part is None
    lines = [
        f"#begin document ({title}); " + ("" if partless and document.named else f"part {part}")
    ]
    for sentence in view.sentences():
        for place, token in enumerate(sentence):
            if kept and kept[token]:
                columns = kept[token]
            else:
                word = " ".join(view.words[token].split())
                speaker = "_".join((view.speaker(token) or "-").split())
                columns = [first_column, str(int(part)), str(place), word, *"-----", speaker, "*"]
            lines.append("\t".join([*columns, "|".join(cells.get(token, "-"))]))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])
