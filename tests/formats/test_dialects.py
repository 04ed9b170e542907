"""Files as other tools write them, and what those tools need back."""

import json

import pytest

from cocktail import CocktailError, CocktailWarning
from cocktail.files import read_whole
from cocktail.formats.inputs import Dialect, find_inputs, read_documents, read_each

TEXT = "Nora Lind left. She waved to Tom."
PEOPLE = "T1\tP 0 9\tNora Lind\nT2\tP 16 19\tShe\nT3\tP 29 32\tTom\n"
NORA = [["Nora Lind", "She"]]


def chains(document):
    return [[document.text[m.start : m.end] for m in c] for c in document.chains if len(c) > 1]


def conll(name, *rows):
    return "\n".join([f"#begin document ({name}); part 000", *rows, "#end document", ""])


def conllu(head, entity="(e1)"):
    return f"{head}1\tAnn\t_\t_\t_\t_\t0\troot\t_\tEntity={entity}\n\n"


GAP = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
GAP_ROW = "{}\tAl Bo he\the\t{}\tAl\t0\tTRUE\tBo\t3\tFALSE\n"


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("x.conll", conll("a", "a 0 0 Tom (1") + conll("b", "b 0 0 Ann (1)"), 2),
        ("x.conll", "#begin document (a)\na 0 0 Tom -\n" + conll("b", "b 0 0 Ann -"), 3),
        ("x.conll", "A title\nand more\n" + conll("b", "b 0 0 Ann -"), 1),
        ("x.conllu", conllu("# newdoc id = a\n", "(e1") + conllu("# newdoc id = b\n"), 2),
        ("x.sgml", '<DOC><COREF ID="1">Tom</DOC>\n<DOC><DOCNO>b</DOCNO>Ann</DOC>', 1),
        ("x.sgml", "<DOC>Tom</COREF></DOC>\n<DOC><DOCNO>b</DOCNO>Ann</DOC>", 1),
        ("x.sgml", "<DOC>Tom\n<DOC><DOCNO>b</DOCNO>Ann</DOC>", 2),
        ("x.sgml", "\nA title\n<DOC><DOCNO>b</DOCNO>Ann</DOC>", 2),
        ("x.tsv", GAP + GAP_ROW.format("a", 1) + GAP_ROW.format("b", 6), 2),
        ("x.json", '[\n{"text": 1},\n{"id": "b", "text": "Ann"}]', 2),
        ("x.jsonl", '{"text": "a", "text": "b"}\n{"id": "b", "text": "Ann"}', 1),
        ("x.jsonl", b'{"text": "caf\xe9"}\n{"id": "b", "text": "Ann"}', 1),
        ("x.jsonl", '{"text": "", "x": ' + "[" * 500 + "]" * 500 + '}\n{"id": "b", "text": ""}', 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_document_after_a_bad_one_is_read(save, name, content, line):
    fault, good = read_each(find_inputs([save(name, content)]))
    assert f"{name}:{line}: " in str(fault) and good.id == "b"


@pytest.mark.parametrize("line", ["R1\t{} Arg1:T1 Arg2:T2", "*\t{} T1 T2"])
def test_in_brat_only_coreference_joins(save, line):
    save("a.txt", TEXT)
    for kind in "Coreference COREF Co-reference IDENT Equiv sameAs Anaphora Coref_chain".split():
        assert chains(*read_documents([save("a.ann", PEOPLE + line.format(kind))])) == NORA
    for kind in "President_of Sibling Not_coref Bridging_anaphora Same_team Identifies".split():
        with pytest.warns(CocktailWarning, match=kind):
            assert chains(*read_documents([save("a.ann", PEOPLE + line.format(kind))])) == []


def test_brat_events_and_numbered_types(save):
    save("a.txt", TEXT)
    events = "T4\tGo 10 14\tleft\nT5\tGo 20 25\twaved\nE1\tGo:T4 Agent:T1\nE2\tGo:T5\n"
    content = PEOPLE.replace("P ", "Level-1 ") + events + "R1\tCoreference Arg1:E1 Arg2:E2\n"
    assert chains(*read_documents([save("a.ann", content)])) == [["left", "waved"]]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("\ufeffNora Lind left. She", "1 10\tNora Lind", "17 20"),
        ("\ufeffNora Lind left. She", "0 10\t\ufeffNora Lind", "17 20"),
        ("\ufeffNora Lind left. She", "0 9\tNora Lind", "16 19"),
        ("\ufeffNora Lind left.\r\nShe", "1 10\tNora Lind", "17 20"),
        ("Nora Lind left.\nShe", "0 9\tNora Lind", "17 20"),
    ],
)
def test_brat_offsets_however_they_were_counted(save, text, first, second):
    save("a.txt", text)
    path = save("a.ann", f"T1\tP {first}\nT2\tP {second}\tShe\n*\tEquiv T1 T2\n")
    assert chains(*read_documents([path])) == NORA


def test_sgml_entities_are_decoded_and_written_back_as_they_were(call, save):
    sgml = '<DOC n="1"><TXT>Ren&#233;e&apos;s AT&amp;T &MD; <COREF ID="1">Zo&euml;</COREF> & x<y and z>w</TXT></DOC>\n'
    (document,) = read_documents([save("a.sgml", sgml)])
    assert document.text == "Renée's AT&T &MD; Zoë & x<y and z>w"
    assert call("convert a.sgml --to muc").out == sgml


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonlines"])
@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "clusters": [[[0, 9], [16, 19]]]},
        {"tokens": ["Nora", "Lind", ".", "She"], "speakers": [1] * 4, "clusters": [[[0, 1], [3, 3]]]},
        {"tokens": [["Nora", "Lind", "."], ["She"]], "clusters": [[[0, 1], [3, 3]]]},
        {"sentences": [["[CLS]", "Nora", "Lin", "##d", "She", "[SEP]"]], "clusters": [[[1, 3], [4, 4]]]},
    ],
)  # fmt: skip
def test_other_resolvers_records(save, name, record):
    assert chains(*read_documents([save(name, json.dumps(record))])) == NORA


@pytest.mark.parametrize(
    "record",
    [
        {"text": "Hi.", "clusters": [[[0, 90]]]},
        {"text": "Hi.", "clusters": [["Hi"]]},
        {"text": "Hi you", "tokens": ["Hi", "you"], "clusters": [[[0, 1]]]},
        {"sentences": [["Hi"]], "mention_clusters": [[[0, 0, 1]]]},
    ],
)
def test_clusters_that_are_not_read_are_reported(save, record):
    with pytest.warns(CocktailWarning, match="clusters"):
        assert read_documents([save("a.jsonl", json.dumps(record))])[0].chains == ()


def test_word_pieces_become_words_and_predictions_count_pieces(call, save):
    record = {
        "sentences": [["[CLS]", "Nora", "Lin", "##d", "left", ".", "[SEP]"], ["[CLS]", "She", "waved", ".", "[SEP]"]],
        "subtoken_map": [0, 0, 1, 1, 2, 3, 3, 3, 4, 5, 6, 6],
        "sentence_map": [0] * 7 + [1] * 5,
    }  # fmt: skip
    (document,) = read_documents([save("a.jsonlines", json.dumps(record))])
    assert (document.text, document.sentences) == ("Nora Lind left . She waved .", (0, 17))
    found = json.loads(call("resolve a.jsonlines --to jsonlines").out)
    assert found == record | {"predicted_clusters": [[[1, 3], [8, 8]]]}


def test_e2e_names_are_conll_names_and_parts(call, save):
    keys = ["nw/wsj_0001_0", "nw/wsj_0001_1"]
    save("a.jsonlines", "\n".join(json.dumps({"doc_key": k, "sentences": [["Hi"]]}) for k in keys))
    written = call("convert a.jsonlines --to conll").out
    assert [line for line in written.splitlines() if "begin" in line] == [
        "#begin document (nw/wsj_0001); part 000",
        "#begin document (nw/wsj_0001); part 001",
    ]
    save("a.conll", written)
    back = call("convert a.conll --to jsonlines").out
    assert [json.loads(line)["doc_key"] for line in back.splitlines()] == keys
    call("score a.conll a.jsonlines")


@pytest.mark.parametrize("fourth", [("NNP", "VBD", "PRP"), ("PROPN", "VERB", "PRON"), "___"])
def test_words_in_another_column(call, save, fourth):
    rows = zip(("Ann", "hurt", "herself"), fourth, ("(1)", "-", "(1)"), strict=True)
    save("a.conll", conll("a", *(f"1 {word} _ {tag} {coref}" for word, tag, coref in rows)))
    assert "--word-column" in call("convert a.conll --to text", status=1).err
    assert call("convert a.conll --to text --word-column 2").out == "Ann hurt herself\n"
    assert "too few columns" in call("convert a.conll --to text --word-column 5", status=1).err


def test_a_records_other_keys_are_kept_as_written(call, save):
    own = '"big": 1e999, "deep": [{"price": 12345678901234567890.10}, 0.5], "clusters": [3]'
    save("a.jsonl", f'{{"text": "Hi.", {own}, "resolved_text": "mine"}}')
    done = call("resolve a.jsonl --to json")
    assert own in done.out
    assert "own 'resolved_text' is replaced" in done.err and done.err.count("\n") == 1
    save("a.jsonl", '{"text": "Hi.", "chains": ["Tesco"]}')
    message = call("convert a.jsonl --to json", status=1).err
    assert "rename a key of your own" in message and "_Chain" not in message


RECORDS = [{"id": 1, "text": "Ann [left]."}, {"id": 2, "text": "Bo ran."}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\ufeff\r\n" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        "\r".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_however_it_is_laid_out(save, content):
    assert [document.fields for document in read_documents([save("a.json", content)])] == RECORDS


@pytest.mark.parametrize("cut", [1, 5])
def test_an_array_that_is_cut_short(save, cut):
    with pytest.raises(CocktailError, match=r"a.json:1: broken JSON"):
        read_documents([save("a.json", json.dumps(RECORDS)[:-cut])])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "Zoë’s"), ("a.jsonl", '{"text": "Zoë’s"}\r\n'), ("a.conll", conll("a", "0 Zoë’s -")), ("a.ann", "T1\tP 0 3\tZoë")],
)  # fmt: skip
def test_other_encodings(call, save, encoding, name, content):
    save("a.txt", "Zoë’s".encode(encoding))
    save(name, content.encode(encoding))
    refusal = call(f"convert {name} --to text", status=1).err
    assert "--encoding" in refusal and refusal.count("\n") == 1
    assert call(f"convert {name} --to text --encoding {encoding}").out.strip() == "Zoë’s"


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding(encoding):
    with pytest.raises(CocktailError, match="no encoding"):
        Dialect(encoding=encoding)


@pytest.mark.parametrize("name", ["a.key", "a.response", "a.conll"])
def test_conllu_under_the_scorers_names(save, tmp_path, name):
    save(name, conllu("# newdoc\n") + conllu("# newdoc\n", "(e2)"))
    for given in (None, "conllu"):
        assert [document.id for document in read_documents([tmp_path], given)] == ["a", "a_2"]


@pytest.mark.parametrize("opening", ["", "# newdoc\n", "# newdoc id = d\n"])
def test_the_newdoc_line_stays_as_it_came(call, save, opening):
    save("a.conllu", conllu(opening))
    assert call("resolve a.conllu --to conllu").out.startswith(opening + "# global.Entity")


def test_the_flat_tree_that_we_write_is_not_read_as_syntax(call, save):
    save("a.jsonl", json.dumps({"text": TEXT, "clusters": [[[0, 9], [16, 19]]]}))
    (document,) = read_documents([save("b.conllu", call("convert a.jsonl --to conllu").out)])
    assert [mention.head for mention in document.markables] == [None, None]


@pytest.mark.parametrize("form", ["conll", "conllu", "muc", "brat"])
def test_what_only_json_can_hold_reads_back(call, save, form):
    record = {"text": "Zoe\u0308\0 \ud83d met herself.", "clusters": [[[0, 4], [12, 19]]]}
    save("a.jsonl", json.dumps(record))
    assert "written as □" in call(f"convert a.jsonl --to {form} -o out.{form}").err
    assert json.loads(call(f"score a.jsonl out.{form} --json").out)["conll"] == 1


def deep(form, depth):
    if form == "conll":
        return conll("a", *["0 a (1"] * depth, *["0 a 1)"] * depth)
    if form == "sgml":
        return "<DOC>" + "<COREF>a " * depth + "</COREF>" * depth + "</DOC>"
    if form == "ann":
        return "".join(f"T{n}\tP {n} {n + depth}\n" for n in range(depth))
    crossing = [[[n, n + depth]] for n in range(depth)]
    return json.dumps({"text": "a" * 2 * depth, "clusters": crossing, "tokens": ["a"] * 2 * depth})


@pytest.mark.parametrize("form", ["conll", "sgml", "ann", "jsonlines"])
def test_the_limit_of_nesting(save, form):
    save("a.txt", "a" * 300)
    assert len(read_documents([save(f"a.{form}", deep(form, 100))])[0].markables) == 100
    with pytest.raises(CocktailError, match="limit of 100 mentions"):
        read_documents([save(f"a.{form}", deep(form, 101))])


def test_a_run_of_carriage_returns(save):
    content = conll("a", "0 Ann -" + "\r" * 200_000 + "1 left -")
    assert read_documents([save("a.conll", content)])[0].text == "Ann left"


def test_a_huge_file_is_refused_unread(save):
    with save("a.conll", "").open("r+b") as file:
        file.truncate(2**30 + 1)  # sparse
        with pytest.raises(CocktailError, match="over the limit"):
            read_whole(file, "a.conll", "UTF-8")
        assert file.tell() == 0
