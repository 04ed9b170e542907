"""How often a "they" is given the right members, by GUM's SplitAnte."""

from collections import Counter
from pathlib import Path

from cocktail import Resolver
from cocktail.formats.inputs import read_documents
from cocktail.networks.features import stem
from cocktail.resolver import resolve_document
from training.corpora import gum


def measure(data: Path, paths: list[Path], resolver: Resolver) -> Counter[str]:
    """A group is right if its antecedents are just the gold group's members."""
    counts: Counter[str] = Counter()
    for path in paths:
        (document,), gold = read_documents([path]), gum(data, path)
        marked = gold.mentions["muc"]
        by_span = {
            (document.tokens[m.first][0], document.tokens[m.last][1]): m.chain for m in marked
        }
        by_start = {start: chain for (start, _), chain in sorted(by_span.items())}
        opening = {m.chain: m for m in sorted(marked, reverse=True)}
        counts["gold"] += len(gold.groups)
        counts["gold they"] += sum(stem(gold.words[opening[g].last]) == "they" for g in gold.groups)
        for chain in resolve_document(resolver, document).chains:
            if chain.members:
                ours = {by_span.get(span, by_start.get(span[0])) for span in chain.members}
                counts["found"] += 1
                counts["right"] += ours == set(
                    gold.groups.get(by_span.get(chain.mentions[0].span, -1), ())
                )
    return counts
