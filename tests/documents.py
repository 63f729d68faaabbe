"""Small Word, EPUB and PDF files, written by hand so that no reader tests its own writer."""

import io
import textwrap
import zipfile
import zlib
from html import escape

from bridgescore.corpus.readers import read
from bridgescore.corpus.source import ReadOptions
from bridgescore.scoring.documents import MAX_CHARACTERS, segmented

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def opened(path, content, **options):
    """Write a file, and read its one document as `score` does."""
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    (text,) = read(path, ReadOptions(max_characters=MAX_CHARACTERS, **options))
    return segmented(text, "en", 1)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return buffer.getvalue()


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(runs, style=None):
    style = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{style}</w:pPr>{runs if runs.startswith('<') else run(runs)}</w:p>"


def docx(*body, prolog=""):
    """Its styles have the ids that a German Word gives them."""
    names = {"berschrift1": "heading 1", "Beschriftung": "caption", "Verzeichnis1": "toc 1"}
    styles = "".join(
        f'<w:style w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in names.items()
    )
    main = f"{prolog}<w:document {W}><w:body>{''.join(body)}</w:body></w:document>"
    parts = {"word/document.xml": main, "word/styles.xml": f"<w:styles {W}>{styles}</w:styles>"}
    return zipped({"[Content_Types].xml": "<Types/>"} | parts)


def epub(*chapters, more=None):
    """The archive has the chapters last to first, and a table of contents."""
    names = [f"part {number}.xhtml" for number in range(1, len(chapters) + 1)]
    pages = dict(zip(names, chapters, strict=True)) | {"nav.xhtml": "<p>All the chapters.</p>"}
    items = "".join(
        f'<item id="{name}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"'
        f' properties="{"nav" * (name == "nav.xhtml")}"/>'
        for name in pages
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    for name, body in reversed(pages.items()):
        files[f"b/{name}"] = f"<html><head><title/></head><body>{body}</body></html>"
    return zipped(files | (more or {}))


def lines(text, top=700, left=72, size=11, font="R", width=80):
    """The operators that set a text. Its font is R, B or C: roman, bold or Courier."""
    rows = text.split("\n") if "\n" in text else textwrap.wrap(text, width, break_on_hyphens=False)
    return "".join(
        f"BT /{font} {size} Tf {left} {top - 1.2 * size * number:.1f} Td "
        f"<{row.encode('cp1252').hex()}> Tj ET\n"
        for number, row in enumerate(rows)
    )


PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"


def pdf(*pages, trailer=""):
    """A page is its operators, or those already deflated."""
    faces = {"R": "Times-Roman", "B": "Times-Bold", "C": "Courier"}
    fonts = "".join(
        f"/{key} <</Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding>>"
        for key, name in faces.items()
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792]>>".encode(),
    ]
    for page in pages:
        stream = page if isinstance(page, bytes) else zlib.compress(page.encode())
        own = f"/Resources <</Font <<{fonts}>>>> /Contents {len(objects) + 2} 0 R"
        objects += [
            f"<</Type /Page /Parent 2 0 R {own}>>".encode(),
            b"<</Filter /FlateDecode /Length %d>>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    file, table = bytearray(b"%PDF-1.4\n"), ["0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        table.append(f"{len(file):010} 00000 n \n")
        file += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    end = f"trailer\n<</Size {len(table)} /Root 1 0 R {trailer}>>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + f"xref\n0 {len(table)}\n{''.join(table)}{end}".encode()
