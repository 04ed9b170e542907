"""GAP's measure: for each of two names, whether the pronoun's chain holds it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from cocktail.document import Span
from cocktail.formats.gap import Question
from cocktail.output.chains import Mention
from cocktail.output.result import Result
from cocktail.scoring.metrics import ratios


def summarise_gap(answers: Iterable[tuple[Question, Result]]) -> dict[str, Any]:
    counts: dict[str, Counter[tuple[bool, bool]]] = {"masculine": Counter(), "feminine": Counter()}
    for question, result in answers:
        pronoun = result.text[slice(*question.pronoun)].lower()
        gender = "feminine" if pronoun in ("she", "her", "hers") else "masculine"
        chains = (c.mentions for c in result.chains)
        chain = next((c for c in chains if any(m.span == question.pronoun for m in c)), ())
        for span, truth in question.names:
            counts[gender][truth, any(_names(m, span, result.text) for m in chain)] += 1
    scores = {}
    for name, seen in {"overall": counts["masculine"] + counts["feminine"], **counts}.items():
        right = seen[True, True]
        scores[name] = ratios(right, right + seen[True, False], right, right + seen[False, True])
    masculine = scores["masculine"]["f1"]
    return {**scores, "ratio": scores["feminine"]["f1"] / masculine if masculine else None}


def _names(mention: Mention, name: Span, text: str) -> bool:
    """GAP marks the bare name: the mention's head is in it, or stands just before it."""
    start, end = mention.head or mention.span
    if name[0] <= start and end <= name[1]:
        return True
    within = mention.start <= name[0] and name[1] <= mention.end
    if not within or text[name[1] : name[1] + 2] in ("'s", "’s"):
        return False
    between = text[end : name[0]] if end <= name[0] else text[name[1] : start]
    return all(word[0].isupper() for word in between.replace(",", " ").split()) and (
        end <= name[0] or mention.kind == "name"
    )
