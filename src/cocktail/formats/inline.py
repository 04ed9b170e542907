"""What is not prose within a block: code, formulas and URLs, and the marks of links and tags.

markdown-it's tokens carry no offsets, so its rules are wrapped to note where they matched.
"""

import re
from collections.abc import Iterable
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_inline import StateInline

from cocktail.document import Block, Span

_WINDOW = re.compile(r".{1,4000}\Z|.{1,4000}(?:\n|\. )|.{1,4000}", re.DOTALL)  # keeps time linear
_WORTH_PARSING = re.compile(r"[`$<]|\]\(|\\[(\[]")
_FORMULA = re.compile(
    r"""(?<![\w$]) \$ (?![\s$]) [^$]{1,300}+ (?<!\s) \$ (?![\w$])     # but not "$5 or $6"
      | \$\$ (?=[^$]{0,300}[\\=^_+]) [^$]{1,1000}+ \$\$               # nor a menu's "$$"
      | \\\( .{1,300}? \\\) | \\\[ .{1,300}? \\\]""",
    re.VERBOSE | re.DOTALL,
)
_CODE_ELEMENT = re.compile(r"<(code|kbd|samp)>.{0,300}?</\1>", re.DOTALL)
_TAG = re.compile(r"<(?:!--|/?(\w+))")
_ELEMENTS = {
    *block_names,
    *"a abbr b br code del em i img mark small span strong sub sup u".split(),
}
_URL = re.compile(
    r"""(?<![\w.-]) (?:[a-z]{2,10}://|www\.|mailto:)
        (?:[^\s<>()\[\]"`]|\([^\s<>()]{0,200}\)){0,2000}
        (?:[\w/=]|\([^\s<>()]{0,200}\))""",
    re.VERBOSE | re.IGNORECASE,
)
_CONTROLS = r"\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff"
_EMOJI = r"\u20e3\u2600-\u27bf\u2b50\U0001f000-\U0001faff\U000e0020-\U000e007f"
_DECORATION = re.compile(rf"[*_`|{_CONTROLS}{_EMOJI}]+")


def find_inline(text: str, blocks: Iterable[Block]) -> tuple[list[Span], list[Span]]:
    """The markup, and the code and formulas."""
    markup: list[Span] = []
    verbatim: list[Span] = []
    for block in blocks:
        if _WORTH_PARSING.search(text, block.start, block.end):
            for window in _WINDOW.finditer(text, block.start, block.end):
                found: dict[str, list[Span]] = {"markup": [], "verbatim": []}
                _parser().inline.parse(window[0], _parser(), found, [])
                at = window.start()
                markup += [(at + low, at + high) for low, high in found["markup"]]
                verbatim += [(at + low, at + high) for low, high in found["verbatim"]]
    return markup, verbatim


def find_urls(text: str) -> list[Span]:
    return [url.span() for url in _URL.finditer(text)]


def find_decoration(text: str) -> list[Span]:
    """Marks of emphasis, whether or not they pair up, with emoji and control characters."""
    return [marks.span() for marks in _DECORATION.finditer(text)]


def _note(state: StateInline, silent: bool, kind: str, start: int, end: int) -> bool:
    if not silent:
        state.env[kind].append((start, end))
    return True


def _code(state: StateInline, silent: bool) -> bool:
    """A backtick is also typed for an apostrophe, and opens quotations in older texts."""
    start, text = state.pos, state.src
    if text[start - 1 : start].isalnum() or not rules_inline.backtick(state, silent):
        return False
    inside = text[start : state.pos].strip("`")
    if inside[-1:] in tuple(" \n(-—") and re.search("['\"’”]", inside):
        state.pos = start + text[start : state.pos].index(inside)
    elif inside:
        _note(state, silent, "verbatim", start, state.pos)
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    found = found or _CODE_ELEMENT.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
    return found is not None and _note(state, silent, "verbatim", *found.span())


def _link(state: StateInline, silent: bool) -> bool:
    start, text = state.pos, state.src
    if text[start] != "[" or text.find("](", start) < 0 or not rules_inline.link(state, silent):
        return False
    if not silent:
        label_end = state.md.helpers.parseLinkLabel(state, start)
        _note(state, silent, "markup", start - (text[start - 1 : start] == "!"), start + 1)
        _note(state, silent, "markup", label_end, state.pos)
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """Only HTML's own, since a chat log has "<Ada>"."""
    start, tag = state.pos, _TAG.match(state.src, state.pos)
    if not tag or (tag[1] and tag[1] not in _ELEMENTS):
        return False
    return rules_inline.html_inline(state, silent) and _note(
        state, silent, "markup", start, state.pos
    )


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"html": True, "maxNesting": 5})
    for name, rule in {"backticks": _code, "link": _link, "html_inline": _tag}.items():
        parser.inline.ruler.at(name, rule)
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.enable(["backticks", "link", "html_inline", "escape"])
    for ruler in (parser.inline.ruler, parser.inline.ruler2):
        ruler.getRules("")  # compiled now, before threads share it
    return parser
