import csv
import io
import json

import networkx
import pytest
from typer.testing import CliRunner

from cocktail.cli.commands import app

ACME = [
    "Nora Lind runs Acme Ltd. in Leeds. She founded the company.\n\nTom Ash lives in Oslo.",
    "Dr. Nora Lind sold Acme Limited to a rival. She then left Leeds.",
]


@pytest.fixture
def run(save):
    def run(texts, *options, status=0):
        pairs = texts.items() if isinstance(texts, dict) else enumerate(texts)
        lines = (json.dumps({"id": id, "text": text}) + "\n" for id, text in pairs)
        corpus = save("corpus.jsonl", "".join(lines))
        done = CliRunner().invoke(
            app, ["entities", *map(str, (corpus, *options))], catch_exceptions=False
        )
        assert done.exit_code == status, done.output
        return done.stdout

    return run


@pytest.fixture
def find(run):
    return lambda *arguments: {e["id"]: e for e in json.loads(run(*arguments))["entities"]}


def documents(entities):
    return {id: [document["id"] for document in e["documents"]] for id, e in entities.items()}


def reasons(entity):
    return [document["reason"] for document in entity["documents"]]


def test_full_names_and_companies_merge_and_say_why(find):
    entities = find(ACME)
    lind, acme = entities["person:nora-lind"], entities["organization:acme"]
    assert {lind["name"], *lind["aliases"]} == {"Nora Lind", "Dr. Nora Lind"}
    assert [m["text"] for m in lind["documents"][0]["mentions"]] == ["Nora Lind", "She"]
    assert (reasons(lind), reasons(acme)) == (["same full name"] * 2, ["same name and type"] * 2)
    assert reasons(entities["person:tom-ash"]) == [None]
    for document in (document for entity in entities.values() for document in entity["documents"]):
        text = ACME[int(document["id"])]
        assert all(text[m["start"] : m["end"]] == m["text"] for m in document["mentions"])


def test_ids_outlast_the_order_of_documents_and_more_of_them(find):
    before = find({"a": ACME[0], "b": "Okafor said that she would stay."})
    after = find({"c": ACME[1], "b": "Okafor said that she would stay.", "a": ACME[0]})
    assert "person:okafor@b" in before and before.keys() <= after.keys()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Nora Lind said that she won.", "Lind said that she lost.", "Lind said that she left."], ["person:nora-lind", "person:lind@1", "person:lind@2"]),
        (["Mr. Ash said that he won.", "Mr. Ash said that he lost."], ["person:mr-ash@0", "person:mr-ash@1"]),
        (["Jordan is a small country.", "Jordan scored twice, and he smiled."], ["place:jordan", "person:jordan@1"]),
        (["Orinoco is a software company.", "Orinoco is a long river."], ["organization:orinoco", "place:orinoco"]),
        (["Robin Vale said that he won.", "Robin Vale said that she won."], ["person:robin-vale@0", "person:robin-vale@1"]),
        (["The Supreme Court met.", "The Supreme Court ruled."], ["organization:supreme-court@0", "organization:supreme-court@1"]),
    ],
    ids=["surname", "title", "place and person", "firm and river", "he and she", "generic"],
)  # fmt: skip
def test_what_is_not_merged(find, texts, expected):
    assert documents(find(texts)) == {id: [str(n)] for n, id in enumerate(expected)}


def test_an_acronym_joins_its_one_spelling(find):
    texts = ["The Harbour Safety Board (HSB) met on Monday.", "The HSB said that it would appeal."]
    (board,) = find(texts).values()
    assert (board["name"], board["aliases"]) == ("Harbour Safety Board", ["HSB"])
    assert reasons(board)[1] == "an acronym that the corpus spells out in one way only"
    entities = find([*texts, "The Highland Savings Bank (HSB) lent the money."])
    assert sorted(documents(entities).values()) == [["0"], ["1"], ["2"]]


def test_a_firm_with_a_surname_takes_the_type_that_the_corpus_bears_out(find):
    alone = "Halvorsen said on Monday that sales fell."
    assert [e["type"] for e in find([alone], "--all").values()] == ["person"]
    assert find([alone]) == {}
    (firm,) = find([alone, "Sales rose, according to research firm Halvorsen."]).values()
    assert (firm["id"], len(firm["documents"])) == ("organization:halvorsen", 2)
    assert "the type that other documents bear out" in reasons(firm)[0]


def test_dates_offices_and_lists_are_no_entities(find):
    text = "In March 2010 the Prime Minister met Nora Lind and Tom Ash. They thanked him."
    assert find([text], "--all").keys() == {"person:nora-lind", "person:tom-ash"}


def test_hints_give_ids_and_keep_names_apart(find, save):
    hints = {
        "entities": [{"id": "Q42", "name": "Nora Lind", "aliases": ["Lind"], "type": "person"}],
        "apart": [["Acme Ltd.", "Acme Limited"]],
    }
    entities = find([*ACME, "Lind waved."], "--hints", save("hints.json", json.dumps(hints)))
    assert reasons(entities["Q42"]) == ["the hints name it"] * 3
    assert [len(e["documents"]) for id, e in entities.items() if "acme" in id] == [1, 1]


def test_one_run_writes_every_format(run, tmp_path):
    hostile = '=1+1 <&"\x01\ud800'
    files = [tmp_path / f"out.{end}" for end in ("json", "CSV", "graphml")]
    run(
        {"a": ACME[0], "b": ACME[1], hostile: "Okafor said that she knew."},
        *(f"-o{f}" for f in files),
    )
    entities = json.loads(files[0].read_bytes())["entities"]
    rows = list(csv.DictReader(io.StringIO(files[1].read_text(encoding="utf-8"))))
    assert len(rows) == sum(len(d["mentions"]) for e in entities for d in e["documents"])
    assert {row["document"][:5] for row in rows} == {"a", "b", "'=1+1"}
    graph = networkx.read_graphml(files[2])
    assert sorted(name for _, name in graph.nodes(data="name")) == sorted(
        e["name"] for e in entities
    )
    assert graph.edges["person:nora-lind", "place:leeds"] == {"weight": 2, "documents": 2}
    assert graph.has_edge("person:tom-ash", "place:oslo")
    assert not graph.has_edge("person:tom-ash", "person:nora-lind")  # another paragraph


def test_a_bad_record_is_named_and_namesake_documents_stay_apart(cli, save):
    good = json.dumps({"id": "a", "text": "Okafor said that she knew."})
    save("in.jsonl", f"{good}\n{{broken\n{good}\n")
    done = cli("entities", "in.jsonl", "--jobs", 2, status=1)
    assert done.stderr.startswith("cocktail: in.jsonl:2: broken JSON")
    ids = [entity["id"] for entity in json.loads(done.stdout)["entities"]]
    assert ids == ["person:okafor@a", "person:okafor@a (in.jsonl:3)"]


def test_no_output_is_left_when_nothing_could_be_read(run, tmp_path):
    run([None], "-o", tmp_path / "out.json", status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["corpus.jsonl"]
