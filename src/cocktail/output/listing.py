"""Chains as plain text."""

from collections.abc import Sequence

from cocktail.document import Span
from cocktail.output.chains import Chain
from cocktail.output.safety import visible

_WIDEST = 44
_REASONS = 3


def quote(text: str, span: Span | None = None, width: int = _WIDEST) -> str:
    """Users' words on one line, safe in a terminal."""
    start, end = span or (0, len(text))
    words = " ".join(text[start : min(end, start + 4 * width)].split())
    return visible(words if len(words) <= width else words[: width - 1] + "…")


def in_context(text: str, span: Span, reach: int = 36) -> str:
    start, end = span
    line = f"{text[max(start - reach, 0) : start]}[{quote(text, span)}]{text[end : end + reach]}"
    return "…" * (start > reach) + visible(" ".join(line.split())) + "…" * (end + reach < len(text))


def title(chain: Chain) -> str:
    return f"{chain.id}. {quote(chain.name, width=80)}" + f" ({quote(chain.type)})" * bool(
        chain.type
    )


def list_chains(chains: Sequence[Chain]) -> str:
    lines = []
    for chain in chains:
        lines.append(title(chain))
        rows = [(f"{m.start}-{m.end}", quote(m.text), m.link) for m in chain.mentions]
        left, middle = max(len(row[0]) for row in rows), max(len(row[1]) for row in rows)
        for offsets, words, link in rows:
            why = f"{link.confidence:.2f}  {', '.join(link.heuristics[:_REASONS])}" if link else ""
            lines.append(f"   {offsets:>{left}}  {words:<{middle}}  {why}".rstrip())
    return "\n".join(lines or ["No chains."]) + "\n"
