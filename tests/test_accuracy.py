"""Guards against regressions, on dev data only. docs/results.md has the test figures."""

import json

import pytest


@pytest.mark.parametrize(
    ("arguments", "least"),
    [
        ("ontogum/dev", 0.66),
        ("ontogum/dev --rules-only", 0.58),
        ("ontogum/dev --gold-mentions", 0.76),
        ("litbank/dev --model literary", 0.68),
    ],
)
def test_conll_f1(cli, data, arguments, least):
    corpus, *options = arguments.split()
    scores = json.loads(cli("evaluate", data / corpus, *options, "--json", "--errors").stdout)
    assert scores["conll"] >= least
    wrong = sum(kind["fired"] - kind["right"] for kind in scores["by_kind"].values())
    assert wrong == sum(error["error"] == "wrong" for error in scores["errors"])


def test_confidence_from_raw_text(cli, data):
    scores = json.loads(cli("evaluate", data / "ontogum" / "dev", "--raw", "--json").stdout)
    assert scores["confidence"]["calibration_error"] <= 0.08
    assert scores["confidence"]["auroc"] >= 0.75
    assert 0 < scores["readable_share"] < 0.5  # the network's score is mostly the strongest


def test_gap_counts_each_name(cli, save):
    rows = [
        "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref",
        "1\tNora met Tom. She smiled.\tShe\t14\tNora\t0\tTRUE\tTom\t9\tFALSE",
        "2\tNora met Tom. He smiled.\tHe\t14\tNora\t0\tTRUE\tTom\t9\tTRUE",
    ]
    gap = json.loads(cli("evaluate", save("gap.tsv", "\n".join(rows)), "--json").stdout)["gap"]
    assert [gap[part]["f1"] for part in ("feminine", "masculine", "overall")] == pytest.approx(
        [1, 2 / 3, 0.8]
    )
    assert gap["ratio"] == pytest.approx(1.5)
