"""Who speaks: `python -m benchmarks.speakers DATA`. docs/novels.md gives the method."""

import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer

from cocktail import Quotation, Resolver, Result
from cocktail.document import Document
from cocktail.evaluation.calibration import calibration
from cocktail.formats.inputs import read_documents
from cocktail.heuristics.model import load_model
from cocktail.resolver import resolve_document
from training.corpora import litbank

_OPENING = 30  # letters by which a paragraph is known again
_PRIOR = 4  # quotations' worth of an even chance, for the rules that seldom apply


def plain(name: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub(r"\s?['’ ]s$", "", name.lower())))


def holder(quotations: Sequence[Quotation], place: int) -> Quotation | None:
    """The outermost of those that hold a character."""
    after = bisect_right(quotations, place, key=lambda quotation: quotation.start)
    near = (q for q in quotations[max(after - 8, 0) : after] if q.end > place)
    return max(near, key=lambda q: q.end - q.start, default=None)


def votes(result: Result, owner: Mapping[Any, Any], key: Any) -> dict[int | None, Counter[Any]]:
    """For each chain, how many of its mentions are each true character's."""
    return {
        chain.id: Counter(owner[key(m)] for m in chain.mentions if key(m) in owner)
        for chain in result.chains
    }


def winners(counted: Mapping[int | None, Counter[Any]]) -> dict[int | None, Any]:
    return {chain: own.most_common(1)[0][0] for chain, own in counted.items() if own}


def on_novels(resolver: Resolver, path: Path) -> None:
    verdicts: dict[str, list[bool]] = defaultdict(list)
    sureness, named, whole = [], 0, 0
    for novel in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        result, aliases = resolver.resolve(novel["text"]), novel["characters"]
        bearers = Counter(alias for own in aliases.values() for alias in set(map(plain, own)))
        owner = {a: who for who, own in aliases.items() for a in map(plain, own) if bearers[a] == 1}
        counted = votes(result, owner, lambda mention: plain(mention.text))
        character, main = winners(counted), Counter[str]()
        for chain, who in character.items():
            main[who] = max(main[who], counted[chain][who])
        named, whole = named + sum(own.total() for own in counted.values()), whole + main.total()
        for gold in novel["quotations"]:
            found = holder(result.quotations, sum(gold["spans"][0]) // 2)
            truth = owner.get(plain(gold["speaker"]), gold["speaker"])
            right = found is not None and character.get(found.speaker) == truth
            for group in ("all", gold["type"], novel["id"]):
                verdicts[group].append(right)
            if found and found.speaker:
                sureness.append((found.confidence, right))
    for group, own in sorted(verdicts.items()):
        print(f"{group:30} {len(own):5} {100 * sum(own) / len(own):5.1f}")
    print(f"{'names':30} {named:5} {100 * whole / named:5.1f}")
    measured = calibration(sureness)
    print(f"calibration error {measured['calibration_error']:.3f}, AUROC {measured['auroc']:.3f}")
    for least in (0.5, 0.7, 0.9):
        kept = [right for confidence, right in sureness if confidence >= least]
        share, precision = len(kept) / len(verdicts["all"]), sum(kept) / max(len(kept), 1)
        print(f"at least {least}: {share:.0%} of quotations, {precision:.0%} right")


def with_paragraphs(document: Document, book: Path) -> Document:
    """LitBank has lost its paragraphs, and turn-taking needs them. The whole book has them."""

    def opening(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())[:_OPENING]

    text = book.read_text(encoding="utf-8")[:60_000]
    openings = {opening(text[gap.end() :][:200]) for gap in re.finditer(r"\n\s*\n", text)}
    starts = (at for at in document.sentences if opening(document.text[at : at + 200]) in openings)
    return replace(document, paragraphs=tuple(starts))


def on_litbank(resolver: Resolver, data: Path) -> Iterator[tuple[Quotation, bool]]:
    for path in sorted((data / "litbank" / "train").iterdir()):
        book = data / "books" / f"{path.stem.removesuffix('_brat')}.txt"
        if not book.exists():
            continue
        document, example = with_paragraphs(read_documents([path])[0], book), litbank(data, path)
        result = resolve_document(resolver, document)
        owner = {(g.first, g.last + 1): g.chain for g in example.mentions["litbank"]}
        character = winners(votes(result, owner, lambda mention: mention.tokens))
        for gold in example.quotations:
            found = holder(result.quotations, document.tokens[(gold.first + gold.last) // 2][0])
            if found and found.speaker and gold.chain >= 0:
                yield found, character.get(found.speaker) == gold.chain


def measure_rules(resolver: Resolver, data: Path) -> None:
    """The value at which each rule's mean confidence is the share of it that is right."""
    by_rule = defaultdict(list)
    for quotation, right in on_litbank(resolver, data):
        by_rule[quotation.rule].append((quotation.confidence, right))
    for rule in load_model("literary").heuristics:
        if own := by_rule.get(rule.name):
            right, given = sum(r for _, r in own), sum(c for c, _ in own) / rule.value
            value = min((right + _PRIOR / 2) / (given + _PRIOR), 0.99)
            print(f"{rule.name:20} {right:4} of {len(own):4}  {rule.value:.2f} -> {value:.2f}")


def main(data: Path, network: str = "small", rules: bool = False) -> None:
    """With --rules, measure each rule's value on LitBank train; else score the PDNC novels."""
    resolver = Resolver.load("literary", network=network)
    if rules:
        measure_rules(resolver, data)
    else:
        on_novels(resolver, data / "pdnc" / "dev.jsonl")


if __name__ == "__main__":
    typer.run(main)
