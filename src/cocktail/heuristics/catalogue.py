"""Rules and predicates, listed for people."""

from cocktail.english.kinds import KINDS
from cocktail.heuristics.model import Counts, Model
from cocktail.heuristics.predicates import PREDICATES
from cocktail.heuristics.rule import Heuristic
from cocktail.heuristics.wording import PLACES

_SECTIONS = {
    "Heuristics that always link": ("bind",),
    "Heuristics that propose a link": ("link",),
    "Constraints on a pair": ("forbid", "wait"),
    "Constraints on whole chains": ("apart",),
    "Cues, which weigh on the links that others propose": ("weigh",),
    "Penalties on the network's score, in log odds": ("lower", "expect"),
    "The confidence that a link needs": ("threshold",),
    "Assumptions, each with the chance that is its line": ("assume",),
}


def list_heuristics(model: Model, network: str) -> str:
    active = model.active(rules_only=False)
    lines = [f"# Counted with: {', '.join(model.networks) or 'no network yet'}", ""]
    for title, effects in _SECTIONS.items():
        lines += [f"# {title}", ""]
        lines += [_entry(heuristic) for heuristic in active if heuristic.effect in effects]
    lines += ["# The ordered set of each kind of anaphor", ""]
    counted = model.counts(network, "predicted")
    for kind in KINDS:
        listed = [h.name for h in active if h.proposes and kind in h.anaphor]
        order = [name for name in counted.get(kind, Counts()).order if name in listed]
        lines.append(f"{kind}: {', '.join(order or listed)}")
    if disabled := [heuristic.name for heuristic in model.heuristics if not heuristic.enabled]:
        lines += ["", f"# Disabled: {', '.join(disabled)}"]
    return "\n".join(lines)


def _entry(heuristic: Heuristic) -> str:
    kinds = "any anaphor" if heuristic.anaphor == KINDS else ", ".join(heuristic.anaphor)
    notes = [heuristic.test or kinds, *[f"{heuristic.value:g}"] * bool(heuristic.value)]
    if heuristic.context:
        notes.append("the network's share from {:g} to {:g}".format(*heuristic.context))
    lines = [f"{heuristic.name} ({'; '.join(notes)})", heuristic.in_words]
    lines += [f"Example: {heuristic.example}"] * bool(heuristic.example)
    lines += [f"Origin: {heuristic.origin}"] * (heuristic.origin != "seed")
    return "\n    ".join(lines) + "\n"


def list_predicates() -> str:
    listed = PREDICATES | {
        f"{side}.{place} in A, B": f"{meaning.format(side=side)} A or B; @name stands for a list"
        for side in ("anaphor", "antecedent")
        for place, meaning in PLACES.items()
    }
    width = max(map(len, listed))
    return "\n".join(f"{name:<{width}}  {meaning}" for name, meaning in listed.items())
