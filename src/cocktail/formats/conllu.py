"""Reading CoNLL-U with CorefUD's Entity attribute.

Rows are kept as they stand, because they are written back and errors name their lines.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from cocktail.document import Chains, Document, Markable, Span, in_order
from cocktail.errors import CocktailError, or_fault
from cocktail.files import numbered_lines, warn
from cocktail.formats.brackets import Bracketed, BracketReader
from cocktail.formats.tokenised import TextBuilder

DEFAULT_FIELDS = "eid-etype-head-other"
# UD demands a tree. Where no syntax is known, rows have this lemma, UPOS and relation.
_NO_SYNTAX = (("_", "X", "root"), ("_", "X", "dep"))
_ROW = re.compile(r"(?<![^\r\n])1(?:\t[^\t\r\n]*+){9}")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_PART = re.compile(r"(.*)\[([0-9]{1,9})/([0-9]{1,9})\]")


@dataclass
class Treebank:
    """A document's lines, and what was read from them."""

    first_line: int
    fields: str
    lines: list[str] = field(default_factory=list)
    word_lines: list[int] = field(default_factory=list)  # for each token, its index in `lines`
    heads: list[int] = field(default_factory=list)  # a root is its own head
    chains: Chains = ()


def comment(line: str) -> tuple[str, str]:
    key, _, value = line[1:].partition("=")
    return (key.strip(), value.strip()) if line.startswith("#") else ("", "")


def has_rows(text: str) -> bool:
    return bool(_ROW.search(text))


def read(text: str, name: str) -> Iterator[Document | CocktailError]:
    bank = Treebank(1, DEFAULT_FIELDS)
    started = False
    for number, raw in numbered_lines(text):
        line = raw.strip(" \ufeff") if raw.strip() else ""
        key, value = comment(line)
        if key in ("newdoc", "newdoc id") and started:
            # Comments just above the newdoc line belong to the new document.
            cut = len(bank.lines)
            while cut and bank.lines[cut - 1].startswith("#"):
                cut -= 1
            moved, bank.lines = bank.lines[cut:], bank.lines[:cut]
            yield or_fault(_Reader(bank, name).document)
            bank, started = Treebank(number - len(moved), bank.fields, moved), False
        if key == "global.Entity":
            bank.fields = value
        started |= bool(line) and not line.startswith("#")
        bank.lines.append(line)
    if started:
        yield or_fault(_Reader(bank, name).document)


class _Reader:
    def __init__(self, bank: Treebank, name: str) -> None:
        self.bank, self.name = bank, name
        self.fields = bank.fields.split("-")
        id_field = next((n for n, key in enumerate(self.fields) if key in ("eid", "GRP")), 0)
        self.brackets = BracketReader(name, id_field)
        self.builder = TextBuilder()
        self.nodes: list[tuple[int, int]] = []  # (token, 0), or (token before, n) if empty
        self.node_lines: list[int] = []
        self.splits: list[tuple[str, int]] = []  # each "member<group" of SplitAnte, and its line

    def document(self) -> Document:
        title, speaker, paragraph = "", None, False
        rows: list[tuple[int, list[str]]] = []
        for index, line in enumerate([*self.bank.lines, ""]):
            key, value = comment(line)
            if key == "newdoc id":
                title = value
            elif key == "speaker":
                speaker = value
            elif key in ("newpar", "newpar id"):
                paragraph = True
            elif line and not line.startswith("#"):
                rows.append((index, line.rstrip("\t").split("\t")))
            elif rows and not line:
                self._sentence(rows, speaker, paragraph)
                rows, speaker, paragraph = [], None, False
        self.bank.chains = self._chains()
        return self.builder.document(
            title or PurePath(self.name).stem,
            chains=self.bank.chains,
            source=f"{self.name}:{self.bank.first_line}",
            named=bool(title),
            original=self.bank,
        )

    def _sentence(self, rows: list[tuple[int, list[str]]], speaker: str | None, new: bool) -> None:
        base = len(self.builder.tokens)
        fused_until, fused_space = 0, True
        for index, row in rows:
            line = self.bank.first_line + index
            identifier = _ID.fullmatch(row[0])
            if len(row) != 10 or not identifier or not row[1].strip():
                raise CocktailError(
                    f"{self.name}:{line}: expected an id, a form and 8 more columns between tabs"
                )
            misc = dict(item.partition("=")[::2] for item in row[9].split("|"))
            space = misc.get("SpaceAfter") != "No"
            token, place = len(self.builder.tokens), int(identifier[1])
            if identifier[2] == "-":
                fused_until, fused_space = int(identifier[3]), space
                continue
            if identifier[2] == ".":
                self.nodes.append((token - 1, max(int(identifier[3]), 1)))
            else:
                if place <= fused_until:
                    space = place == fused_until and fused_space
                first = token == base
                self.builder.add(
                    row[1], speaker, sentence=first, paragraph=first and new, space_after=space
                )
                parsed = row[6].isdigit() and (row[2], row[3], row[7]) not in _NO_SYNTAX
                head = int(row[6]) if parsed and _ID.fullmatch(row[6]) else -1
                self.bank.heads.append(base + head - 1 if head > 0 else token if head == 0 else -1)
                self.bank.word_lines.append(index)
                self.nodes.append((token, 0))
            self.node_lines.append(line)
            self.brackets.read(misc.get("Entity", ""), len(self.nodes) - 1, line)
            self.splits += [(pair, line) for pair in misc.get("SplitAnte", "").split(",") if pair]

    def _chains(self) -> Chains:
        chains: dict[str, list[Markable]] = defaultdict(list)
        unfinished: dict[tuple[str, int], list[list[Bracketed]]] = defaultdict(list)
        for found in self.brackets.finish():
            chain, parts = self.brackets.id_of(found.label), [found]
            if part := _PART.fullmatch(chain):
                chain, number, total = part[1], int(part[2]), int(part[3])
                if number > 1:
                    if not unfinished[chain, number - 1]:
                        raise self._broken(found, "comes without the part before it")
                    parts = [*unfinished[chain, number - 1].pop(), found]
                if number < total:
                    unfinished[chain, number].append(parts)
                    continue
            chains[chain].append(self._markable(parts))
        for waiting in filter(None, unfinished.values()):
            raise self._broken(waiting[0][-1], "is not followed by the next part")
        for chain_id in chains:
            chains[chain_id].sort(key=lambda mention: mention.place)
        for pair, line in self.splits:
            member, _, group = pair.partition("<")
            if member not in chains or group not in chains:
                warn(f"{self.name}:{line}: SplitAnte {pair[:40]!r} names no two entities: not read")
                continue
            first, spans = chains[group][0], [mention.span for mention in chains[member]]
            latest = max((span for span in spans if span[1] <= first.start), default=spans[0])
            chains[group][0] = replace(first, members=(*first.members, latest))
        return in_order(chains.values())

    def _broken(self, found: Bracketed, cause: str) -> CocktailError:
        line, part = self.node_lines[found.first], self.brackets.id_of(found.label)
        return CocktailError(f"{self.name}:{line}: the mention part {part!r} {cause}")

    def _markable(self, parts: list[Bracketed]) -> Markable:
        values = dict(zip(self.fields, parts[0].label.split("-"), strict=False))
        runs = [self.nodes[part.first : part.last + 1] for part in parts]
        words = [[token for token, empty in run if not empty] for run in runs]
        spans: list[Span] = [self.builder.span(run[0], run[-1]) for run in words if run]
        kind = values.get("etype") or values.get("entity", "")
        if not spans:
            before, empty = runs[0][0]
            at = self.builder.tokens[before][1] if before >= 0 else 0
            return Markable(at, at, empty_node=empty, type=kind)
        mention = Markable(spans[0][0], spans[-1][1], tuple(spans) * (len(spans) > 1), type=kind)
        nodes = [node for run in runs for node in run]
        declared = {str(n): token for n, (token, empty) in enumerate(nodes, 1) if not empty}
        head = declared.get(values.get("head", ""))
        if head is None:
            head = syntactic_head([token for run in words for token in run], self.bank.heads)
        return mention if head is None else replace(mention, head=self.builder.tokens[head])


def syntactic_head(tokens: list[int], heads: list[int]) -> int | None:
    """Of the words that hang outside the mention, the first that governs another, else the last."""
    inside = set(tokens)
    tops = [t for t in tokens if heads[t] == t or (heads[t] >= 0 and heads[t] not in inside)]
    governors = {heads[token] for token in tokens if heads[token] != token}
    return next((token for token in tops if token in governors), tops[-1] if tops else None)
