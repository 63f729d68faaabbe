"""Tell a file's format from its name or, for a pipe or an unknown name, from its start."""

import re

from bridgescore.corpus.decoding import encoding_of
from bridgescore.corpus.fields import folded, text_names
from bridgescore.corpus.source import ReadOptions
from bridgescore.errors import InputError
from bridgescore.files import SUFFIXES

_UNREAD = {
    rb"%PDF-": "a PDF file",
    rb"PK\x03\x04": "a Word, Excel or other zipped file",
    rb"\xd0\xcf\x11\xe0": "a Word or Excel file",
    rb"\{\\rtf": "an RTF file",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml)": "an HTML or XML file",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "an image",
}


def detect(suffix: str, start: bytes, label: str, options: ReadOptions) -> str:
    for magic, kind in _UNREAD.items():
        if re.match(magic, start):
            raise InputError(
                f"{label}: this is {kind}, which cannot be read. Save it as plain text, or as "
                "CSV if it is a table."
            )
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    if start.startswith(b"PAR1"):
        return "parquet"
    text = start.decode(encoding_of(start), "ignore").lstrip("\ufeff")
    if re.match(r'\s*(?:\{|\[\s*(?:[{"\]]|\[\s*"|$))', text) or re.search(r'[\r\n]\{"', text):
        return "json"
    return "csv" if options.text_field or _has_header(text, options) else "text"


def _has_header(text: str, options: ReadOptions) -> bool:
    """A lone "Story" is more likely a title, and "Well, then" the start of prose."""
    lines = text.strip().splitlines()[:20]
    if lines and re.fullmatch(r'"?text"?|"?\w*"?(?:[,;\t|]"?\w+"?)+', lines[0], re.ASCII):
        return True
    for line in lines:
        cells = [cell.strip('" ') for cell in re.split(r"[,;\t|]", line)]
        are_names = all(re.fullmatch(r"[^\s.!?]*(?: [^\s.!?]+){0,2}", cell) for cell in cells)
        named = set(map(folded, cells)).intersection(text_names(options))
        if are_names and named and len(cells) > 1 and not line.startswith("|"):
            return True
    return False
