import warnings

import conllu
import pytest

from cocktail import CocktailError, CocktailWarning
from cocktail.formats import conll, conllu_writer, muc
from cocktail.formats.inputs import read_documents

ANN = [["Ann", "her"], ["her dog"]]
ROWS = [("Ann", "(1)"), ("fed", "-"), ("her", "(2|(1)"), ("dog", "2)")]
CONLLU = """# newdoc id = d
# global.Entity = etype-eid-head
1\tAnn\t_\t_\t_\t_\t_\t_\t_\tEntity=(person-e1-1)
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\t_\t_\t_\t_\t_\t_\t_\t_
3\tn't\t_\t_\t_\t_\t_\t_\t_\t_
3.1\t_\t_\t_\t_\t_\t_\t_\t_\tEntity=(person-e1-1)
4\tboth\t_\t_\t_\t_\t_\t_\t_\tEntity=(x-e2[1/2]-1)
5\tfeed\t_\t_\t_\t_\t_\t_\t_\t_
6\tdogs\t_\t_\t_\t_\t_\t_\t_\tEntity=(x-e2[2/2]-1)|SpaceAfter=No
7\t.\t_\t_\t_\t_\t_\t_\t_\t_
"""
SGML = """<DOC><DOCNO> a1 </DOCNO><TXT><p>
<COREF ID="1" REF="2" TYPE="IDENT">It</COREF> is <COREF ID="2" MIN="AT&T|giant">the giant AT&T</COREF>,
<coref id=3 ref=1 STATUS="OPT"><COREF ID="4">Ann</COREF>'s firm</coref>.</TXT></DOC>
<DOC><DOCNO>a2</DOCNO>Nothing.</DOC>"""


def chains(document):
    return [[document.text[m.start : m.end] for m in chain] for chain in document.chains]


def table(row, header="#begin document (a b); part 000"):
    rows = (
        row.format(n=n, m=n + 1, word=word, coref=coref) for n, (word, coref) in enumerate(ROWS)
    )
    return "\n".join([header, *rows, "", "#end document", ""])


@pytest.mark.parametrize(
    "content",
    [
        table("a\t0\t{n}\t{word}\t-\t-\t-\t-\t-\tAl\t*\t{coref}"),
        table("a   0   {m}   {word}   {coref}"),
        table("a b\t0\t{n}\t{word}\t{coref}"),
        table("{n}\t{word}\t{coref}", "# begin document ").replace("|", "").replace("\t-", "\t_"),
        table("a\t0\t{n}\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\t{coref}").replace("\t-", "\t"),
        table("a 0 {n} {word} {coref}").replace("\n", "\r"),
        "\ufeff" + table("a 0 {n} {word} {coref}").replace("\n", "\r\n\r\n"),
    ],
)
def test_conll_dialects(save, content):
    (document,) = read_documents([save("a.v4_gold_conll", content)])
    assert (document.text, chains(document)) == ("Ann fed her dog", ANN)


def test_conllu_fields_fused_tokens_empty_nodes_and_gaps(save):
    (document,) = read_documents([save("a.conllu", CONLLU)])
    (_, empty), (broken,) = document.chains
    assert document.text == "Ann can't both feed dogs."
    assert (empty.start == empty.end, empty.type) == (True, "person")
    assert [document.text[a:b] for a, b in broken.parts] == ["both", "dogs"]
    assert conllu_writer.write(document, 0) == CONLLU + "\n"
    with pytest.warns(CocktailWarning) as caught:
        conll.write(document, 0)
    assert ["no words" in str(caught[0].message), "discontinuous" in str(caught[1].message)] == [
        True,
        True,
    ]


def test_muc_is_not_xml(save):
    first, second = read_documents([save("a.sgml", SGML)])
    assert (first.id, second.id) == ("a1", "a2")
    assert chains(first) == [["It", "the giant AT&T", "Ann's firm"], ["Ann"]]
    _, giant, firm = first.chains[0]
    assert ([first.text[a:b] for a, b in giant.minimal], firm.optional) == (["AT&T", "giant"], True)
    (again,) = read_documents([save("b.sgml", muc.write(first, 0))])
    assert (again.text, again.chains) == (first.text, first.chains)


def test_the_conllu_library_reads_what_we_write(save):
    document = read_documents([save("a.sgml", SGML)])[0]
    with warnings.catch_warnings(action="ignore"):
        (sentence,) = conllu.parse(conllu_writer.write(document, 0))
    assert sentence[0]["misc"] == {"Entity": "(d1.e1)"}


@pytest.mark.parametrize(
    "annotations",
    [
        "T1\tPER 0 3\tAnn\nT2\tPER 8 11\ther\nT3\tX 8 15\ther dog\nR1\tCoreference Arg1:T2 Arg2:T1\n",
        "T1\tPER 0 3\tAnn\r\nT2\tPER 8 11\ther\r\nT3\tX 8 15\ther dog\r\n*\tEquiv T1 T2\r\n",
        "T1\tAnn-0 0 3\tAnn\nT2\tAnn-0 8 11\ther\nT3\tdog-1 8 15\ther dog\nT4\tPER 0 3\tAnn\n",
    ],
)
def test_brat_dialects(save, annotations):
    save("a.txt", "Ann fed her dog")
    assert chains(read_documents([save("a.ann", annotations)])[0]) == ANN


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", table("a 0 {n} {word} {coref}").replace("2)", "-"), "a.conll:4: unbalanced"),
        ("a.conll", table("a 0 {n} {word} {coref}").replace("(2|", ""), "a.conll:5: unbalanced"),
        ("a.conll", "#begin document (a)\na 0 0 Ann -\n", "a.conll:1: .* no '#end document'"),
        (
            "a.conllu",
            CONLLU.replace("(x-e2[1/2]-1)", "(x-e3-1)"),
            "a.conllu:10: .* without the part",
        ),
        ("a.conllu", "1\tAnn\t_\n", "a.conllu:1: expected"),
        ("a.sgml", SGML.replace('REF="2"', 'REF="9"'), "a.sgml:2: REF '9' names no ID"),
        ("a.sgml", SGML.replace("</coref>", ""), "a.sgml:3: .* never closed"),
        ("a.ann", "T1\tX 0 3\tAnn\nT2\tX 90 99\tnone\n", "a.ann:2: .* outside the text"),
        (
            "a.jsonlines",
            '{"sentences": [["a"]], "clusters": [[[0, 1]]]}',
            "a.jsonlines:1: .* outside",
        ),
        ("a.jsonl", '{"text": "a"}\n{"text"', "a.jsonl:2: broken JSON"),
        ("a.jsonl", "[" * 100_000, "a.jsonl:1: JSON nested too deeply"),
        ("a.json", '{"text": "a", "cocktail_version": 99}', "a later release"),
        ("a.tsv", "one\ttwo\n", "a.tsv:1: not GAP"),
    ],
    ids=lambda value: value[:30],
)
def test_malformed_input_names_file_line_and_cause(save, name, content, message):
    save("a.txt", "Ann fed her dog")
    with pytest.raises(CocktailError, match=message):
        read_documents([save(name, content)])


def test_the_published_dialects(data):
    for document in read_documents([data / "dialects"]):
        assert max(map(len, document.chains)) > 3
    assert len(read_documents([data / "gap" / "gap-validation.tsv"])) == 454
