"""The field's metrics. All follow from how many mentions each two chains share."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

from cocktail.arrays import Floats, Ints

Partition: TypeAlias = Sequence[Collection[Hashable]]

# A tally has one row for each of these: recall's numerator and denominator, then precision's.
ROWS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea", "links", "non-links")
METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea")
_GROUPS_AT_ONCE = 500


def tally(key: Partition, response: Partition) -> Floats:
    """One document's counts, which add up over a corpus. No mention may be in two chains."""
    chain_of = {mention: number for number, chain in enumerate(response) for mention in chain}
    overlaps = Counter(
        (number, chain_of[mention])
        for number, chain in enumerate(key)
        for mention in chain
        if mention in chain_of
    )
    rows, columns = np.array(list(overlaps), int).reshape(-1, 2).T
    shared = np.array(list(overlaps.values()), float)
    keys, responses = (np.array([len(c) for c in side], float) for side in (key, response))
    ours, theirs = keys[rows], responses[columns]

    def resolved(sizes: Floats) -> float:
        # A chain of one mention has one link, to itself.
        lone = ((ours == 1) & (theirs == 1)).sum()
        return float((sizes * _pairs(shared) / np.maximum(_pairs(sizes), 1)).sum() + lone)

    common, links = shared.sum(), _pairs(shared).sum()
    in_key, in_response = keys.sum(), responses.sum()
    key_links, response_links = _pairs(keys).sum(), _pairs(responses).sum()
    joined = sum(_pairs(np.bincount(side, shared)).sum() for side in (rows, columns))
    non_links = _pairs(common) - joined + links
    muc = common - len(shared)
    by_mention = _best_alignment(rows, columns, shared)
    by_entity = _best_alignment(rows, columns, 2 * shared / (ours + theirs))
    return np.array(
        [
            (common, in_key, common, in_response),
            (muc, in_key - len(key), muc, in_response - len(response)),
            ((shared**2 / ours).sum(), in_key, (shared**2 / theirs).sum(), in_response),
            (by_mention, in_key, by_mention, in_response),
            (by_entity, len(key), by_entity, len(response)),
            (resolved(ours), in_key, resolved(theirs), in_response),
            (links, key_links, links, response_links),
            (
                non_links,
                _pairs(in_key) - key_links,
                non_links,
                _pairs(in_response) - response_links,
            ),
        ]
    )


def _best_alignment(rows: Ints, columns: Ints, similarity: Floats) -> float:
    """CEAF's sum. The matcher is quadratic, so it gets a few connected groups at a time."""
    if not len(rows):
        return 0.0
    offset = rows.max() + 1
    size = offset + columns.max() + 1
    overlaps = coo_array((similarity, (rows, columns + offset)), (size, size))
    batch = connected_components(overlaps, directed=False)[1][rows] // _GROUPS_AT_ONCE
    return sum(
        _matched(rows[chosen], columns[chosen], similarity[chosen])
        for chosen in (batch == number for number in np.unique(batch))
    )


def _matched(rows: Ints, columns: Ints, similarity: Floats) -> float:
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    # A spare column for each key chain lets it stay unmatched; the 1 keeps weights non-zero.
    spare = np.arange(rows.max() + 1)
    places = np.append(rows, spare), np.append(columns, spare + columns.max() + 1)
    weights = np.append(similarity + 1, np.ones(len(spare)))
    graph = coo_array((weights, tuple(p.astype(np.int32) for p in places))).tocsr()
    matched = min_weight_full_bipartite_matching(graph, maximize=True)
    return float(graph[matched].sum() - len(spare))


def _pairs(sizes: Any) -> Any:
    return sizes * (sizes - 1) / 2


def ratios(recalled: float, key: float, precise: float, response: float) -> dict[str, float]:
    recall, precision = (recalled / key if key else 0.0), (precise / response if response else 0.0)
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
    return {"recall": recall, "precision": precision, "f1": f1}


def summarise(tallies: Iterable[Floats]) -> dict[str, Any]:
    """Recall, precision and F1 of each metric, and the CoNLL mean."""
    total = dict(zip(ROWS, sum(tallies, np.zeros((len(ROWS), 4))).tolist(), strict=True))
    scores = {name: ratios(*counts) for name, counts in total.items()}
    # BLANC averages over the kinds of pair that the key has.
    halves = [scores[name] for name in ("links", "non-links") if total[name][1]]
    scores["blanc"] = {
        measure: sum(half[measure] for half in halves) / max(len(halves), 1)
        for measure in ("recall", "precision", "f1")
    }
    conll = sum(scores[name]["f1"] for name in ("muc", "bcub", "ceafe")) / 3
    return {**{name: scores[name] for name in METRICS}, "conll": conll}


def paired_bootstrap(
    first: Sequence[Floats], second: Sequence[Floats], samples: int = 2000
) -> dict[str, Any]:
    """How surely two responses differ in CoNLL F1, by resampling documents with a fixed seed."""
    both = np.stack([np.array(first), np.array(second)], 1)

    def difference(counts: Floats) -> float:
        one, other = np.tensordot(counts, both, 1)
        return float(summarise([other])["conll"] - summarise([one])["conll"])

    observed = difference(np.ones(len(both)))
    draws = np.random.default_rng(0).multinomial(len(both), [1 / len(both)] * len(both), samples)
    resampled = np.array([difference(counts) for counts in draws.astype(float)])
    as_extreme = int((abs(resampled - observed) >= abs(observed) - 1e-12).sum())
    return {
        "difference": observed,
        "interval": np.percentile(resampled, [2.5, 97.5]).tolist(),
        "p_value": (as_extreme + 1) / (samples + 1),
    }
