"""One self-contained HTML page: an opening, an article for each document, and a closing."""

import json
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from cocktail.document import Span, check_depth
from cocktail.errors import CocktailError
from cocktail.output.annotated import Annotated
from cocktail.output.mistakes import Comparison
from cocktail.output.page_data import PageData
from cocktail.output.safety import visible

_FOLDER = Path(__file__).parent.parent / "data" / "page"
TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER), autoescape=True, keep_trailing_newline=True
)
_BLOCK = 3000  # characters; a browser lays out only the blocks in view
_LINE = re.compile(r"^([^\n]*)\n", re.MULTILINE)
_INDENT = re.compile(r"[ \t]*+(?![-*•|#>]|\d+[.)] )")  # of a line that is no item of a list
_WRAPPED = range(45, 101)  # characters in a line
_SCRIPTS = ("document.js", "panel.js", "page.js")


@cache
def _asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))


@cache
def _script() -> Markup:
    return Markup("\n").join(map(_asset, _SCRIPTS))


def opening() -> str:
    digest = b64encode(sha256(_script().encode()).digest()).decode()
    return TEMPLATES.get_template("opening.html").render(style=_asset("page.css"), digest=digest)


def closing() -> str:
    return f"<script>{_script()}</script>\n</body>\n</html>\n"


def whole(annotated: Annotated, key: Iterable[Iterable[Span]] | None) -> str:
    chains = None if key is None else [list(chain) for chain in key]
    if chains is not None and not any(chains):
        raise CocktailError("the key has no chains to mark errors by")
    return opening() + draw(annotated, chains) + closing()


def framed(page: str) -> str:
    """For a notebook, whose own page must stay as it is."""
    style = "width:100%;height:36em;border:1px solid #8884"
    attributes = f'title="Chains" sandbox="allow-scripts allow-downloads" style="{style}"'
    return f'<iframe {attributes} srcdoc="{escape(page)}"></iframe>'


def draw(annotated: Annotated, key: Iterable[Iterable[Span]] | None) -> str:
    """One document's article."""
    comparison = None if key is None else Comparison(key, annotated.chains)
    data = PageData(annotated, comparison)
    tags = [(q.span, f'class="q" data-q="{n}"') for n, q in enumerate(annotated.quotations)]
    tags += [(span, f'class="m" data-m="{n}"') for n, span in enumerate(data.spans)]
    content = json.dumps(data.content(), separators=(",", ":"))
    return TEMPLATES.get_template("article.html").render(
        title=visible(annotated.id),
        body=Markup(_nest(annotated.text, tags, set(_breaks(annotated)), annotated.id or "text")),
        data=Markup(content.replace("<", "\\u003c")),
        chains=len(annotated.chains),
        quotations=len(annotated.quotations),
        scores=comparison and comparison.scores(),
    )


def _breaks(annotated: Annotated) -> Iterator[int]:
    """The line ends that are meant. Those of hard-wrapped prose are not, so that it reflows."""
    text, paragraphs = annotated.text, set(annotated.divisions.paragraphs)
    for line in _LINE.finditer(text):
        below = _INDENT.match(text, line.end())
        opens = (
            not below or below.end() in paragraphs or text[below.end() : below.end() + 1] in "\r\n"
        )
        if opens or len(line[1].strip()) not in _WRAPPED:
            yield line.end()


def _nest(text: str, tags: list[tuple[Span, str]], breaks: set[int], place: str) -> str:
    """The text with its spans marked. One that crosses another is drawn in two parts."""
    starting: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for (start, end), attributes in sorted(tags, key=lambda tag: -tag[0][1]):
        starting[start] += [(end, attributes)] * (start < end)
    parts, position, block = ["<div>"], 0, 0
    stack: list[tuple[int, str]] = []
    ending: dict[int, int] = defaultdict(int)
    for edge in sorted({*starting, *(end for (_, end), _ in tags), *breaks, len(text)}):
        parts.append(escape(visible(text[position:edge]), quote=False))
        position, interrupted = edge, []
        while ending[edge]:
            parts.append("</span>")
            if stack[-1][0] == edge:
                ending[stack.pop()[0]] -= 1
            else:
                interrupted.append(stack.pop())
        check_depth(len(interrupted), place)
        if edge in breaks:
            parts.append("<br>")
            if edge - block > _BLOCK and not stack and not interrupted:
                parts.append("</div><div>")
                block = edge
        for end, _ in starting[edge]:
            ending[end] += 1
        for tag in (*interrupted[::-1], *starting[edge]):
            stack.append(tag)
            parts.append(f"<span {tag[1]}>")
    return "".join([*parts, "</div>"])
