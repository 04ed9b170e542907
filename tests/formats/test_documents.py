"""HTML, CSV, JSON records, DOCX and PDF, through the command."""

import csv
import html
import io
import json
import re
import zipfile

import docx
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

from cocktail.formats import html as html_reader
from cocktail.formats.docx import LARGEST_UNPACKED

FIRST, SECOND = "Ada Reeve owns the ferry.", "She repaired the engine in May."
TEXT, REWRITTEN = f"{FIRST} {SECOND}", f"{FIRST} Ada Reeve repaired the engine in May."
PAGE = """<!DOCTYPE html>\r
<html><head><style>.she { color: red }</style><script>let she = "Ada <b>";</script></head>
<body><!-- she --><P title='she said'>Ada   Reeve owns the&nbsp;ferry.<br/>
<a href="/she?a=1&b=2">%s</a> repaired the engine in May.<pre>she = 1</pre>
<p>Run <code>she</code> twice.</body></html>"""


def test_only_the_prose_of_a_page_changes(call, save):
    save("page.html", PAGE % "She")
    assert call("resolve page.html --to text").out == PAGE % "Ada Reeve"


def test_a_name_is_escaped_in_a_page(call, save):
    save("page.htm", "<p>Ada Reeve owns the ferry. She repaired it.</p>")
    save("h.json", json.dumps({"entities": [{"name": "Ada <R&B>", "aliases": ["Ada Reeve"]}]}))
    assert "Ada &lt;R&amp;B&gt; repaired" in call("resolve page.htm --to text --hints h.json").out


def test_an_edit_never_cuts_a_tag(call, save):
    source = "<p>Ada Reeve owns the ferry. <b>S</b>he repaired the engine.</p>"
    save("page.html", source)
    assert call("resolve page.html --to text --edit-confidence 0").out == source


def test_a_script_that_is_never_closed_is_reported(call, save):
    save("page.html", f"<p>{TEXT}<script>let a")
    assert "<script> is never closed" in call("resolve page.html --to text").err


@given(
    st.lists(
        st.sampled_from([*"<p> </p> <b> </b> <br> &amp; &x < <!-- --> <![ é she".split(), " "])
    )
)
@pytest.mark.filterwarnings("ignore")
def test_any_page_comes_back_whole_and_each_word_is_found_in_it(parts):
    source = "".join(parts)
    document = html_reader.read(source, "page.html")
    assert document.carrier.changed([]) == source
    for word in re.finditer("she", document.text):
        changed = document.carrier.changed([(*word.span(), "Ada")])
        assert html.unescape(changed).count("Ada") == 1
        assert changed.replace("Ada", "she") == source


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("top", ["", "\ufeff", "Harbour notes\r\n\r\n"])
def test_a_table_is_written_back_with_its_other_cells(call, save, delimiter, top):
    rows = [["ID", "Body", "sum"], ["007", TEXT, "=1+1"], ["8", 'Two\nlines, "quoted".', ""]]
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(rows)
    save("notes.csv", top + written.getvalue())
    out = call("resolve notes.csv --text-field body --to same").out
    rows[1][1] = REWRITTEN
    assert list(csv.reader(io.StringIO(out), delimiter=delimiter))[-3:] == rows
    first = json.loads(call("resolve notes.csv --text-field body --to json").out.splitlines()[0])
    assert (first["id"], first["sum"], first["resolved_text"]) == ("007", "=1+1", REWRITTEN)


def test_a_bad_row_is_named_and_the_others_are_resolved(call, save):
    save("notes.csv", f"id,text\n1,Ada, who sails\n2,{TEXT}\n")
    printed = call("resolve notes.csv --to same", status=1)
    assert "notes.csv:2: 3 cells under a header of 2" in printed.err
    assert printed.out == f"id,text\r\n2,{REWRITTEN}\r\n"


def test_a_missing_column_is_named(call, save):
    save("notes.csv", "id,body\n1,Ada sails.\n")
    assert "no column 'text'" in call("resolve notes.csv", status=1).err


def test_records_are_written_back_with_their_other_fields(call, save):
    record = {"n": 1, "body": TEXT, "tags": ["a"]}
    save("notes.jsonl", json.dumps(record))
    out = call("resolve notes.jsonl --text-field body --to same").out
    assert json.loads(out) == record | {"body": REWRITTEN}


def test_a_word_document_keeps_its_paragraphs(call, tmp_path):
    document = docx.Document()
    document.add_heading("Harbour notes")
    document.add_paragraph(FIRST)
    document.add_table(1, 1).cell(0, 0).text = "Open daily"
    document.add_paragraph(SECOND)
    document.save(tmp_path / "notes.docx")
    result = json.loads(call("resolve notes.docx --to json").out)
    assert result["text"] == f"Harbour notes\n\n{FIRST}\n\nOpen daily\n\n{SECOND}\n"
    assert "Ada Reeve repaired" in result["resolved_text"]


def test_an_archive_that_unpacks_past_the_limit_is_refused(call, tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as member,
    ):
        for _ in range(257):
            member.write(bytes(LARGEST_UNPACKED // 256))
    assert "a.docx: unpacks to over the limit" in call("resolve a.docx", status=1).err


def write_pdf(path, paragraphs):
    style = getSampleStyleSheet()["BodyText"]
    SimpleDocTemplate(str(path)).build([Paragraph(text, style) for text in paragraphs])


def test_a_pdf_keeps_its_paragraphs_across_lines_and_pages(call, tmp_path):
    paragraphs = [f"Trip {n} began at dawn. " + " ".join([TEXT] * 4) for n in range(30)]
    write_pdf(tmp_path / "notes.pdf", paragraphs)
    text = json.loads(call("convert notes.pdf --to json").out)["text"]
    assert text.strip().split("\n\n") == paragraphs


def test_pdfs_that_cannot_be_read_are_refused_by_name(call, save, tmp_path):
    write_pdf(tmp_path / "good.pdf", [TEXT])
    locked = pypdf.PdfWriter(tmp_path / "good.pdf")
    locked.encrypt("secret")
    locked.write(tmp_path / "locked.pdf")
    scan = Canvas(str(tmp_path / "scan.pdf"))
    scan.rect(9, 9, 90, 90)
    scan.save()
    save("cut.pdf", (tmp_path / "good.pdf").read_bytes()[:300])
    save("cut.docx", b"PK\3\4")
    printed = call("resolve . --to text", status=1)
    assert printed.out.strip() == REWRITTEN
    for message in (
        "locked.pdf: encrypted",
        "scan.pdf: holds no",
        "cut.pdf: broken",
        "cut.docx: b",
    ):
        assert message in printed.err


def test_a_group_goes_through_conllu_as_split_ante(call, save, tmp_path):
    save("a.txt", "Ada met Tom at noon. They had lunch.")
    call("resolve a.txt --to conllu -o a.conllu")
    assert "SplitAnte=d1.e2<d1.e1,d1.e3<d1.e1" in (tmp_path / "a.conllu").read_text()
    call("convert a.conllu --to json -o a.json")
    chains = json.loads((tmp_path / "a.json").read_text())["chains"]
    assert [chain.get("members") for chain in chains] == [None, None, [[0, 3], [8, 11]]]
    assert "SplitAnte=d1.e1<d1.e3,d1.e2<d1.e3" in call("convert a.json --to conllu").out
