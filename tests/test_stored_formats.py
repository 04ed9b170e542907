"""What users stored with a release opens whole. These files never change; new versions add more."""

import json
import shutil
from pathlib import Path

import spacy

from cocktail import Resolver
from cocktail.heuristics.model import load_model
from cocktail.heuristics.predicates import PREDICATES

STORED = Path(__file__).parent / "data" / "stored"


def test_a_model_and_hints_of_version_1():
    resolver = Resolver.load(STORED / "model-1.toml", hints=STORED / "hints-1.json")
    result = resolver.resolve("Nora Lind left. She waved.")
    link = result.chains[0].mentions[1].link
    assert (link.heuristics, link.confidence) == (("Nearest",), (60 + 30 / 2) / (70 + 30))
    assert result.resolved_text == "Nora Lind left. Ada Quill waved."


def test_a_model_of_version_1_keeps_all_that_it_had(tmp_path):
    model = load_model(STORED / "model-1.toml")
    rules = {rule.name: rule for rule in model.heuristics}
    assert (model.version, model.networks, list(rules)[:2]) == (
        2,
        ["small"],
        ["Nearest", "context:never"],
    )
    assert (model.thresholds, rules["HeOrShe"].value, "ItOrThey" in rules) == (
        {"predicted": 0.4},
        0.12,
        False,
    )
    assert model.counts("small", "predicted")["personal"].vectors["Nearest"] == (60, 10)
    model.save(tmp_path / "again.toml")
    assert load_model(tmp_path / "again.toml") == model


def test_its_own_rule_may_have_the_name_of_one_that_was_built_in(save):
    own = 'version = 1\n[[heuristics]]\nname = "OneGender"\nanaphor = "pronoun"\n'
    result = Resolver.load(save("own.toml", own)).resolve("Mr. Ash left. He waved, and she wept.")
    assert [[m.link and m.link.heuristics for m in c.mentions] for c in result.chains] == [
        [None, ("OneGender",)]
    ]


def test_a_spacy_pipeline_of_version_1(tmp_path):
    """The stored files are all that cocktail wrote; the tokenizer and vocabulary are spaCy's own."""
    spacy.blank("en").to_disk(tmp_path)
    (tmp_path / "cocktail").mkdir()
    shutil.copy(STORED / "pipeline-1" / "config.cfg", tmp_path)
    shutil.copy(STORED / "pipeline-1" / "cocktail.json", tmp_path / "cocktail")
    (chain,) = spacy.load(tmp_path)("Nora Lind left. She waved.")._.cocktail_chains
    link = chain["mentions"][1]["link"]
    assert (chain["name"], link["heuristics"], link["confidence"]) == (
        "Ada Quill",
        ["Nearest"],
        0.75,
    )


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
