"""Heuristics and predicates, listed for people."""

from cocktail.analysis.mentions import KINDS
from cocktail.heuristics.model import Evidence, Model
from cocktail.heuristics.predicates import PREDICATES
from cocktail.heuristics.rule import Heuristic

_SECTIONS = {
    "bind": "Heuristics that always link",
    "link": "Heuristics that propose a link",
    "forbid": "Constraints",
    "weigh": "Cues, which weigh on the links that others propose",
}


def list_heuristics(model: Model) -> str:
    active = model.active(rules_only=False)
    lines = []
    for effect, title in _SECTIONS.items():
        lines += [f"# {title}", ""]
        lines += [_entry(heuristic) for heuristic in active if heuristic.effect == effect]
    lines += ["# The ordered set of each kind of anaphor", ""]
    counted = model.evidence.get("predicted", {})
    for kind in KINDS:
        listed = [h.name for h in active if h.proposes and kind in h.anaphor]
        order = [name for name in counted.get(kind, Evidence()).order if name in listed]
        lines.append(f"{kind}: {', '.join(order or listed)}")
    if disabled := [heuristic.name for heuristic in model.heuristics if not heuristic.enabled]:
        lines += ["", f"# Disabled: {', '.join(disabled)}"]
    return "\n".join(lines)


def _entry(heuristic: Heuristic) -> str:
    kinds = "any anaphor" if heuristic.anaphor == KINDS else ", ".join(heuristic.anaphor)
    lines = [f"{heuristic.name} ({kinds})", heuristic.in_words]
    lines += [f"Example: {heuristic.example}"] * bool(heuristic.example)
    lines += [f"Origin: {heuristic.origin}"] * (heuristic.origin != "seed")
    return "\n    ".join(lines) + "\n"


def list_predicates() -> str:
    width = max(map(len, PREDICATES))
    return "\n".join(f"{name:<{width}}  {meaning}" for name, meaning in PREDICATES.items())
