import json
import tomllib
from random import Random

import pytest

from cocktail import CocktailError, Resolver
from cocktail.heuristics.model import load_model
from cocktail.learning.candidates import foil_gain
from tests.marked import unmark

PEOPLE = ["Nora Lind", "Ada Quill", "Eve Stone", "Julia Marsh", "Clara Hobbs"]
THINGS = ["pump", "valve", "boiler", "engine", "ladder", "lamp", "cable", "drill"]
RULE = """
[[heuristics]]
name = "Unit"
anaphor = "definite"
effect = "bind"
within = 1
when = ["antecedent.indefinite", "antecedent.object"]
"""


def report(random):
    """A made-up domain, in which "the item" is always the object of the sentence before."""
    marked = " ".join(
        f"[{2 * n + 1} {person}] checked [{2 * n + 2} a {thing}]. Then [{2 * n + 1} she] logged [{2 * n + 2} the entry]."
        for n, (person, thing) in enumerate(
            zip(random.sample(PEOPLE, 4), random.sample(THINGS, 4), strict=True)
        )
    )
    text, mentions = unmark(marked)
    chains = [
        {"mentions": [{"start": a, "end": b} for c, (a, b) in mentions if c == n]}
        for n in range(1, 9)
    ]
    return json.dumps({"text": text, "chains": chains}) + "\n"


@pytest.fixture
def corpus(save):
    return save("reports.jsonl", "".join(report(Random(seed)) for seed in range(15)))


def conll(cli, corpus, *options):
    return json.loads(cli("evaluate", corpus, "--json", *options).stdout)["conll"]


def test_autotag_closes_any_structure(cli, save, tmp_path):
    corefs = " ".join(
        f'<COREF ID="{n}" {ref}>x</COREF>'
        for n, ref in enumerate(["", 'REF="0"', 'REF="0"', 'REF="4"', 'REF="1"'])
    )
    found = json.loads(
        cli("autotag", save("a.sgml", f"<DOC>{corefs}</DOC>"), "--json", "-o", "links").stdout
    )
    assert found == {
        "chains": 1,
        "original_links": 4,
        "new_links": 6,
        "expansion_factor": 1.5,
        "longest_chain": 4,
    }
    links = [json.loads(line) for line in (tmp_path / "links").read_text().splitlines()]
    assert (len(links), sum(link["new"] for link in links)) == (10, 6)


def test_foil_gain_rewards_precision():
    assert foil_gain(10, 1.0, 0.5) == 10 == -foil_gain(10, 1.0, 0.5, as_printed=True)


def test_mined_rules_can_be_pasted_into_a_model(cli, corpus, save):
    rules = cli("mine", corpus, "--gold-mentions", "--precision", "1").stdout
    assert {rule["anaphor"][0] for rule in tomllib.loads(rules)["heuristics"]} >= {
        "personal",
        "definite",
    }
    assert (
        conll(
            cli, corpus, "--gold-mentions", "--model", save("mined.toml", "version = 1\n" + rules)
        )
        > 0.7
    )


def test_bootstrapping_learns_a_domain(cli, corpus, save, tmp_path):
    raw = save(
        "raw.txt", "\n\n".join(json.loads(report(Random(seed)))["text"] for seed in range(50, 60))
    )
    done = cli(
        "bootstrap",
        corpus,
        "--unlabelled",
        raw,
        "--gold-mentions",
        "-o",
        "own.toml",
        "--plot",
        "curve.svg",
    )
    assert "round 1" in done.stderr and "<polyline" in (tmp_path / "curve.svg").read_text()
    new = load_model(tmp_path / "own.toml").heuristics[len(load_model("general").heuristics) :]
    cli("bootstrap", corpus, "--model", "own.toml", "--rules-only", "-o", "again.toml")
    assert set(new) <= set(load_model(tmp_path / "again.toml").heuristics)
    assert new and all(rule.origin.startswith("bootstrapped from") for rule in new)
    unseen = save("unseen.jsonl", "".join(report(Random(seed)) for seed in range(100, 105)))
    assert (
        conll(cli, unseen, "--gold-mentions", "--model", "own.toml")
        > conll(cli, unseen, "--gold-mentions") + 0.1
    )


def test_crossval_prints_table_4(cli, corpus):
    rows = json.loads(cli("crossval", corpus, "--gold-mentions", "--rounds", "2", "--json").stdout)
    assert rows["bootstrapped"]["conll"] > max(
        rows["heuristics"]["conll"], rows["combined"]["conll"]
    )


def test_users_add_and_disable_rules(tmp_path):
    path = tmp_path / "own.toml"
    load_model("general").save(path)
    assert load_model(path) == load_model("general")
    path.write_text(
        path.read_text().replace('name = "H2Pron"', 'name = "H2Pron"\nenabled = false') + RULE
    )
    text = "Nora Lind checked a pump. She logged the entry."
    result = Resolver.load(path).resolve(text, mentions=[(0, 9), (18, 24), (26, 29), (37, 46)])
    person, thing = (chain.mentions[1].link.heuristics for chain in result.chains)
    assert "H2Pron" not in person and "Unit" in thing


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "version = 1" + RULE.replace("t.object", "t.objet"),
            r"heuristics\[0\].when\[1\].*antecedent.object.*'Unit'",
        ),
        ("version = 1" + RULE + RULE, "a second one named 'Unit'"),
        ("version = 1\nscheme = \n", "line 2"),
        ("version = 99", "a later release"),
    ],
)
def test_a_broken_model_is_named_with_its_place(save, content, message):
    with pytest.raises(CocktailError, match=f"own.toml: .*{message}"):
        Resolver.load(save("own.toml", content))


def test_a_handful_of_documents_does_no_harm(cli, data):
    cli("train", *sorted((data / "ontogum" / "train").glob("GUM_essay*"))[:2], "-o", "own.toml")
    dev = data / "ontogum" / "dev"
    assert conll(cli, dev, "--model", "own.toml") > conll(cli, dev) - 0.015


def test_adapting_to_novels(cli, data):
    cli("train", *sorted((data / "litbank" / "train").glob("*.conll"))[2::10], "-o", "own.toml")
    dev = data / "litbank" / "dev"
    assert conll(cli, dev, "--model", "own.toml") > conll(cli, dev) + 0.03
