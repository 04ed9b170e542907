from pathlib import Path

import pytest

from cocktail import CocktailError, Resolver
from tests.marked import expect


@pytest.mark.parametrize(
    ("marked", "hints"),
    [
        (
            "[1 Bruce Wayne] gave a party. Later [1 Batman] left.",
            {"entities": [{"name": "Bruce Wayne", "aliases": ["batman"]}]},
        ),
        (
            "[1 Leonard Pask] came in. [2 Mr. Pask] was asleep.",
            {"apart": [["Leonard Pask", "Mr. Pask"]]},
        ),
        (
            "[1 John Hale] met [2 Mary Ash]. [1 She] was carrying a drum.",
            {
                "entities": [
                    {"name": "John Hale", "pronouns": "She/Her"},
                    {"name": "Mary Ash", "pronouns": "he"},
                ]
            },
        ),
        (
            "[2 Tom Ash] thanked [1 Laura Ashley] for [1 its] help.",
            {"entities": [{"name": "Laura Ashley", "type": "organisation"}]},
        ),
    ],
)
def test_hints_win(resolver, marked, hints):
    case = expect(marked)
    assert case.faults(resolver.resolve(case.text, hints=hints)) == []


def test_the_preferred_name_and_type_are_used(resolver):
    hints = {"entities": [{"name": "Elizabeth Bennet", "aliases": ["Lizzy"], "type": "animal"}]}
    result = resolver.resolve("Lizzy ran home. She was late.", hints=hints)
    assert (result.chains[0].name, result.chains[0].type) == ("Elizabeth Bennet", "animal")
    assert result.resolved_text == "Lizzy ran home. Elizabeth Bennet was late."


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        (
            {"entities": [{"name": "A", "aliases": ["B"]}], "apart": [["a", "B"]]},
            "one entity, yet kept apart",
        ),
        (
            {"entities": [{"name": "A", "aliases": ["C"]}, {"name": "B", "aliases": ["C"]}]},
            "two entities",
        ),
        ({"entities": [{"name": "A", "pronouns": "xe"}]}, r"entities\[0\].pronouns"),
        (
            {"entities": [{"name": "A", "type": "place", "pronouns": "he"}], "version": 3},
            "later release",
        ),
    ],
)
def test_bad_hints_are_an_error(resolver, hints, message):
    with pytest.raises(CocktailError, match=message):
        resolver.resolve("A met B.", hints=hints)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "hints.json",
            '\ufeff{"version": 1,\r\n"entities": [{"name": "Ada Quill", "aliases": ["the Owl"]}]}',
        ),
        ("hints.toml", 'version = 1\n[[entities]]\nname = "Ada Quill"\naliases = ["the Owl"]\n'),
    ],
)
def test_hints_as_a_file(cli, save, name, content):
    done = cli(
        "resolve", "--hints", save(name, content), "--to", "text", stdin="The Owl spoke. She left."
    )
    assert done.stdout == "The Owl spoke. Ada Quill left."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("h.json", '{"entities": [{"name": "Kit"}], "entities": []}', "'entities' twice"),
        ("h.json", '{"version": ' + "9" * 5000 + "}", "number that is too long"),
        ("h.toml", "version = " + "9" * 5000, "number that is too long"),
        ("h.toml", "version = 0x" + "f" * 5000, "number that is too long"),
        ("h.toml", "a" + ".a" * 100_000 + " = 1", "nested too deeply"),
        ("h.toml", "[a" + ' . "a"' * 100_000 + "]", "nested too deeply"),
        ("h.toml", "a = " + "[" * 5000, "nested too deeply"),
        ("h.json", '{\n"entities": [,]}', "line 2"),
        ("h.json", '{"entities": [{"name": "A", "id": 1}, {"name": "B", "id": "1"}]}', "id '1'"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_hints_file_gets_one_line(call, save, name, content, message):
    save(name, content)
    printed = call(f"resolve --hints {name}", status=1).err
    assert printed.startswith(f"cocktail: {name}: ") and message in printed


def groups(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def test_a_name_does_not_catch_the_common_word():
    hints = {"entities": [{"name": name} for name in ("US", "Apple", "Will")]}
    text = "Apple sells in the US. Ada gave us an apple. Will you eat? I like Apple, said Will."
    chains = Resolver.load(singletons=True, min_confidence=1).resolve(text, hints=hints).chains
    caught = {chain.name: [m.start for m in chain.mentions] for chain in chains}
    assert [caught[name] for name in ("Apple", "US", "Will")] == [[0, 66], [15], [78]]


@pytest.mark.parametrize("name", ["Wentworth", "Captain Wentworth", "Frederick Wentworth"])
def test_a_hint_leaves_other_names_as_they_were(resolver, name):
    text = (
        "Captain Frederick Wentworth came in. Wentworth had known Dick Musgrove. He was kind to "
        "him. Dick was a midshipman under Captain Wentworth, and he wrote to Mrs Wentworth."
    )

    def names(hints):
        chains = resolver.resolve(text, hints=hints).chains
        own = ([m.span for m in chain.mentions if m.kind == "name"] for chain in chains)
        return sorted(spans for spans in own if len(spans) > 1)

    assert names({"entities": [{"name": name}]}) == names(None) != []


STORY = "Nora Lind met Ada Quill. She smiled. Then she left, and Ada sang."
SHE = {"span": [25, 28], "text": "She"}


@pytest.mark.parametrize(
    ("pin", "chains"),
    [
        ({"entity": "ada quill"}, [["Nora Lind", "she"], ["Ada Quill", "She", "Ada"]]),
        ({"entity": [14, 23]}, [["Nora Lind", "she"], ["Ada Quill", "She", "Ada"]]),
        ({"entity": "none"}, [["Nora Lind", "she"], ["Ada Quill", "Ada"]]),
        ({"entity": None}, [["Nora Lind", "she"], ["Ada Quill", "Ada"]]),
        ({"entity": "Mrs Roe"}, [["Nora Lind", "she"], ["Ada Quill", "Ada"], ["She"]]),
        ({"entity": "Ada", "scope": "chain"}, [["Nora Lind", "Ada Quill", "She", "she", "Ada"]]),
    ],
)
def test_a_pin_changes_just_what_it_names(resolver, pin, chains):
    result = resolver.resolve(STORY, hints={"pins": [SHE | pin]})
    assert groups(result) == chains
    for chain in result.chains:
        spans = [mention.span for mention in chain.mentions]
        assert all(m.link.matched in spans[:n] for n, m in enumerate(chain.mentions) if n)
    assert result.explain()


def test_a_pin_is_the_reason_and_is_rewritten(resolver):
    result = resolver.resolve(STORY, hints={"pins": [SHE | {"entity": "Ada Quill"}]})
    link = result.chains[1].mentions[1].link
    assert (link.heuristics, link.confidence) == (("hint",), 1)
    assert "Ada Quill smiled" in result.resolved_text


@pytest.mark.parametrize(
    ("text", "pin", "message"),
    [
        ("Oh. " + STORY, {}, r"changed under pins\[0\].*not 'She'"),
        (STORY, {"checksum": "0123"}, "changed under.*checksum"),
        (STORY, {"entity": [70, 99]}, "no words at 70-99"),
        (STORY, {"span": [5, 5]}, "empty"),
        (STORY, {"entity": 3}, "give a name"),
    ],
)
def test_pins_that_do_not_fit_are_refused(resolver, text, pin, message):
    with pytest.raises(CocktailError, match=message):
        resolver.resolve(text, hints={"pins": [SHE | {"entity": "none"} | pin]})


def test_pins_for_one_document_leave_the_others(call, save):
    save("in/a.txt", STORY)
    save("in/b.txt", "Tom Ash left. He waved.")
    save("h.toml", '[[pins]]\nspan = [25, 28]\ntext = "She"\nentity = "Ada"\ndocument = "a"\n')
    printed = call("resolve in --hints h.toml --to text").out
    assert "Ada Quill smiled" in printed and "Tom Ash waved" in printed


def test_stored_hints_of_version_2(resolver):
    stored = Path(__file__).parent.parent / "data" / "stored" / "hints-2.json"
    result = resolver.resolve(STORY, hints=stored)
    assert (result.chains[1].name, groups(result)[1]) == ("Miss Q", ["Ada Quill", "She", "Ada"])
