"""What users stored with a release opens whole. These files never change; new versions add more."""

import json
from pathlib import Path

from cocktail import Resolver
from cocktail.heuristics.predicates import PREDICATES

STORED = Path(__file__).parent / "data" / "stored"


def test_a_model_and_hints_of_version_1():
    resolver = Resolver.load(STORED / "model-1.toml", hints=STORED / "hints-1.json")
    result = resolver.resolve("Nora Lind left. She waved.")
    link = result.chains[0].mentions[1].link
    assert (link.heuristics, link.confidence) == (("Nearest",), (60 + 30 / 2) / (70 + 30))
    assert result.resolved_text == "Nora Lind left. Ada Quill waved."


def test_a_result_of_version_1(cli):
    stored = STORED / "result-1.json"
    assert json.loads(cli("convert", stored, "--to", "json").stdout) == json.loads(
        stored.read_text()
    )
    assert json.loads(cli("convert", stored, "--to", "jsonlines").stdout)["clusters"] == [
        [[0, 1], [4, 4]]
    ]


def test_released_predicates_remain():
    assert set((STORED / "predicates-1.txt").read_text().split()) <= set(PREDICATES)
