"""One self-contained HTML page: an opening, an article for each document, and a closing."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from cocktail.document import Span, check_depth
from cocktail.errors import CocktailError
from cocktail.output.annotated import Annotated
from cocktail.output.chains import Chain, Mention
from cocktail.output.listing import quote
from cocktail.output.mistakes import Key, Mistake
from cocktail.output.safety import visible

_FOLDER = Path(__file__).parent.parent / "data" / "page"
TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER), autoescape=True, keep_trailing_newline=True
)
_HUES = 12
_BLOCK = 3000  # characters; a browser lays out only the blocks in view
_LINE_END = re.compile(r"\r?\n")


@cache
def _asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))


def opening() -> str:
    digest = b64encode(sha256(_asset("page.js").encode()).digest()).decode()
    return TEMPLATES.get_template("opening.html").render(style=_asset("page.css"), digest=digest)


def closing() -> str:
    return f"<script>{_asset('page.js')}</script>\n</body>\n</html>\n"


def whole(annotated: Annotated, key: Iterable[Iterable[Span]] | None) -> str:
    chains = None if key is None else [list(chain) for chain in key]
    if chains is not None and not any(chains):
        raise CocktailError("the key has no chains to mark errors by")
    return opening() + draw(annotated, chains) + closing()


def framed(page: str) -> str:
    """For a notebook, whose own page must stay as it is."""
    style = "width:100%;height:30em;border:1px solid #8884"
    attributes = f'title="Chains" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {attributes} srcdoc="{escape(page)}"></iframe>'


def article(
    title: str,
    text: str,
    chains: Sequence[Chain],
    descriptions: Mapping[str, str],
    key: Iterable[Iterable[Span]] | None,
) -> str:
    return draw(Annotated(title, text, chains, descriptions=descriptions), key)


def draw(annotated: Annotated, key: Iterable[Iterable[Span]] | None) -> str:
    title, text, chains, descriptions = (
        annotated.id,
        annotated.text,
        annotated.chains,
        annotated.descriptions,
    )
    mistakes = [] if key is None else Key(key).mistakes(chains)
    errors: dict[Span, list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        errors[mistake.anaphor].append(mistake)
    tags = [
        (m.span, _attributes(text, chain, m) + _errors(text, errors.pop(m.span, [])))
        for chain in chains
        for m in chain.mentions
    ]
    tags += [(span, 'class="m"' + _errors(text, found)) for span, found in errors.items()]
    used = {
        name for chain in chains for m in chain.mentions if m.link for name in m.link.heuristics
    }
    return TEMPLATES.get_template("article.html").render(
        title=visible(title),
        body=Markup(_nest(text, tags, title or "text")),
        chains=sorted(chains, key=lambda chain: -len(chain.mentions)),
        hues=_HUES,
        rules={name: descriptions[name] for name in sorted(used)},
        keyed=key is not None,
        missed=sum(mistake.missed for mistake in mistakes),
        wrong=sum(not mistake.missed for mistake in mistakes),
        quote=quote,
    )


def _attributes(text: str, chain: Chain, mention: Mention) -> str:
    attributes = f'class="m h{chain.id % _HUES}" data-chain="{chain.id}"'
    if link := mention.link:
        attributes += f' data-rules="{escape(" ".join(link.heuristics))}"'
        attributes += f' data-confidence="{link.confidence:.0%}"'
        attributes += f' data-antecedent="{escape(quote(text, link.antecedent))}"'
        others = [f"“{quote(text, o.antecedent)}” {o.confidence:.0%}" for o in link.runners_up]
        attributes += f' data-others="{escape(", ".join(others))}"' * bool(others)
    return attributes


def _errors(text: str, mistakes: list[Mistake]) -> str:
    notes = (
        f"{'Missed' if m.missed else 'Wrong'} link to “{quote(text, m.antecedent)}”."
        for m in mistakes
    )
    return f' data-error="{escape(" ".join(notes))}"' if mistakes else ""


def _nest(text: str, tags: list[tuple[Span, str]], place: str) -> str:
    """The text with its mentions marked. One that crosses another is drawn in two parts."""
    starting: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for (start, end), attributes in sorted(tags, key=lambda tag: -tag[0][1]):
        starting[start] += [(end, attributes)] * (start < end)
    breaks = {match.end() for match in _LINE_END.finditer(text)}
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
        if edge in breaks and edge - block > _BLOCK and not stack and not interrupted:
            parts.append("</div><div>")
            block = edge
        for end, _ in starting[edge]:
            ending[end] += 1
        for tag in (*interrupted[::-1], *starting[edge]):
            stack.append(tag)
            parts.append(f"<span {tag[1]}>")
    return "".join([*parts, "</div>"])
