"""Writing CorefUD CoNLL-U. A document that came from CoNLL-U keeps all but its coreference."""

import re
from collections.abc import Iterator

from cocktail.document import Document
from cocktail.formats.brackets import bracket_cells, nestable
from cocktail.formats.conllu import DEFAULT_FIELDS, Treebank, comment, syntactic_head
from cocktail.formats.tokenised import TokenView, fitted

# These name the ids of the chains that are being replaced.
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def write(document: Document, ordinal: int) -> str:
    view = TokenView(document)
    bank = document.original if isinstance(document.original, Treebank) else _blank(view)
    lines, fields = list(bank.lines), bank.fields
    if bank.chains is not document.chains:
        fields = DEFAULT_FIELDS
        lines = [_with_entity(line, "") for line in lines]
        for token, cell in bracket_cells(_labelled(view, bank, ordinal)).items():
            index = bank.word_lines[token]
            lines[index] = _with_entity(lines[index], "".join(cell))
    own = ("newdoc", "newdoc id", "global.Entity")
    body = "\n".join(line for line in lines if comment(line)[0] not in own).strip("\n")
    header = f"# newdoc id = {' '.join(document.id.split())}\n# global.Entity = {fields}\n"
    return header + re.sub("\n{3,}", "\n\n", body) + "\n\n" if view.words else ""


def _with_entity(line: str, entity: str) -> str:
    if not line or line.startswith("#"):
        return line
    columns, _, misc = line.rstrip("\t").rpartition("\t")
    items = [item for item in misc.split("|") if item != "_" and not item.startswith(_COREFERENCE)]
    if entity:
        items.insert(sum(item < "Entity" for item in items), f"Entity={entity}")
    return f"{columns}\t{'|'.join(items) or '_'}"


def _labelled(view: TokenView, bank: Treebank, ordinal: int) -> Iterator[tuple[str, str, int, int]]:
    document = view.document
    chains = nestable(document, "CoNLL-U", fitted(document, "CoNLL-U", gaps=True))
    for number, chain in enumerate(chains, 1):
        # CorefUD's ids are unique in the whole file.
        chain_id = f"d{ordinal + 1}.e{number}"
        kind = re.sub(r"\W", "", next((mention.type for mention in chain if mention.type), ""))
        for mention in chain:
            extents = [view.extent(span) for span in mention.parts or [mention.span]]
            tokens = [token for first, last in extents for token in range(first, last + 1)]
            head = (
                view.extent(mention.head)[0] if mention.head else syntactic_head(tokens, bank.heads)
            )
            fields = (
                f"-{kind}-{tokens.index(head) + 1}" if head in tokens else f"-{kind}".rstrip("-")
            )
            for part, (first, last) in enumerate(extents, 1):
                name = f"{chain_id}[{part}/{len(extents)}]" if mention.parts else chain_id
                yield name, name + fields, first, last


def _blank(view: TokenView) -> Treebank:
    """Rows with no syntax, for a document from another format."""
    bank = Treebank(1, DEFAULT_FIELDS, heads=[-1] * len(view.words))
    text, name = view.document.text, "_".join(view.document.id.split())
    for number, sentence in enumerate(view.sentences(), 1):
        start, end = view.tokens[sentence[0]][0], view.tokens[sentence[-1]][1]
        bank.lines += ["# newpar"] * (sentence[0] in view.paragraphs)
        bank.lines.append(f"# sent_id = {name}-{number}")
        if speaker := view.speaker(sentence[0]):
            bank.lines.append(f"# speaker = {' '.join(speaker.split())}")
        bank.lines.append(f"# text = {' '.join(text[start:end].split())}")
        for place, token in enumerate(sentence, 1):
            edge = view.tokens[token][1]
            glued = text[edge : edge + 1].strip()
            word = " ".join(view.words[token].split())
            bank.word_lines.append(len(bank.lines))
            bank.lines.append(
                "\t".join([str(place), word, *"_" * 7, "SpaceAfter=No" if glued else "_"])
            )
        bank.lines.append("")
    return bank
