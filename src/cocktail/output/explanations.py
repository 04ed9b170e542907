"""Why each link was made, in plain words."""

from collections.abc import Iterator, Mapping, Sequence

from cocktail.document import Span
from cocktail.output.chains import Chain, Link
from cocktail.output.listing import in_context, quote, title
from cocktail.output.safety import visible
from cocktail.resolution.reasons import BINDS, Evidence

_MOST_FOR, _MOST_AGAINST = 3, 2  # besides the strongest heuristic, and any that binds


def explain(text: str, chains: Sequence[Chain], descriptions: Mapping[str, str]) -> str:
    lines = []
    for chain in chains:
        lines.append(title(chain))
        for mention in chain.mentions:
            lines.append(f"   {in_context(text, mention.span)}")
            why = (
                reasons(text, mention.link, descriptions) if mention.link else ["opens the chain."]
            )
            lines += (f"      {line}" for line in why)
    return "\n".join(lines or ["No chains."]) + "\n"


def reasons(text: str, link: Link, descriptions: Mapping[str, str]) -> Iterator[str]:
    """What was matched, what counted for and against, and the runners-up: a line each."""

    def place(span: Span | None) -> str:
        return f'"{quote(text, span)}" at {span[0]}' if span else ""

    def rule(name: str) -> str:
        return f"{visible(descriptions[name])} [{name}]"

    yield f"matches {place(link.matched)}, with confidence {link.confidence:.0%}:"
    matches = dict(zip(link.heuristics, link._matches, strict=False))
    shown = _telling(link, descriptions)
    for each in shown:
        other = matches.get(each.name, link.matched)
        note = f" It matched {place(other)}." if other != link.matched else ""
        note += f" That is {place(link.via)}." if link.via else ""
        side = "against" if each.weight < 0 and each.name not in link.heuristics[:1] else "for"
        yield f"{side:<7} {each.weight:+.2f}  {rule(each.name)}{note}"
    rest = [each.weight for each in link.evidence if each not in shown]
    if rest or link.base:
        others = f"The base ({link.base:+.2f}), and {len(rest)} weaker reasons."
        yield f"{'besides':<7} {sum(rest) + link.base:+.2f}  {others}"
    for rival in link.runners_up:
        lost = f" It scores higher, but lost to: {rule(rival.lost_to)}" if rival.lost_to else ""
        yield f"runner-up: {place(rival.matched)}, {rival.confidence:.0%}.{lost}"


def _telling(link: Link, descriptions: Mapping[str, str]) -> list[Evidence]:
    ranked = sorted(link.evidence, key=lambda each: -each.weight)
    names = {name for name in link.heuristics if descriptions[name].endswith(BINDS)}
    names |= {link.heuristics[0], *(each.name for each in ranked[:_MOST_FOR] if each.weight > 0)}
    names |= {each.name for each in ranked[-_MOST_AGAINST:] if each.weight < 0}
    return [each for each in ranked if each.name in names]
