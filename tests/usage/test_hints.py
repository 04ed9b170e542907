import pytest

from cocktail import CocktailError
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
