"""The blocks of a text, by markdown-it. Any text may be Markdown, or may only look like it.

So a few of CommonMark's rules are narrowed: indented lines are prose, a dash that wrapping put
at the start of a line opens no list, and a row of tildes between scenes opens no code.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from cocktail.document import Block, BlockKind

_DEEPEST = 40  # levels of lists and their items; the parser drops what is nested too deeply
_LONGEST_FORMULA = 2000  # characters
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+) *\n(?=(?:#.*\n)*+[\w\"'-]+(?: \w+){0,2} *[:=])"
    r"(?:.*\n)*?(?:\1|\.\.\.) *(?=\n|\Z)"
)
_QUOTE_MARKS = re.compile(r"^ *+>[> ]*+", re.MULTILINE)
_BULLET = re.compile(r"^( *+)[•‣◦](?= )", re.MULTILINE)
_DOUBLE_RULE = re.compile(r"^ *+={3,}+ *+$", re.MULTILINE)
_ITEM = re.compile(r" *(?:[-*+]|\d{1,3}[.)]) ")
_CHECKBOX = re.compile(r"\[[ xX]\] +")
_CELL = re.compile(r"(?:[^|\\]|\\.?)++")
_TILDES = re.compile(r"~~~+ *[\w{.][^~]*|~~~ *")
_NO_PROSE_IN_HTML = re.compile(r"<(?:!--|(?:pre|script|style)\b)", re.IGNORECASE)
_FORMULA = re.compile(
    r"(?:\$\$.+?\$\$|\\\[.+?\\\]|\\begin(\{(?:equation|align|gather)\*?\}).+?\\end\1)"
    r"(?= *(?:\n|\Z))",
    re.DOTALL,
)


def simplified(text: str) -> str:
    """The text in the parser's terms, with every character where it was.

    The marks of quoted lines go, since those of e-mail do not follow CommonMark's rules.
    """
    text = re.sub(r"[\r\u2028\u2029\f]", "\n", text.replace("\r\n", " \n"))
    text = re.sub(r"[^\S\n ]|\A\ufeff", " ", text)
    text = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
    text = _DOUBLE_RULE.sub(lambda rule: rule[0].replace("=", "-"), text)
    front = _FRONT_MATTER.match(text)
    return _BULLET.sub(r"\1-", " " * front.end() + text[front.end() :] if front else text)


def ends_sentence(line: str) -> bool:
    return line.rstrip().endswith(tuple('.!?:"”…)'))


def find_blocks(text: str) -> Iterator[Block]:
    """The prose of a `simplified` text, in order. What lies between blocks is not prose."""
    parser = _parser()
    tokens: list[Token] = []
    state = StateBlock(text, parser, {}, tokens)
    starts, ends = list(state.bMarks), list(state.eMarks)
    parser.block.tokenize(state, 0, state.lineMax)
    kind: BlockKind = "paragraph"
    for token in tokens:
        first, after = token.map or (0, 1)
        if token.type == "list_item_open":
            kind = "item"
        elif token.type == "heading_open":
            kind = "heading"
        elif token.type == "row":
            for cell in _CELL.finditer(text, starts[first], ends[first]):
                if cell[0].strip(" -:"):
                    yield Block("cell", *cell.span())
        elif token.type == "inline" and token.content:
            start = text.rfind(token.content.partition("\n")[0], starts[first], ends[first])
            box = _CHECKBOX.match(text, start) if kind == "item" else None
            underlined = kind == "heading" and after - first == 1
            end = start + len(token.content) if underlined else ends[after - 1]
            yield Block(kind, box.end() if box else start, end)
        elif token.nesting < 0:
            kind = "paragraph"


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.level > _DEEPEST or not _ITEM.match(_line(state, line)):
        return False
    interrupts = silent and state.listIndent < 0
    if interrupts:
        return ends_sentence(_line(state, line - 1)) or bool(_ITEM.match(_line(state, line + 1)))
    return silent or rules_block.list_block(state, line, end, silent)


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    opening = _line(state, line)
    if opening.startswith("~") and not (_TILDES.fullmatch(opening) and _line(state, line + 1)):
        return False
    return rules_block.fence(state, line, end, silent)


def _html(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    opens = _NO_PROSE_IN_HTML.match(_line(state, line))
    return bool(opens) and rules_block.html_block(state, line, end, silent)


def _table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Rows as they stand: the parser would pad each to the width of the first."""
    found = _line(state, line).startswith("|") or rules_block.table(state, line, end, True)
    if found and not silent:
        state.line = line
        while state.line == line or (state.line < end and "|" in _line(state, state.line)):
            state.push("row", "", 0).map = [state.line, state.line + 1]
            state.line += 1
    return found


def _formula(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    found = _FORMULA.match(state.src, start, start + _LONGEST_FORMULA)
    if not found or found[0].count("$$") > 2:
        return False
    if not silent:
        state.line = min(line + found[0].count("\n") + 1, end)
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"html": True, "maxNesting": 2 * _DEEPEST})
    narrowed: dict[str, Callable[[StateBlock, int, int, bool], bool]] = {
        "table": _table,
        "fence": _fence,
        "list": _list,
        "html_block": _html,
    }
    for name, rule in narrowed.items():
        parser.block.ruler.at(name, rule, {"alt": ["paragraph"]})
    parser.block.ruler.before("table", "formula", _formula, {"alt": ["paragraph"]})
    parser.enable([*narrowed, "hr", "heading", "lheading"])
    parser.block.ruler.getRules("")  # compiled now, before threads share it
    return parser
