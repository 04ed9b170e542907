import json
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cocktail import CocktailError, CocktailWarning
from cocktail.batch.jobs import Conversion, Task
from cocktail.document import Markable, in_order
from cocktail.english.tokens import tokenize
from cocktail.formats.inputs import read_documents
from cocktail.formats.tokenised import crossing, from_sentences
from cocktail.scoring.alignment import pair_documents

EXTENSIONS = {
    "conll": "conll",
    "conllu": "conllu",
    "jsonlines": "jsonlines",
    "muc": "sgml",
    "json": "json",
    "brat": "ann",
}
WORDS = st.sampled_from(
    ["Ann", "é", "(", ")", "|", "-", "_", "#", "<b>", "&amp;", "&", '"', "1", "😀", "*"]
)


@st.composite
def documents(draw):
    builder = from_sentences(
        draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=3)), None, ""
    )
    places = st.integers(0, len(builder.tokens) - 1)
    extents = st.tuples(places, places).map(lambda pair: tuple(sorted(pair)))
    chain_of = {
        Markable(*builder.span(*e)): n
        for e, n in draw(st.dictionaries(extents, st.integers(0, 11), max_size=8)).items()
    }
    for mention in crossing(chain_of):
        del chain_of[mention]
    return builder.document(
        "a doc", chains=in_order([m for m in chain_of if chain_of[m] == n] for n in range(12))
    )


def write(folder, document, form):
    path = folder / f"a.{EXTENSIONS[form]}"
    content = Conversion(form).render(Task(0, document))
    if form == "brat":
        _, text, content = json.loads(content)
        path.with_suffix(".txt").write_bytes(text.encode())
    path.write_bytes(content.encode())
    return path


def spans(document):
    return [[mention.span for mention in chain] for chain in document.chains]


@pytest.mark.parametrize("form", EXTENSIONS)
@given(document=documents())
def test_round_trips_keep_every_chain(tmp_path_factory, form, document):
    path = write(tmp_path_factory.mktemp(form), document, form)
    ((_, again),) = pair_documents([document], read_documents([path]))
    assert spans(again) == spans(document)


@pytest.mark.parametrize("form", EXTENSIONS)
@given(document=documents(), random=st.randoms(use_true_random=True))
def test_damaged_files_are_read_or_refused_in_one_line(tmp_path_factory, form, document, random):
    folder = tmp_path_factory.mktemp(form)
    path = write(folder, document, form)
    content = path.read_text(encoding="utf-8")
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, len(content))
        content = (
            content[:at]
            + random.choice(["", *'()|\t\n-"<>[]09 '])
            + content[at + random.randint(0, 5) :]
        )
    path.write_bytes(content.encode())
    with warnings.catch_warnings(action="ignore", category=CocktailWarning):
        try:
            survivors = read_documents([path])
        except CocktailError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)
            return
        for survivor in survivors:
            assert all(0 <= m.start <= m.end <= len(survivor.text) for m in survivor.markables)
            for other in EXTENSIONS:
                read_documents([write(folder, survivor, other)])


@given(st.text())
def test_tokens_cover_all_but_white_space(text):
    assert "".join(text[start:end] for start, end in tokenize(text)) == "".join(text.split())


def test_what_a_format_cannot_hold_is_reported():
    builder = from_sentences([["a", "b", "c"]], None, "")
    document = builder.document("d", chains=((Markable(0, 3), Markable(2, 5)),))
    for form in ("muc", "conll", "conllu"):
        with pytest.warns(CocktailWarning, match="cross"):
            Conversion(form).render(Task(0, document))


@pytest.mark.parametrize("form", EXTENSIONS)
def test_a_whole_corpus_converts_without_loss(cli, data, form):
    out = f"out.{EXTENSIONS[form]}" if form != "brat" else "out"
    cli("convert", data / "litbank" / "dev", "--to", form, "-o", out)
    assert json.loads(cli("score", data / "litbank" / "dev", out, "--json").stdout)[
        "conll"
    ] == pytest.approx(1)
