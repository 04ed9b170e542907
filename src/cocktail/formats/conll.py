"""CoNLL-2012 and its dialects."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from cocktail.document import Document, Markable, in_order
from cocktail.errors import CocktailError
from cocktail.files import numbered_lines
from cocktail.formats.brackets import BracketReader, bracket_cells, nestable
from cocktail.formats.tokenised import TextBuilder, TokenView, fitted

_BEGIN = re.compile(r"#\s*begin document\s*(.*?)(?:;\s*(?:part\s+(\d{1,9}))?)?", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b.*", re.IGNORECASE)
_NOTHING = ("", "-", "_", "*")


@dataclass
class Table:
    """A document's header and its rows, kept so that other columns can be written back."""

    name: str
    part: str | None
    line: int
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # no columns: a blank line


def read(text: str, name: str) -> Iterator[Document]:
    table = None
    for number, line in numbered_lines(text):
        bare = line.strip(" \t\ufeff")
        if begin := _BEGIN.fullmatch(bare):
            if table:
                raise CocktailError(f"{name}:{number}: a document begins before the last has ended")
            title = begin[1][1:-1] if begin[1][:1] + begin[1][-1:] == "()" else begin[1]
            table = Table(title, begin[2], number)
        elif table and _END.fullmatch(bare):
            yield _document(table, name)
            table = None
        elif bare.startswith("#") and "\t" not in bare:
            continue
        elif table:
            columns = line.strip(" ").split("\t") if "\t" in bare else bare.split()
            table.rows.append((number, [column.strip(" ") for column in columns]))
        elif bare:
            raise CocktailError(
                f"{name}:{number}: a row outside '#begin document' ... '#end document'"
            )
    if table:
        raise CocktailError(f"{name}:{table.line}: this document has no '#end document'")


def _document(table: Table, name: str) -> Document:
    builder, brackets = TextBuilder(), BracketReader(name)
    width = _width(table)
    new_sentence = True
    for number, columns in table.rows:
        if not columns:
            new_sentence = True
            continue
        while len(columns) > width and not columns[-1]:
            columns.pop()
        columns += [""] * (len(columns) == width - 1 and width > 5 and columns[-1] in _NOTHING)
        word = columns[min(3, max(len(columns) - 2, 0))]
        # OntoGUM's three columns are stripped of every "|", even where that is the word.
        word = word or "|" * (len(columns) == 3)
        if len(columns) < max(2, min(width, 5)) or not word.strip():
            raise CocktailError(f"{name}:{number}: too few columns for a word and its coreference")
        if columns[-1] not in _NOTHING:
            brackets.read(columns[-1], len(builder.tokens), number)
        builder.add(word, columns[9] if len(columns) > 10 else None, sentence=new_sentence)
        new_sentence = False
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
        **({"sentences": ()} if unsplit else {}),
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
    title, part = " ".join(document.id.split()), "000"
    kept: list[list[str]] = []
    if isinstance(document.original, Table):
        table = document.original
        title, part = table.name or title, table.part or part
        kept = [columns[:-1] for _, columns in table.rows if columns]
    first_column = re.sub(r"\s|^#", "_", title)
    # The reference scorer pairs documents by their whole header line.
    partless = isinstance(document.original, Table) and document.original.part is None
    lines = [
        f"#begin document ({title}); " + ("" if partless and document.named else f"part {part}")
    ]
    for sentence in view.sentences():
        for place, token in enumerate(sentence):
            if kept and len(kept[token]) > 3:
                columns = kept[token]
            else:
                word = " ".join(view.words[token].split())
                speaker = "_".join((view.speaker(token) or "-").split())
                columns = [first_column, str(int(part)), str(place), word, *"-----", speaker, "*"]
            lines.append("\t".join([*columns, "|".join(cells.get(token, "-"))]))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])
