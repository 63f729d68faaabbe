"""The prose of a PDF file, or the reason that it shows none."""

import io
import json
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import pdf_layout
from bridgescore.corpus.formats.extracted import Piece, document
from bridgescore.corpus.source import ReadOptions, Text, too_long
from bridgescore.errors import InputError

MAX_PAGES, MAX_MEMORY, MAX_SECONDS = 5_000, 800_000_000, 300

_FAULTS = {
    "encrypted": "it is encrypted; save a copy that needs no password",
    "damaged": "not a whole PDF file (it is cut short or damaged)",
}
# Ligatures; the same where an old TeX font has no table of its characters; and Word's bullets.
_SPELLINGS = str.maketrans(
    {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
    | dict(
        zip(
            "\x1b\x1c\x1d\x1e\x1f\x10\x11\x15\x16",
            "ff fi fl ffi ffl “ ” – —".split(),
            strict=True,
        )
    )
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\x88", "•")
    | dict.fromkeys("\xad\u2010", "-")
)


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    return document(entry, stream, options, partial(_pieces, limit=options.max_characters))


def _pieces(content: bytes, limit: int | None) -> Iterator[Piece]:
    lines: list[pdf_layout.Line] = []
    scanned, size = [], 0
    for number, page in enumerate(_pages(content), 1):
        characters = sum(len(line["text"]) for line in page["lines"])
        size += characters
        if number > MAX_PAGES or (limit and size > limit):
            raise InputError(
                too_long(MAX_PAGES, "pages") if number > MAX_PAGES else too_long(limit)
            )
        scanned += [number] * (page["pictured"] and characters < 20)
        for line in filter(lambda line: line["text"], page["lines"]):
            lines.append(
                pdf_layout.Line(number, **line | {"text": line["text"].translate(_SPELLINGS)})
            )
    pieces = list(pdf_layout.pieces(lines))
    if not lines or (scanned and all(piece.kind == "heading" for piece in pieces)):
        raise InputError("it has no text, so it is probably scanned; run OCR on it first")
    if sum(character.isalpha() for line in lines for character in line.text) < size / 5:
        raise InputError("its fonts do not say which letters they show; run OCR on it first")
    if scanned:
        more = f" and {len(scanned) - 1} more" * (len(scanned) > 1)
        yield Piece(
            f"incomplete: page {scanned[0]}{more} may be scanned, with an image and no text",
            "",
            "warning",
        )
    yield from pieces


def _pages(content: bytes) -> Iterator[dict[str, Any]]:
    if b"%%EOF" not in content[-2048:].rstrip(b"\x00"):  # PDFium would read what is left in silence
        raise InputError(_FAULTS["damaged"])
    program = Path(__file__).with_name("pdf_lines.py")
    command = [sys.executable, "-P", str(program), str(MAX_MEMORY), str(MAX_SECONDS)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        try:
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.write(content)
            for line in process.stdout:
                page = json.loads(line) if line.endswith(b"\n") else {"fault": "damaged"}
                if "fault" in page:
                    raise InputError(_FAULTS[page["fault"]])
                yield page
            if process.wait():
                raise InputError(
                    f"it is damaged, or needs more than {MAX_MEMORY // 10**6} MB "
                    f"or {MAX_SECONDS} seconds, the limit"
                )
        finally:
            process.kill()
