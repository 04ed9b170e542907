"""Texts with their chains marked in brackets, and the checks of a result against them."""

import json
import re
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

DATA = Path(__file__).parent / "data"


@dataclass
class Expectation:
    kind: str
    text: str
    same: list = field(default_factory=list)
    different: list = field(default_factory=list)
    unlinked: list = field(default_factory=list)
    resolved: str | None = None

    def faults(self, result):
        def chain(span):
            return chain_at(result, span)

        def words(*spans):
            return [self.text[start:end] for start, end in spans]

        faults = [
            ("apart", words(a, b)) for a, b in self.same if not chain(a) or chain(a) != chain(b)
        ]
        faults += [
            ("joined", words(a, b)) for a, b in self.different if chain(a) and chain(a) == chain(b)
        ]
        faults += [("linked", words(span)) for span in self.unlinked if chain(span)]
        if self.resolved not in (None, result.resolved_text):
            faults.append(("rewritten", result.resolved_text))
        return faults


def chain_at(result, span):
    """The chain of the narrowest mention that holds the span, and is headed in it or apposed to it."""
    start, end = span

    def stands_for(mention):
        headed = mention.head[0] < end and start < mention.head[1]
        between = result.text[mention.head[1] : start].strip()
        apposed = mention.head[1] < start and between in ("", ",") and result.text[start].isupper()
        return (headed or apposed) and not (mention.plural and " and " in mention.text)

    holding = [
        (mention.end - mention.start, chain.id)
        for chain in result.chains
        for mention in chain.mentions
        if mention.span == span
        or (mention.start <= start and end <= mention.end and stands_for(mention))
    ]
    return min(holding)[1] if holding else None


def unmark(marked):
    """The plain text, and each marked span with its number."""
    text, opened, mentions = "", [], []
    for number, closing, plain in re.findall(r"\[(\d) |(\])|([^\[\]]+)", marked):
        if number:
            opened.append((int(number), len(text)))
        elif closing:
            chain, start = opened.pop()
            mentions.append((chain, (start, len(text))))
        text += plain
    return text, mentions


def expect(marked, resolved=None, kind=""):
    text, mentions = unmark(marked)
    expectation = Expectation(kind, text, resolved=resolved)
    expectation.unlinked = [span for chain, span in mentions if not chain]
    for (one, a), (other, b) in combinations([m for m in mentions if m[0]], 2):
        (expectation.same if one == other else expectation.different).append((a, b))
    return expectation


def wordings(name):
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    rows = (line.replace("\\n", "\n").split(" | ") for line in lines if not line.startswith("#"))
    return [expect(*rest, kind=kind) for kind, *rest in rows]


def cases(name):
    return [
        _everyday(json.loads(line))
        for line in (DATA / name).read_text(encoding="utf-8").splitlines()
    ]


def _everyday(case):
    def span(mention):
        words, occurrence = mention
        return list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", case["text"]))[
            occurrence
        ].span()

    pairs = (
        [tuple(map(span, pair)) for pair in case.get(key, [])] for key in ("same", "different")
    )
    unlinked = list(map(span, case.get("unlinked", [])))
    return Expectation(case["kind"], case["text"], *pairs, unlinked, case.get("resolved"))
