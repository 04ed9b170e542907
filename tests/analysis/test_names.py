"""Names, the cast and definitions, each alone."""

import pytest

from cocktail.english.definitions import find_definitions
from cocktail.heuristics.model import load_model
from tests.analysed import analysis_of, spans_of
from tests.marked import unmark

SEEDS = load_model("seeds")


def analysed(marked):
    text, mentions = unmark(marked)
    analysis = analysis_of(text, SEEDS, [span for _, span in mentions])
    return analysis, [(number, spans_of(analysis).index(span)) for number, span in mentions]


@pytest.mark.parametrize(
    ("written", "parts", "short"),
    [
        ("Dr. Ada Quill", {"title": "dr", "given": ("ada",), "family": "quill"}, "Dr. Ada Quill"),
        (
            "Governor Ruth Anne Pell",
            {"title": "governor", "given": ("ruth", "anne")},
            "Ruth Anne Pell",
        ),
        ("Senator Maddox", {"title": "senator", "given": ()}, "Senator Maddox"),
        ("Secretary of State Omar Reed", {"words": ("omar", "reed")}, "Omar Reed"),
        ('James "Red" Carver', {"nickname": "red", "words": ("james", "carver")}, "James Carver"),
        ("Tom Ash Jr.", {"suffix": "jr", "family": "ash"}, "Tom Ash Jr."),
        ("Nina Holt PhD", {"suffix": "", "family": "holt"}, "Nina Holt"),
        ("Apollo 13", {"number": "13", "words": ("apollo",)}, "Apollo 13"),
        ("Norvale, Inc.", {"company": True, "words": ("norvale",)}, "Norvale"),
    ],
)
def test_the_parts_of_a_name(written, parts, short):
    analysis, _ = analysed(f"Yesterday we heard that [1 {written}] was in trouble.")
    (name,) = analysis.mentions.names
    assert {part: getattr(name, part) for part in parts} == parts
    assert " ".join(analysis.words.forms[word] for word in name.short) == short


@pytest.mark.parametrize(
    "marked",
    [
        "[1 Elizabeth Hale] came in. [1 Lizzy] sat down, and [1 Miss Hale] was served.",
        "[1 Anna Louise Marsh] wrote poems. [1 Louise Marsh] is still read.",
        "[1 Mr. Hale] met [2 Mrs. Hale] and [3 Miss Hale].",
        "[1 Admiral Crewe] bowed to [2 Mrs. Crewe].",
        "[1 Sir Hugh Lane] met [2 Mr. Lane]. [1 Sir Hugh] bowed.",
        "[1 Colonel Marsh] came home. [2 Emily Marsh] had died.",
        "[1 Tom Ash Jr.] met [2 Tom Ash Sr.] at noon.",
        "[1 Voyager 1] passed [2 Voyager 2]. [1 Voyager 1] flew on.",
    ],
)
def test_the_cast(marked):
    analysis, mentions = analysed(marked)
    pairs = {(number, int(analysis.cast.member[index])) for number, index in mentions}
    numbers, members = map(set, zip(*pairs, strict=True))
    assert len(pairs) == len(numbers) == len(members) and -1 not in members


def test_a_title_in_the_plural_names_several():
    analysis, _ = analysed("We met [1 the Miss Hales] and [2 Mr. Jones].")
    assert analysis.mentions.plural.tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ('Ruth Pell of Leeds (the "Tenant") agrees.', [("Ruth", "Tenant")]),
        ("Norvale Ltd. (hereinafter the Supplier) agrees.", [("Ltd.", "Supplier")]),
        ('Norvale Ltd. ("we" or the "Company") sells oak.', [("Ltd.", "we"), ("Ltd.", "Company")]),
        ("The Office of Fair Trading (OFT) agreed.", [("Office", "OFT")]),
        ("We met Omar Reed, known as Big Red, at noon.", [("Omar", "Big Red")]),
        ("She studied in Cambridge (UK) for a year.", []),
        ('He called it a mess ("a real mess", he said) and left.', []),
    ],
)
def test_definitions(text, defined):
    words = analysis_of(text, SEEDS).words
    found = [
        (words.forms[d.host], " ".join(words.forms[n] for n in d.term))
        for d in find_definitions(words)
    ]
    assert found == defined


def test_a_much_used_style_is_the_character_of_that_rank():
    text = "Lady Ashby met Lord Vane." + " Then her ladyship rose." * 12
    lady, lord, *styles = analysis_of(text, load_model("literary")).cast.member.tolist()
    assert set(styles) == {lady} and lord != lady >= 0
