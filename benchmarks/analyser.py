"""The bundled network on GUM: syntax, sentence boundaries and candidate mentions."""

from collections import Counter
from pathlib import Path

from cocktail.analysis.detection import predicted_extents
from cocktail.analysis.words import read_words
from cocktail.evaluation.corpus import as_raw_text
from cocktail.formats.inputs import read_documents
from cocktail.heuristics.model import load_model
from cocktail.networks.network import load_network
from training.corpora import example

SPOKEN = ("conversation", "court", "interview", "podcast", "speech", "vlog")


def measure(data: Path, split: str) -> dict[str, float]:
    counts: Counter[str] = Counter()
    assumed = load_model("general").assumptions
    for document in read_documents([data / "ontogum" / split]):
        gold, words = (
            example(document),
            read_words(document.without_chains(), load_network("small"), "ontonotes"),
        )
        place = {start: n for n, (start, _) in enumerate(document.tokens)}
        own = [place[start] for start in words.start.tolist()]
        # A token that is passed over as markup counts as wrong.
        counts["words"] += len(document.tokens)
        for word, token in enumerate(own):
            counts["tags"] += words.tags[word] == gold.tags[token]
            if own[words.heads[word]] == gold.heads[token]:
                counts["heads"] += 1
                ours, theirs = words.relations[word], gold.relations[token]
                counts["arcs"] += ours.split(":")[0] == theirs.split(":")[0]
        found = {(e.start, e.end) for e in predicted_extents(words, assumed, ())}
        counts["covered"] += len(found.intersection(document.mention_spans))
        counts["mentions"] += len(document.mention_spans)
        if document.id.split("_")[1] not in SPOKEN:
            raw = read_words(
                as_raw_text(document.without_chains()), load_network("small"), "ontonotes"
            )
            starts = set(raw.start[raw.reading.starts_sentence].tolist()[1:])
            counts["boundaries"] += len(starts.intersection(document.sentences[1:]))
            counts["both"] += len(starts) + len(document.sentences[1:])
    return {
        "Tags (XPOS)": counts["tags"] / counts["words"],
        "UAS": counts["heads"] / counts["words"],
        "LAS": counts["arcs"] / counts["words"],
        "Sentence boundary F1, written genres": 2 * counts["boundaries"] / counts["both"],
        "OntoGUM mentions among the candidates": counts["covered"] / counts["mentions"],
    }
