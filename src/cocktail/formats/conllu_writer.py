"""Writing CorefUD CoNLL-U. A document that came from CoNLL-U keeps all but its coreference."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from unicodedata import normalize

from cocktail.document import Document, Markable
from cocktail.files import warn
from cocktail.formats.brackets import bracket_cells, nestable
from cocktail.formats.conllu import DEFAULT_FIELDS, Treebank, comment, syntactic_head
from cocktail.formats.tokenised import TokenView, fitted, report_loss

# These name the ids of the chains that are being replaced.
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
# CorefUD's own types, and those of ACE, LitBank and OntoNotes.
_TYPES = {
    kind: kind
    for kind in """person place organization animal plant object substance time number abstract
    event other""".split()
}
_TYPES |= {"per": "person", "org": "organization", "organisation": "organization", "date": "time"}
_TYPES |= dict.fromkeys(("loc", "location", "gpe", "fac", "facility"), "place")
_TYPES |= dict.fromkeys(("veh", "vehicle", "wea", "product"), "object")


def write(document: Document, ordinal: int) -> str:
    view = TokenView(document)
    if not view.words:
        warn(f"{document.where}: CoNLL-U cannot hold a document with no words: left out")
        return ""
    bank = document.original if isinstance(document.original, Treebank) else _blank(view)
    lines, fields = list(bank.lines), bank.fields
    if bank.chains is not document.chains:
        fields = DEFAULT_FIELDS
        lines = [_with_entity(line, "") for line in lines]
        chains = _with_members(
            nestable(document, "CoNLL-U", fitted(document, "CoNLL-U", gaps=True))
        )
        splits = _splits(view, chains, ordinal)
        for token, cell in bracket_cells(_labelled(view, bank, chains, ordinal)).items():
            index = bank.word_lines[token]
            lines[index] = _with_entity(lines[index], "".join(cell), splits.get(token, ""))
    opening = [line for line in lines if comment(line)[0] in ("newdoc", "newdoc id")][-1:]
    # corefud-scorer pairs files by this line, so one that came without it stays so if it can.
    if not opening and (ordinal or bank is not document.original):
        opening = [f"# newdoc id = {normalize('NFC', ' '.join(document.id.split()))}"]
    own = ("newdoc", "newdoc id", "global.Entity")
    body = "\n".join(line for line in lines if comment(line)[0] not in own).strip("\n")
    return "\n".join(
        [*opening, f"# global.Entity = {fields}", re.sub("\n{3,}", "\n\n", body), "\n"]
    )


def _with_entity(line: str, entity: str, split: str = "") -> str:
    if not line or line.startswith("#"):
        return line
    columns, _, misc = line.rstrip("\t").rpartition("\t")
    items = [item for item in misc.split("|") if item != "_" and not item.startswith(_COREFERENCE)]
    for key, value in (("Entity", entity), ("SplitAnte", split)):
        if value:
            items.insert(sum(item < key for item in items), f"{key}={value}")
    return f"{columns}\t{'|'.join(items) or '_'}"


def _with_members(chains: Sequence[Sequence[Markable]]) -> list[Sequence[Markable]]:
    """A member of a group must be an entity, even if it is mentioned once."""
    marked = {mention.span for chain in chains for mention in chain}
    alone = {span for chain in chains for span in chain[0].members if span[0] < span[1]} - marked
    return [*chains, *([Markable(*span)] for span in sorted(alone))]


def _id(ordinal: int, number: int) -> str:
    """CorefUD's ids are unique in the whole file."""
    return f"d{ordinal + 1}.e{number}"


def _splits(view: TokenView, chains: Sequence[Sequence[Markable]], ordinal: int) -> dict[int, str]:
    """SplitAnte, by the first token of each group."""
    ids = {m.span: _id(ordinal, n) for n, chain in enumerate(chains, 1) for m in chain}
    found = {}
    for first, *_ in chains:
        members = dict.fromkeys(ids[span] for span in first.members if span in ids)
        if len(members) > 1:
            found[view.extent(first.span)[0]] = ",".join(f"{m}<{ids[first.span]}" for m in members)
    return found


def _labelled(
    view: TokenView, bank: Treebank, chains: Sequence[Sequence[Markable]], ordinal: int
) -> Iterator[tuple[str, str, int, int]]:
    document = view.document
    places = Counter(mention.place for chain in chains for mention in chain)
    repeated = [mention for chain in chains for mention in chain if places[mention.place] > 1]
    report_loss(document, "valid CoNLL-U", "one span twice: written all the same", repeated)
    for number, chain in enumerate(chains, 1):
        chain_id = _id(ordinal, number)
        kind = next((_entity_type(mention.type) for mention in chain if mention.type), "")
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


def _entity_type(given: str) -> str:
    """LitBank writes "PROP_PER" for a person's proper name."""
    return _TYPES.get(given.lower().rpartition("_")[2], "other")


def _blank(view: TokenView) -> Treebank:
    """Rows for a document from another format. UD demands a tree, so it gets a flat one."""
    bank = Treebank(1, DEFAULT_FIELDS, heads=[-1] * len(view.words))
    name = re.sub(r"[\s/]+", "_", view.document.id.strip())
    spaced = [
        token + 1 in view.paragraphs or end != start
        for token, ((_, end), (start, _)) in enumerate(pairwise([*view.tokens, (-1, -1)]))
    ]
    for number, sentence in enumerate(view.sentences(whole_mentions=True), 1):
        words = {token: " ".join(view.words[token].split()) for token in sentence}
        bank.lines += ["# newpar"] * (sentence[0] in view.paragraphs)
        bank.lines.append(f"# sent_id = {name}-{number}")
        if speaker := view.speaker(sentence[0]):
            bank.lines.append(f"# speaker = {' '.join(speaker.split())}")
        text = "".join(word + " " * spaced[token] for token, word in words.items())
        bank.lines.append(f"# text = {text.rstrip()}")
        for place, (token, word) in enumerate(words.items(), 1):
            arc = "0\troot" if place == 1 else "1\tdep"
            misc = "_" if spaced[token] else "SpaceAfter=No"
            bank.word_lines.append(len(bank.lines))
            bank.lines.append(f"{place}\t{word}\t_\tX\t_\t_\t{arc}\t_\t{misc}")
        bank.lines.append("")
    bank.lines = [normalize("NFC", line) for line in bank.lines]
    return bank
