import json
import re
import tomllib
from random import Random

import pytest

from cocktail import CocktailError, CocktailWarning, Resolver
from cocktail.formats.inputs import read_documents
from cocktail.heuristics.model import load_model
from cocktail.learning.candidates import foil_gain
from cocktail.learning.corpus import seems_partial
from tests.marked import unmark

PEOPLE = ["Nora Lind", "Ada Quill", "Eve Stone", "Julia Marsh", "Clara Hobbs"]
THINGS = ["pump", "valve", "boiler", "engine", "ladder", "lamp", "cable", "drill"]
RULES_ALONE = "--gold-mentions", "--rules-only"  # the network would leave them nothing to find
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
    return annotated(marked)


def annotated(marked):
    text, mentions = unmark(marked)
    chains = [
        {"mentions": [{"start": a, "end": b} for c, (a, b) in mentions if c == n]}
        for n in sorted({number for number, _ in mentions})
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
    options = "--rounds", 2, "-o", "own.toml", "--plot", "curve.svg"
    done = cli("bootstrap", corpus, "--unlabelled", raw, *RULES_ALONE, *options)
    assert "round 1" in done.stderr and "<polyline" in (tmp_path / "curve.svg").read_text()
    new = load_model(tmp_path / "own.toml").heuristics[len(load_model("general").heuristics) :]
    again = "--model", "own.toml", "--rounds", 1, "--no-check", "-o", "again.toml"
    cli("bootstrap", corpus, "--rules-only", *again)
    assert set(new) <= set(load_model(tmp_path / "again.toml").heuristics)
    assert new and all(rule.origin.startswith("bootstrapped from") for rule in new)
    unseen = save("unseen.jsonl", "".join(report(Random(seed)) for seed in range(100, 105)))
    assert (
        conll(cli, unseen, *RULES_ALONE, "--model", "own.toml")
        > conll(cli, unseen, *RULES_ALONE) + 0.1
    )


def test_crossval_prints_table_4(cli, corpus):
    rows = json.loads(cli("crossval", corpus, *RULES_ALONE, "--rounds", "2", "--json").stdout)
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
        (
            "version = 2" + RULE.replace("antecedent.object", "anaphor.head in @parts"),
            "no list 'parts'",
        ),
        ("version = 99", "a later release"),
    ],
)
def test_a_broken_model_is_named_with_its_place(save, content, message):
    with pytest.raises(CocktailError, match=f"own.toml: .*{message}"):
        Resolver.load(save("own.toml", content))


def test_a_model_that_does_not_gain_is_kept(call, corpus, tmp_path):
    call(f"resolve {corpus} --to json -o known.jsonl")
    printed = call("train known.jsonl -o own.toml")
    assert re.search(r"before \d.* and after \d.*the starting model is kept", printed.err)
    assert load_model(tmp_path / "own.toml") == load_model("general")


def test_one_sentence_is_too_little_to_check(call, save, tmp_path):
    save("one.jsonl", annotated("[1 Ada Quill] lost [1 her] key."))
    assert "too little text" in call("train one.jsonl -o own.toml").err
    call("train one.jsonl -o own.toml --no-check")
    assert load_model(tmp_path / "own.toml") != load_model("general")


def test_tuning_learns_where_a_corpus_ends_its_mentions(call, save, tmp_path):
    def log(random):
        return " ".join(
            f"We checked [{n} the {thing}] in the shed. Then we cleaned [{n} the {thing}] in the yard."
            for n, thing in enumerate(random.sample(THINGS, 8), 1)
        )

    save("logs.jsonl", "".join(annotated(log(Random(seed))) for seed in range(40)))
    call("train logs.jsonl -o own.toml --scheme ontonotes --no-check")
    text = "We checked the hose in the shed. Then we cleaned the hose in the yard."
    chains = Resolver.load(tmp_path / "own.toml").resolve(text).chains
    assert [[m.text for m in chain.mentions] for chain in chains] == [["the hose", "the hose"]]
    model = tmp_path / "own.toml"
    model.write_text(re.sub('fingerprint = ".*"', 'fingerprint = "other"', model.read_text()))
    with pytest.warns(CocktailWarning, match="tuned on other weights"):
        assert "We" in [
            m.text for c in Resolver.load(model).resolve(text).chains for m in c.mentions
        ]


def test_what_is_unmarked_is_no_negative_example(call, save, tmp_path):
    def first_person_only(seed):
        record = json.loads(report(Random(seed)))
        return json.dumps(record | {"chains": record["chains"][:1]}) + "\n"

    def sureness(options):
        printed = call(f"train some.jsonl -o own.toml --no-check {options}")
        result = Resolver.load(tmp_path / "own.toml").resolve(
            json.loads(report(Random(99)))["text"]
        )
        links = [m.link for c in result.chains for m in c.mentions if m.text == "she"]
        return printed.err, sum(link.confidence for link in links) / 4

    save("some.jsonl", "".join(map(first_person_only, range(15))))
    message, guessed = sureness("")
    assert "taken for unknown" in message
    assert guessed > 0.7 > sureness("--complete")[1]


def test_rare_words_that_look_like_pronouns_are_no_sign_of_partial_annotation(data):
    assert not seems_partial(read_documents([data / "craft" / "train.jsonlines"]))


def test_learning_from_corrections(call, save, tmp_path):
    records = [json.loads(report(Random(seed))) | {"id": str(seed)} for seed in range(30)]
    pins = [
        {
            "document": r["id"],
            "span": [b["start"], b["end"]],
            "text": "the entry",
            "entity": [a["start"], a["end"]],
        }
        for r in records
        for a, b in (chain["mentions"] for chain in r["chains"][1::2])
    ]
    save(
        "texts.jsonl",
        "".join(json.dumps({"id": r["id"], "text": r["text"]}) + "\n" for r in records),
    )
    save("fixes.json", json.dumps({"pins": pins}))
    call("bootstrap texts.jsonl --hints fixes.json --rounds 1 -o own.toml")
    save("unseen.jsonl", "".join(report(Random(seed)) for seed in range(100, 105)))
    before, after = (
        json.loads(call(f"evaluate unseen.jsonl --json --model {model}").out)["conll"]
        for model in ("general", "own.toml")
    )
    assert after > before + 0.05


@pytest.mark.parametrize(
    ("condition", "linked"),
    [
        ("anaphor.head in entry", True),
        ("Anaphor.Head in note,ENTRY", True),
        ("anaphor.head in @records", True),
        ("not anaphor.head in @records", False),
        ("anaphor.verb in log", True),
        ("antecedent.verb in log", False),
        ("anaphor.word in last", True),
        ("anaphor.head in last", False),
    ],
)
def test_a_rule_can_name_words(save, condition, linked):
    rule = RULE.replace("when = [", f'when = ["{condition}", ')
    model = save("own.toml", 'version = 2\nlists.records = ["entry", "note"]\n' + rule)
    text = "Nora Lind checked a pump. She logged the last entries."
    result = Resolver.load(model).resolve(text, mentions=[(18, 24), (37, 53)])
    assert bool(result.chains) == linked


def test_the_search_finds_a_rule_that_names_a_word(call, save):
    def log(random):
        def line(n):
            linked = random.random() < 0.5
            first, second = random.sample(THINGS, 2)
            later = f"[{n} the unit]" if linked else f"[{n + 4} the {second}]"
            return f"We checked [{n} a {first}]. We moved {later}."

        return annotated(" ".join(map(line, range(1, 5))))

    save("logs.jsonl", "".join(log(Random(seed)) for seed in range(12)))
    assert "anaphor.head in unit" in call("mine logs.jsonl --gold-mentions --precision 1").out


def test_the_papers_model_has_the_papers_heuristics_alone():
    rules = [rule for rule in load_model("paper").heuristics if rule.effect != "assume"]
    assert {rule.origin for rule in rules} == {"paper"}
    result = Resolver.load("paper").resolve("Nora Lind left. She waved.")
    assert result.chains[0].mentions[1].link.heuristics[0] in {"H2Pron", "H3Pron"}


def test_adapting_to_novels(cli, data):
    novels = sorted((data / "litbank" / "train").glob("*.conll"))[2::10]
    cli("train", *novels, "--no-check", "-o", "own.toml")
    dev = data / "litbank" / "dev"
    assert conll(cli, dev, "--model", "own.toml") > conll(cli, dev) + 0.03
