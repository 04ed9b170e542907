import csv
import io
import json

import pytest

STORY = """Nora Lind met Tom Ash at the gate. She smiled.

"It is late," said Nora.

"The ferry was slow," said Tom. He sighed.
"""


def table(printed):
    return list(csv.DictReader(io.StringIO(printed.out)))


@pytest.fixture
def story(save):
    return save("story.txt", STORY)


def test_the_cast(call, story):
    nora, tom = json.loads(call("cast story.txt --to json").out)
    assert nora == {
        "name": "Nora Lind",
        "aliases": ["Nora"],
        "pronouns": "she",
        "mentions": 3,
        "quotations": 1,
    }
    assert call("cast story.txt").out.splitlines()[2].split() == "Tom Ash he 3 1 Tom".split()
    edges = [list(row.values()) for row in table(call("cast story.txt --to edges"))]
    assert edges == [["Nora Lind", tom["name"], kind, "1"] for kind in ("appears", "speaks")]
    assert "is an input" in call("cast story.txt -o story.txt", status=1).err


@pytest.mark.parametrize("name", ["hints.toml", "hints.json"])
def test_draft_hints_change_nothing_until_they_are_edited(call, story, name):
    call(f"cast story.txt --to hints -o {name}")
    assert call(f"cast story.txt --hints {name}").out == call("cast story.txt").out


def test_chapters_are_added_up_and_a_result_is_not_resolved_again(call, save, story):
    save("two.txt", STORY)
    save(
        "story.json", call("resolve story.txt --to json").out.replace('"name": "Nora', '"name": "N')
    )
    assert table(call("cast story.txt two.txt --to csv"))[0]["mentions"] == "6"
    assert table(call("cast story.json --to csv"))[0]["name"] == "N Lind"


def test_the_tables(call, story):
    rows = table(call("resolve story.txt --to csv"))
    assert all(STORY[int(row["start"]) : int(row["end"])] == row["text"] for row in rows)
    he = rows[-1]
    assert [he[k] for k in ("name", "paragraph", "sentence", "sentence_text")] == [
        "Tom Ash",
        "3",
        "5",
        "He sighed.",
    ]
    said = [(r["name"], r["text"]) for r in table(call("resolve story.txt --to quotations"))]
    assert said == [("Nora Lind", '"It is late,"'), ("Tom Ash", '"The ferry was slow,"')]


def test_no_cell_is_a_formula(call, save):
    spans = [{"start": 0, "end": 4}, {"start": 5, "end": 7}]
    save("a.json", json.dumps({"id": "@x", "text": "=1+1 -2", "chains": [{"mentions": spans}]}))
    rows = table(call("convert a.json --to csv"))
    assert [row["text"] for row in rows] == ["'=1+1", "'-2"]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def move_she(result):
    result["chains"][1]["mentions"].append(result["chains"][0]["mentions"].pop(1))


def rename(result):
    result["chains"][0]["name"] = "Miss L"


def drop_he(result):
    result["chains"][1]["mentions"].pop()


def move_in_a_first_release_result(result):
    move_she(result)
    del result["chains_checksum"], result["quotations"]


@pytest.mark.parametrize(
    ("correct", "wanted"),
    [
        (move_she, ["Tom Ash smiled", "Tom Ash sighed"]),
        (rename, ["Miss L smiled", "Tom Ash sighed"]),
        (drop_he, ["Nora Lind smiled", "He sighed"]),
        (move_in_a_first_release_result, ["Tom Ash smiled"]),
    ],
)
def test_a_corrected_result_is_rewritten_afresh(call, save, story, correct, wanted):
    result = json.loads(call("resolve story.txt --to json --edits").out)
    correct(result)
    save("fixed.json", json.dumps(result))
    fresh = json.loads(call("convert fixed.json --to json").out)
    assert all(words in fresh["resolved_text"] for words in wanted)
    assert all(
        fresh["resolved_text"][e["new_start"] : e["new_end"]] == e["new"] for e in fresh["edits"]
    )
    assert call("convert fixed.json --to text").out == fresh["resolved_text"]


def test_a_stored_result_keeps_its_page(call, save, story):
    stored = call("resolve story.txt --to json").out
    save("story.json", stored)
    assert call("convert story.json --to json").out == stored
    assert call("convert story.json --to html").out == call("resolve story.txt --to html").out
