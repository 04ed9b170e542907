"""How the counts carry over to a kind of text that they have not seen."""

from collections.abc import Iterator
from pathlib import Path

from cocktail.formats.inputs import read_documents
from cocktail.heuristics.model import load_model
from cocktail.learning.cases import prepare, score
from cocktail.learning.counting import count
from cocktail.networks.network import load_network
from training.splits import split_gum


def leave_one_out(data: Path) -> Iterator[tuple[str, float, float]]:
    """For each genre of dev: CoNLL F1 of the seeds, counted with and without its training texts."""
    seeds = load_model("seeds")
    counted, dev = (
        [
            (d.id.split("_")[1], prepare(d, load_network("small"), seeds.assumptions, False))
            for d in read_documents(paths)
        ]
        for paths in (split_gum(data / "ontogum")[1], [data / "ontogum" / "dev"])
    )
    whole = count(seeds, [case for _, case in counted], False)
    for genre in sorted({genre for genre, _ in dev}):
        others = [case for own, case in counted if own != genre]
        tested = [case for own, case in dev if own == genre]
        models = whole, count(seeds, others, False)
        first, second = (score(tested, tested[0].proposer(m, False))["conll"] for m in models)
        yield genre, first, second
