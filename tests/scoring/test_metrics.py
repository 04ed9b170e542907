import json
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cocktail import CocktailError, CocktailWarning
from cocktail.evaluation.calibration import calibration
from cocktail.formats.inputs import read_documents
from cocktail.scoring.alignment import pair_documents
from cocktail.scoring.matching import compare
from cocktail.scoring.metrics import METRICS, summarise, tally

partitions = st.dictionaries(st.integers(0, 9), st.integers(0, 3), min_size=1).map(
    lambda labels: [{m for m in labels if labels[m] == n} for n in set(labels.values())]
)


def scores(key, response):
    return summarise([tally(key, response)])


def test_a_worked_example():
    found = scores(["abc", "defg"], ["ab", "cd", "fghi"])
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": (35 / 84, 1 / 2),
        "ceafm": (4 / 7, 1 / 2),
        "ceafe": (0.65, 1.3 / 3),
        "lea": (5 / 21, 1 / 3),
    }
    for name, pair in expected.items():
        assert (found[name]["recall"], found[name]["precision"]) == pytest.approx(pair)


@given(partitions)
def test_a_key_is_a_perfect_response(key):
    found = scores(key, key)
    assert [found[name]["f1"] for name in ("bcub", "ceafm", "ceafe", "lea")] == pytest.approx(
        [1] * 4
    )


@given(partitions, partitions)
def test_swapping_the_sides_swaps_recall_and_precision(key, response):
    one, other = scores(key, response), scores(response, key)
    for name in set(METRICS) - {"blanc"}:
        assert one[name]["recall"] == pytest.approx(other[name]["precision"])


@given(partitions, partitions)
def test_ceaf_finds_the_best_alignment(key, response):
    padded = response + [set()] * len(key)
    best = max(
        sum(len(a & b) for a, b in zip(key, order, strict=True))
        for order in permutations(padded, len(key))
    )
    assert scores(key, response)["ceafm"]["recall"] == pytest.approx(best / sum(map(len, key)))


def test_ceaf_on_a_hundred_thousand_chains():
    key = [(2 * n, 2 * n + 1) for n in range(100_000)]
    assert scores(key, [chain[:1] for chain in key])["ceafe"]["f1"] == pytest.approx(2 / 3)


@pytest.mark.filterwarnings("ignore::cocktail.CocktailWarning")
def test_the_reference_scorers_cases(data):
    folder = data / "scorer-cases"
    expected = json.loads((folder / "expected.json").read_text())
    assert len(expected) == 36
    for response, case in expected.items():
        sides = (read_documents([folder / name]) for name in (case["key"], response))
        found = summarise(compare(*pair) for pair in pair_documents(*sides))
        for name in ("muc", "bcub", "ceafm", "ceafe", "blanc"):
            assert found[name] == pytest.approx(case[name], abs=1e-4), (response, name)


def test_calibration_by_hand():
    found = calibration([(0.95, True), (0.95, False), (0.25, False), (0.65, True)])
    assert found == pytest.approx({"calibration_error": (0.9 + 0.25 + 0.35) / 4, "auroc": 2.5 / 4})


KEY = """<DOC><COREF ID="1" MIN="dog">the old dog</COREF> saw <COREF ID="2" REF="1">itself</COREF>,
<COREF ID="3" REF="1" STATUS="OPT">a mutt</COREF>, and <COREF ID="4">Ann</COREF></DOC>"""
RESPONSE = '<DOC>the <COREF ID="1">old dog</COREF> saw <COREF ID="2" REF="1">itself</COREF>, a mutt, and Ann</DOC>'


@pytest.mark.parametrize(
    ("options", "metric", "recall"),
    [
        ([], "muc", 0),
        (["--match", "head"], "muc", 0.5),
        (["--match", "min"], "muc", 1),
        ([], "mentions", 1 / 4),
        (["--no-singletons"], "mentions", 1 / 3),
    ],
)
def test_matching_options(cli, save, options, metric, recall):
    found = json.loads(
        cli("score", save("key.sgml", KEY), save("ours.sgml", RESPONSE), "--json", *options).stdout
    )
    assert found[metric]["recall"] == pytest.approx(recall)


def test_by_document_and_the_paired_test(cli, save):
    key, ours = save("key.sgml", KEY * 8), save("ours.sgml", RESPONSE * 8)
    found = json.loads(cli("score", key, ours, "--against", key, "--by-document", "--json").stdout)
    assert len(found["documents"]) == 8
    assert found["against"]["difference"] == pytest.approx(1 - found["conll"])
    assert found["against"]["p_value"] < 0.01
    assert "p = 1.0000" in cli("score", key, ours, "--against", ours, "--by-document").stdout


def test_texts_that_differ_name_the_first_difference(save):
    sides = (
        read_documents([save(*file)])
        for file in (("a.sgml", KEY), ("b.sgml", RESPONSE.replace("saw", "bit")))
    )
    with pytest.raises(CocktailError, match=r"bit itself.* against .*saw itself"):
        pair_documents(*sides)


def test_a_repeated_mention_counts_once(save):
    (document,) = read_documents(
        [
            save(
                "a.jsonlines",
                '{"sentences": [["a", "b", "c"]], "clusters": [[[0, 0], [1, 1]], [[1, 1], [2, 2]]]}',
            )
        ]
    )
    with pytest.warns(CocktailWarning, match="repeated mentions"):
        assert compare(document, document)[0].tolist() == [3] * 4


def headed(opening):
    cells = [f"Entity={opening}", "_", "_", "Entity=e1)", "_", "Entity=(e1--1)"]
    words = enumerate(zip("The owner of yard said he".split(), cells, strict=True), 1)
    return "".join(f"{n}\t{word}" + "\t_" * 7 + f"\t{cell}\n" for n, (word, cell) in words)


@pytest.mark.parametrize(
    ("key", "response", "conll"),
    [
        ("(e1--2", "(e1--4", 0.25),
        ("(e1--2", "(e1--2", 1),
        ("(e1", "(e1--4", 1),
        ("(e1--2", "(e1", 1),
    ],
)
def test_heads_that_both_sides_give_must_be_the_same(save, key, response, conll):
    sides = (read_documents([save("a.conllu", headed(side))]) for side in (key, response))
    (pair,) = pair_documents(*sides)
    assert summarise([compare(*pair, "head")])["conll"] == pytest.approx(conll)
    assert summarise([compare(*pair)])["conll"] == 1
