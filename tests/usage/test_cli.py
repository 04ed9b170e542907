import json
import subprocess
import sys

import pytest

TEXT = "Nora Lind left. She waved."


def test_chains_show_the_rule_behind_each_link(cli):
    listing = cli("resolve", stdin=TEXT).stdout
    assert "1. Nora Lind (person)" in listing and "NewSubject" in listing
    assert 'matches "Nora Lind" at 0' in cli("resolve", "--explain", stdin=TEXT).stdout
    assert "No chains" in cli("resolve", stdin="").stdout


def test_files_as_people_save_them(cli, save):
    save("NOTE.TXT", "\ufeffNora Lind left.\r\nShe waved.\r\n")
    result = json.loads(cli("resolve", "NOTE.TXT", "--to", "JSON", "--edits").stdout)
    assert (result["id"], result["text"]) == ("NOTE", "Nora Lind left.\r\nShe waved.\r\n")
    assert [(edit["start"], edit["new"]) for edit in result["edits"]] == [(17, "Nora Lind")]


def test_gold_mentions_take_the_spans_and_ignore_the_chains(cli):
    sentences = [["Nora", "met", "Tom", "."], ["She", "thanked", "him", "."]]
    answers = []
    for clusters in ([[[0, 0], [2, 2], [4, 4], [6, 6]]], [[[6, 6], [0, 0]], [[2, 2], [4, 4]]]):
        record = {"doc_key": "a", "sentences": sentences, "clusters": clusters, "own": 1}
        flags = "--from jsonlines --to jsonlines --gold-mentions".split()
        found = json.loads(cli("resolve", *flags, stdin=json.dumps(record)).stdout)
        answers.append(found.pop("predicted_clusters"))
        assert found == record
    assert answers == [[[[0, 0], [4, 4]], [[2, 2], [6, 6]]]] * 2


def test_resolving_conllu_keeps_its_columns(cli, save):
    rows = [
        "1\tNora\tNora\tPROPN\tNNP\t_\t2\tnsubj\t_\t_",
        "2\tsaw\tsee\tVERB\tVBD\t_\t0\troot\t_\t_",
        "3\therself\therself\tPRON\tPRP\t_\t2\tobj\t_\tOwn=1",
    ]
    out = cli(
        "resolve",
        save("a.conllu", "# sent_id = s7\n# own = x\n" + "\n".join(rows) + "\n"),
        "--to",
        "conllu",
    ).stdout
    assert "# sent_id = s7\n# own = x\n" in out
    assert [line.split("\t")[:9] for line in out.splitlines() if line[:1].isdigit()] == [
        r.split("\t")[:9] for r in rows
    ]
    assert "Entity=(d1.e1-person-1)|Own=1" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("resolve missing.txt", "missing.txt: No such file"),
        ("resolve binary.txt", "binary.txt:1: "),
        ("resolve latin.txt", "latin.txt:2: not UTF-8"),
        ("resolve a.xlsx", "a.xlsx: unknown kind of file"),
        ("resolve a.txt -o a.txt", "a.txt: is an input"),
        ("resolve . --from text -o a.txt", "a.txt: is an input"),
        ("resolve a.txt -o nowhere/out", "nowhere/out: No such file"),
        ("resolve a.txt --to brat", "needs -o"),
        ("resolve a.txt --edits", "--edits goes with --to json"),
        ("resolve a.txt --model a.txt", "a.txt: not a model"),
        ("resolve a.txt --gold-mentions", "a.txt: --gold-mentions"),
        ("evaluate a.txt", "no annotated chains"),
        ("train a.txt -o m.toml", "no coreference chains"),
    ],
)
def test_bad_input_gets_one_line(cli, save, arguments, message):
    original = save("a.txt", TEXT)
    save("binary.txt", b"PK\x03\x04\x00\x00")
    save("latin.txt", b"one\ncaf\xe9")
    if "xlsx" in arguments:
        save("a.xlsx", b"PK")
    done = cli(*arguments.split(), status=1)
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert (done.stdout, original.read_text()) == ("", TEXT)


def test_a_wrong_option_gets_one_line(cli):
    assert cli("resolve", "--to", "pdf", status=2).stderr.count("\n") == 1


def test_escape_codes_never_reach_the_listing(cli):
    record = json.dumps({"id": "\x1b[2J", "text": "Nora \x1b[31mLind left. She waved."})
    assert "\x1b" not in cli("resolve", "--from", "jsonl", "--explain", stdin=record).stdout


def test_heuristics_lists_the_papers_rules_with_examples(cli):
    listing = cli("heuristics").stdout
    for name in ("H1Pron", "H2Pron", "H3Pron", "H1Nom", "H2Nom", "H3Nom"):
        assert "Example: " in listing.split(f"\n{name} (")[1].split("\n\n")[0]
    assert "same_head" in cli("heuristics", "--predicates").stdout


def test_scoring_and_conversion_never_load_the_network(save):
    corpus = save(
        "a.sgml", '<DOC><COREF ID="1">Ann</COREF> saw <COREF ID="2" REF="1">herself</COREF></DOC>'
    )
    for arguments in (
        ["score", corpus, corpus],
        ["convert", corpus, "--to", "conll"],
        ["autotag", corpus],
        ["--help"],
    ):
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "cocktail", *arguments],
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 and "typer" in done.stderr
        assert "onnxruntime" not in done.stderr
