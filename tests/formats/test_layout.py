import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cocktail.formats.layout import read_layout


def blocks(text):
    return [(kind, text[start:end].strip()) for kind, start, end in read_layout(text).blocks]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown_is_read_as_blocks(newline):
    text = (
        "---\ntitle: It\n---\n# Boats #\n\n> It sank.\n\nCrew\n====\n\n1. Ada\n   - [x] Tom\n\n"
        "Who | What\n--- | :-:\nAda | a \\| b\n\n```\nit\n```\n\n$$\nx\n- y\n$$\n\nThe end."
    )
    assert blocks(text.replace("\n", newline)) == [
        ("heading", "Boats"),
        ("paragraph", "It sank."),
        ("heading", "Crew"),
        ("item", "Ada"),
        ("item", "Tom"),
        *(("cell", cell) for cell in ("Who", "What", "Ada", "a \\| b")),
        ("paragraph", "The end."),
    ]


@pytest.mark.parametrize("colon", [":", " :"])
def test_a_transcript_is_read_as_turns(colon):
    text = f"[10:02] Ada{colon} I came.\nTom{colon} I saw."
    assert blocks(text) == [("turn", f"Ada{colon} I came."), ("turn", f"Tom{colon} I saw.")]


@pytest.mark.parametrize(
    "text",
    [
        "    Ada Reyes came home.\n\n\tShe sat down.",
        "Ada Reyes came home\n- late, as ever - and she sat down.",
        "Ada Reyes came home in\n1984. She sat down.",
        "Ada Reyes came home.\n\n~~~\n\nShe sat down.\n\n~~~\n\nNight fell.",
        "`Hello,' said Ada Reyes, and she sat. `Go home.'",
        "``Hello,'' said Ada Reyes, and she sat. ``Go home.''",
        "Ada Reyes didn`t come, and she won`t.",
        "Ada Reyes paid $5, and she got $2 back.",
        "Ada Reyes rates the inn $$, and she rates the cafe $$.",
        "---\nAda Reyes came home, and she sat.\n---\n",
        "".join(f"{'  ' * depth}- a\n" for depth in range(60)) + "\nAda Reyes came. She sat.",
    ],
)
def test_prose_that_only_looks_like_markup_stays_prose(text):
    layout, at = read_layout(text), text.lower().index("she ")
    assert not layout.verbatim
    assert not any(start <= at < end for start, end in layout.markup)
    assert text[:at].count("\n\n") or len(layout.blocks) == 1


@pytest.mark.parametrize(
    "piece",
    [
        "\n\n```python\nfor it in items:\n\n    print(it)\n```\n\n",
        "\n\n~~~\nfor it in items\n~~~\n\n",
        "\n\n- Like so:\n\n  > ```\n  > it = 1\n  > ```\n\n",
        "\n\n<pre>\nuse it\n\nagain\n</pre>\n\n",
        "\n\n$$\nit = 2\n$$\n\n",
        " Call `for it in items` now. ",
        " Call ``it ` it`` now. ",
        " See https://example.org/it?it=(it) now. ",
        " See [the manual](docs/it 'it') now. ",
        " The cost is $2 + it$ now. ",
        " The cost is \\( it \\) now. ",
    ],
)
def test_what_is_not_prose_gets_no_mention_and_no_edit(resolver, piece):
    before, after = "The parser reads a file.", "Ada Reyes came. She sat."
    result = resolver.resolve(before + piece + after)
    made = result.rewrite(edit_confidence=0, nominals=True).text
    assert made == before + piece + after.replace("She", "Ada Reyes")
    assert not any(m.text == "it" for chain in result.chains for m in chain.mentions)


def test_a_text_of_code_alone_has_no_chains(resolver):
    assert resolver.resolve("```\nAda Reyes came. She sat.\n```").chains == []


def test_wrapping_changes_no_block():
    text = "Ada Reyes came home - late, as ever - and she sat down by the fire in 1984. Night fell."
    for width in range(12, 80):
        assert len(read_layout(textwrap.fill(text, width)).blocks) == 1, width


PIECES = [*"`$[]()<>|#-*~\\:=\t\r •", "\n", "\n", "```", "---", "1. ", "- ", "Ada: ", "it", "<b>"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_blocks_are_in_order_and_all_spans_within_the_text(text):
    layout = read_layout(text)
    edges = [0, *(edge for block in layout.blocks for edge in block[1:]), len(text)]
    assert edges == sorted(edges)
    assert all(0 <= low < high <= len(text) for low, high in layout.markup + layout.verbatim)
