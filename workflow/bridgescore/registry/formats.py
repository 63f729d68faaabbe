"""The formats that can be read. A new one is a module and an entry in `FORMATS`.

The module's `read(entry, stream, options)` yields a `Text` for each document of one file.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    name: str
    code: str
    suffixes: tuple[str, ...] = ()
    magic: bytes = b""  # a pattern for the first bytes, since standard input has no suffix
    dataset: bool = False  # it is one published corpus's own, and so cannot be filtered


_JSON = rb'\s*(?:\{|\[\s*(?:[{"\]]|\[\s*"|$))|(?s:.*)[\r\n]\{"'

FORMATS = [
    Format("text", "corpus.formats.text", (".txt", ".text")),
    Format("markdown", "corpus.formats.text:read_markdown", (".md", ".markdown")),
    Format("lines", "corpus.formats.text:read_lines"),
    Format("parquet", "corpus.formats.parquet_rows", (".parquet",), b"PAR1"),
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
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")

# Files that would otherwise be misread as text, unless a format above claims them.
UNREADABLE = {
    rb"%PDF-": "a PDF file",
    rb"PK\x03\x04": "a Word, Excel or other zipped file",
    rb"\xd0\xcf\x11\xe0": "a Word or Excel file",
    rb"\{\\rtf": "an RTF file",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml)": "an HTML or XML file",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "an image",
}
