"""What holds for a document in any format."""

import builtins
import gzip
import json
import re
import subprocess
import sys
import textwrap
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgescore.corpus.sentences import sentences
from bridgescore.errors import InputError
from documents import PICTURE, docx, epub, lines, opened, paragraph, pdf, zipped
from samples import DOC, STORY

A, B = " ".join(STORY[:4]), " ".join(STORY[4:])
WRAPPED_A, WRAPPED_B = textwrap.fill(A), textwrap.fill(B)
PAGE = f"<h1>The Lamp</h1>\n<p>{A}</p>\n<h2>The Boat</h2>\n<p>{B}</p>"
SAVED = {
    "a.txt": f"{WRAPPED_A}\n\n{WRAPPED_B}\n",
    "a.md": f"# The Lamp\n\n{WRAPPED_A}\n\n## The Boat\n\n{WRAPPED_B}\n",
    "a.html": f"<!-- saved --><html><body>{PAGE}</body></html>",
    "a.jsonl": json.dumps({"text": PAGE}),
    "a.tex": "\\documentclass{book}\n\\begin{document}\n\\chapter{The Lamp}\n"
    f"{WRAPPED_A}\n\\section*{{The Boat}}\n{WRAPPED_B}\n\\end{{document}}\n",
    "a.rst": f"The Lamp\n========\n\n{WRAPPED_A}\n\nThe Boat\n--------\n\n{WRAPPED_B}\n",
    "a.docx": docx(
        paragraph("The Lamp", "berschrift1"),
        paragraph(A),
        paragraph("The Boat", "berschrift1"),
        paragraph(B),
    ),
    "a.epub": epub(f"<h1>The Lamp</h1><p>{A}</p>", f"<h1>The Boat</h1><p>{B}</p>"),
    "a.pdf": pdf(
        lines("The Lamp", 730, size=16, font="B") + lines(A),
        lines("The Boat", 730, size=16, font="B") + lines(B),
    ),
}
BINARY = ["a.docx", "a.epub", "a.pdf"]


@pytest.mark.parametrize("name", SAVED)
def test_one_text_has_the_same_sentences_paragraphs_and_headings(tmp_path, name):
    document = opened(tmp_path / name, SAVED[name])
    assert document.texts == STORY
    assert [n for n, s in enumerate(document.sentences) if s.opens_paragraph] == [0, 4]
    headings = {n: s.headings for n, s in enumerate(document.sentences) if s.headings}
    assert headings == ({} if name == "a.txt" else {0: ("The Lamp",), 4: ("The Boat",)})


@pytest.mark.parametrize("name", [*BINARY, "a.html", "a.tex"])
def test_a_format_is_known_without_its_name_and_when_compressed(tmp_path, name):
    content = SAVED[name] if name in BINARY else SAVED[name].encode()
    assert opened(tmp_path / "download", gzip.compress(content)).texts == STORY


def saved(files):
    Path("in").mkdir()
    for name, content in files.items():
        Path("in", name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.slow
def test_one_text_has_one_score_and_places_that_its_author_can_find(command):
    saved(SAVED)
    rows = [json.loads(row) for row in command("explain in --format jsonl").out.splitlines()]
    assert [row["coherence"] for row in rows] == pytest.approx([rows[0]["coherence"]] * 9, abs=1e-5)
    places = {
        row["id"]: next(step["place"] for step in row["transitions"] if step["index"] == 4)
        for row in rows
    }
    assert places == {
        "in/a.docx": "paragraph 4",
        "in/a.epub": "part 2.xhtml, paragraph 1",
        "in/a.html": "line 4",
        "in/a.jsonl:1": "line 4",
        "in/a.md": "line 10",
        "in/a.pdf": "page 2",
        "in/a.rst": "line 12",
        "in/a.tex": "line 9",
        "in/a.txt": "line 6",
    }


def test_extract_shows_the_prose_with_its_places(command):
    saved({"a.docx": SAVED["a.docx"], "b.md": "# Only \x1b a title"})
    shown = command("extract in").out.splitlines()
    assert shown[:4] == [
        "in/a.docx: 8 sentences to score",
        "",
        "             # The Lamp",
        f"paragraph 2  {STORY[0]}",
    ]
    assert shown[-2].startswith("in/b.md: no sentences to score: empty: no text but headings")
    row = json.loads(command("extract in/a.docx --format jsonl").out)
    assert (row["sentences"], row["places"][-1]) == (STORY, "paragraph 4")


def spoiled(content):
    at = content.index(b"word/document.xml" if b"word/" in content else b"book.opf") + 40
    return content[:at] + bytes(20) + content[at + 20 :]


LOCK = (
    f"/ID [<00><00>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}>>>"
)
DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="b/part%201.xhtml"/></e>'}
UNREADABLE = {
    "cut.docx": (SAVED["a.docx"][:-200], "not a whole Word file"),
    "spoiled.docx": (spoiled(SAVED["a.docx"]), "not a whole Word file"),
    "xml.docx": (docx("<w:p>"), "not a whole Word file .word/document.xml"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "it is encrypted"),
    "sheet.docx": (zipped({"xl/workbook.xml": "<a/>"}), "not a Word file"),
    "empty.docx": (b"", "the file is empty"),
    "deep.docx": (docx("<w:sdt>" * 300 + "</w:sdt>" * 300), "nested more than 256 deep"),
    "many.docx": (docx("<w:p/>" * 2_000_001), "more than 2,000,000 elements"),
    "cut.epub": (SAVED["a.epub"][:-200], "not a whole EPUB book"),
    "spoiled.epub": (spoiled(SAVED["a.epub"]), "not a whole EPUB book"),
    "locked.epub": (epub("x", more=DRM), "it is encrypted"),
    "cut.pdf": (SAVED["a.pdf"][:-300], "not a whole PDF file"),
    "page.pdf": (b"<html>Not found</html>", "not a whole PDF file"),
    "noise.pdf": (b"%PDF-1.4\n" + bytes(range(256)) + b"%%EOF", "not a whole PDF file"),
    "locked.pdf": (pdf(lines(A), trailer=LOCK), "it is encrypted"),
    "scanned.pdf": (pdf(PICTURE, PICTURE + lines("2", 40)), "probably scanned; run OCR"),
    "cut.tex": (SAVED["a.tex"][:-60], r"no \\end\{document\}, so it may be cut short"),
    "float.tex": (f"{A}\n\\begin{{figure}}\n{B}", r"\\begin\{figure\} is never ended"),
    "deep.tex": ("{" * 5000 + A + "}" * 5000, "nested more than"),
    "deep.html": ("<div>" * 3000 + A, "nested more than 2,000 deep"),
    "many.html": ("<br>" * 500_001, "more than 500,000 tags"),
    "deep.md": (">" * 200 + A, "line 1 is nested more than"),
    "deep.rst": ("".join(f"{' ' * n}Go.\n\n" for n in range(400)), "nested more than"),
    "long.rst": ("*a* " * 20_000, "50,000 characters with no blank line"),
    **{
        f"zeros{suffix}": (A.encode() + bytes(99), "line 1: it ends in NUL bytes")
        for suffix in (".md", ".html", ".tex", ".rst")
    },
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_document_that_cannot_be_read_is_named_with_the_cause(tmp_path, name):
    content, message = UNREADABLE[name]
    reason = opened(tmp_path / name, content).reason
    assert re.match(f"unreadable: .*{message}", reason)
    assert reason.count(name) == 1


@pytest.mark.slow
def test_the_other_files_are_still_scored(command):
    saved({name: UNREADABLE[name][0] for name in UNREADABLE if "cut" in name} | {"z.txt": DOC})
    *broken, whole = map(json.loads, command("score in --format jsonl").out.splitlines())
    assert [row["reason"].partition(":")[0] for row in broken] == ["unreadable"] * 4
    assert whole["sentences"] == 4


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("a.pdf", pdf(lines(A), PICTURE), "page 2 may be scanned"),
        ("a.html", f"<html><body><p>{A}", "may be cut short"),
        ("a.tex", f"{A}\n\\input{{two}}", "it includes 'two'"),
    ],
)
def test_a_document_that_is_read_in_part_says_so(tmp_path, name, content, warning):
    document = opened(tmp_path / name, content)
    assert document.texts == STORY[:4]
    assert re.match(f"incomplete: .*{warning}", *document.source.warnings)


def deflated(megabytes):
    """Each flushed block is the same, so that a gigabyte takes no time to make."""
    packer = zlib.compressobj()
    first, block = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "ab")
    return first + block * megabytes


@pytest.mark.skipif(sys.platform != "linux", reason="limits memory")
@pytest.mark.slow
def test_a_bomb_is_refused_under_a_memory_cap(command):
    honest = docx(" " * 60_000_000)
    at = honest.index(b"word/document.xml", honest.index(b"PK\x01\x02")) - 22
    lying = honest[:at] + (1000).to_bytes(4, "little") + honest[at + 4 :]
    files = {"a.docx": honest, "b.docx": lying, "c.epub": epub(*[" " * 9_000_000] * 7)}
    files |= {"d.pdf": pdf(deflated(3000)), "e.html.gz": gzip.compress(b" " * 2**20) * 3000}
    saved(files)
    line = f"ulimit -v 2000000; {sys.executable} -m bridgescore extract in --format jsonl"
    output = subprocess.check_output(line, shell=True, text=True)
    causes = ["unpacks to more than", "not a whole", "unpacks to more than", "800 MB", "too long"]
    for row, cause in zip(output.splitlines(), causes, strict=True):
        assert cause in json.loads(row)["reason"]


def naming(file, address):
    entities = f'<!DOCTYPE d [<!ENTITY a SYSTEM "{file}"><!ENTITY b SYSTEM "{address}">]>'
    page = f'<p>{A}&a;</p><iframe src="{file}"></iframe><img src="{address}">'
    return {
        "a.docx": docx(paragraph(A), paragraph("<w:r><w:t>&a;&b;</w:t></w:r>"), prolog=entities),
        "a.epub": epub(
            page.replace("&a;", ""), more={"META-INF/encryption.xml": f"{entities}<d>&b;</d>"}
        ),
        "a.html": f'<!DOCTYPE html SYSTEM "{address}">{page.replace("&a;", "")}',
        "a.tex": f"{A} \\input{{{file}}} \\include{{{file}}} \\lstinputlisting{{{file}}}",
        "a.rst": f"{A}\n\n.. include:: {file}\n\n.. raw:: html\n   :url: {address}\n\n"
        f".. csv-table::\n   :url: {address}\n\n.. figure:: {file}\n   :figwidth: image\n",
        "a.md": f'{A}\n\n--8<-- "{file}"\n\n{{{{< include {file} >}}}}\n\n'
        f"![[{file}]] ![]({address})",
    }


@pytest.mark.parametrize("name", naming("", ""))
def test_no_file_or_address_that_a_document_names_is_opened(tmp_path, monkeypatch, host, name):
    other, paths, real = tmp_path / "other.tex", [], open
    other.write_text("This is private.")
    monkeypatch.setattr(builtins, "open", lambda *a, **k: paths.append(str(a[0])) or real(*a, **k))
    document = opened(tmp_path / name, naming(other, host.url)[name])
    assert (document.texts, host.requests, str(other) in paths) == (STORY[:4], 0, False)


MARKS = {
    "html": "<p> </p> <b> </b> <table> <td> <!-- --> &amp; &#0; <br> <h1> <sup> < > \ue000 \ue001",
    "latex": r"{ } $ $$ \[ \] % \\ \cite \emph \section \begin{a} \end{a} \verb \'e ~ \item [ ] \ ",
    "rst": "* ** ` `` :a: _ | .. :: ==== - [1]_ \\ \t note::",
    "plain": "<think> </think> <p> &amp; -\n \xad \f <br> • 1.",
}


@pytest.mark.parametrize("form", MARKS)
@given(st.data())
def test_any_source_gives_spans_in_order_or_a_cause(form, data):
    parts = [*MARKS[form].split(" "), "Go on. ", "a", " ", "\n", "\n\n", "\r\n", "\0", "\ud800"]
    source = "".join(data.draw(st.lists(st.sampled_from(parts), max_size=40)))
    try:
        edges = [edge for sentence in sentences(source, form, "en") for edge in sentence[:2]]
    except InputError as error:
        assert "cut short" in str(error)
    else:
        assert [0, *edges, len(source)] == sorted([0, *edges, len(source)])
