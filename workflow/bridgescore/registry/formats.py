"""The formats that can be read. A new one is a module and an entry in `FORMATS`.

The module's `read(entry, stream, options)` yields a `Text` for each document of one file. If the
text keeps its markup, then the module's `blocks(source)` yields the prose within it.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    name: str
    code: str
    suffixes: tuple[str, ...] = ()
    magic: bytes = b""  # a pattern for the first bytes, since standard input has no suffix
    dataset: bool = False  # it is one published corpus's own, and so cannot be filtered
    markup: bool = False  # its module has `blocks`, and its texts have its name as their `form`
    binary: bool = False  # its magic is sure, and so counts for more than a file's name


_JSON = rb'\s*(?:\{(?!\\rtf)|\[\s*(?:[{"\]]|\[\s*["{]|$))|(?s:.*)[\r\n]\{"'
_HTML = rb"(?is)\s*(?:(?:<!--.*?-->|<\?xml[^>]*>)\s*)*+<(?:!doctype html|html|head|body)\b"
_LATEX = rb"(?:\s*+%[^\r\n]*+)*+\s*\\documentclass"
_DOCX = rb"(?s)PK\x03\x04.{26}(?:\[Content_Types\]|_rels/|docProps/|word/)"
_MARKDOWN = (".md", ".markdown", ".mdx", ".qmd", ".rmd")

FORMATS = [
    Format("text", "corpus.formats.text", (".txt", ".text")),
    Format("markdown", "corpus.formats.markdown", _MARKDOWN, markup=True),
    Format("html", "corpus.formats.html", (".html", ".htm", ".xhtml"), _HTML, markup=True),
    Format("latex", "corpus.formats.latex", (".tex", ".ltx", ".rnw"), _LATEX, markup=True),
    Format("rst", "corpus.formats.rst", (".rst", ".rest"), markup=True),
    Format("docx", "corpus.formats.docx", (".docx", ".docm"), _DOCX, binary=True),
    Format(
        "epub",
        "corpus.formats.epub",
        (".epub",),
        rb"(?s)PK\x03\x04.{26}mimetype.{0,99}epub",
        binary=True,
    ),
    Format("pdf", "corpus.formats.pdf", (".pdf",), b"%PDF-", binary=True),
    Format("lines", "corpus.formats.text:read_lines"),
    Format("parquet", "corpus.formats.parquet_rows", (".parquet",), b"PAR1", binary=True),
    Format("json", "corpus.formats.json_rows", (".json", ".jsonl", ".ndjson"), _JSON),
    Format("csv", "corpus.formats.delimited", (".csv", ".tsv")),
    Format("wikisection", "corpus.datasets.wikisection", dataset=True),
    Format("wikitext", "corpus.datasets.wikitext", dataset=True),
    Format("wikiextractor", "corpus.datasets.wikiextractor", dataset=True),
    Format("wsj", "corpus.datasets.wsj", dataset=True),
    Format("hc3", "corpus.datasets.hc3", dataset=True),
]

NAMES = ["auto", *(entry.name for entry in FORMATS)]
SUFFIXES = {suffix: entry.name for entry in FORMATS for suffix in entry.suffixes}
BINARY = {entry.name for entry in FORMATS if entry.binary}
# The module that finds the prose in each form of text.
MARKUP = {"plain": "corpus.formats.text", "extracted": "corpus.formats.extracted"} | {
    entry.name: entry.code for entry in FORMATS if entry.markup
}
ARCHIVES = (".tar", ".zip")
COMPRESSED = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst", ".zstd": "zst"}

# Files that would otherwise be misread as text, unless a format above claims them.
UNREADABLE = {
    rb"PK\x03\x04": "an Excel, OpenDocument or other zipped file",
    rb"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    rb"\{\\rtf": "an RTF file",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|\?xml)": "an XML file",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "an image",
}
