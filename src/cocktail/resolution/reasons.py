"""What a link can rest on, or lose to, besides the model's rules."""

from dataclasses import dataclass

HINT, BRIDGE, RECORD = "hint", "bridge", "vector:record"
OUTWEIGHED, ORDER = "partition", "order"
BINDS = "This rule binds, whatever else counts."
DESCRIPTIONS = {
    HINT: "The hints say so.",
    BRIDGE: "A later mention is linked both to this and to the chain.",
    RECORD: "How often just this set of reasons was right, when it was counted.",
    OUTWEIGHED: "Over all their mentions, more speaks against joining the two chains than for it.",
    ORDER: "The first heuristic in order decides.",
}


@dataclass(frozen=True, slots=True)
class Evidence:
    """One thing that counted for or against a link.

    Attributes:
        name: a rule of the model, or "hint", "bridge" or "vector:record".
        weight: in log odds; it is negative if it counted against the link.
    """

    name: str
    weight: float
