"""A program: a PDF on standard input -> the lines of each page, as JSON lines.

It is a process of its own, so that a damaged or hostile file meets limits on memory and time,
and can crash nothing else. It imports nothing from the package, so that it starts at once.
"""

import ctypes
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_BOLD = re.compile(rb"(?i)bold|black|medi|demi|cmbx|sfbx|cmb10|ssbx")
_MONOSPACED = re.compile(
    rb"(?i)mono|courier|consol|menlo|typewriter|nimbusmon|(?:cm|sf)\w{0,2}tt|txtt"
)


class Font(NamedTuple):
    size: float
    angle: int  # in degrees
    bold: bool
    monospaced: bool


class Character(NamedTuple):
    text: str  # with any blank before it
    x: float
    y: float
    font: Font


def _font(page: Any, index: int) -> Font:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetFontInfo(page, index, name, len(name), None)
    size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5
    bold = bool(_BOLD.search(name.value))
    return Font(round(size, 1) or 1.0, angle, bold, bool(_MONOSPACED.search(name.value)))


def _characters(page: Any) -> Iterator[Character]:
    """Turned so that their lines run from left to right."""
    x, y, blank = ctypes.c_double(), ctypes.c_double(), ""
    fonts: dict[int | None, Font] = {}
    for index in range(pdfium.FPDFText_CountChars(page)):
        code = pdfium.FPDFText_GetUnicode(page, index)
        text = "-" if pdfium.FPDFText_IsHyphen(page, index) == 1 else chr(min(code, 0x10FFFF))
        if text in " \r\n\t\xa0":
            blank = " "
            continue
        key = ctypes.cast(pdfium.FPDFText_GetTextObject(page, index), ctypes.c_void_p).value
        font = fonts.get(key) or fonts.setdefault(key, _font(page, index))
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        cos, sin = math.cos(math.radians(font.angle)), math.sin(math.radians(font.angle))
        yield Character(
            blank + text, x.value * cos + y.value * sin, y.value * cos - x.value * sin, font
        )
        blank = ""


def _lines(page: Any) -> Iterator[list[Character]]:
    """In the file's own order, which is nearly always that of reading. Not a stamp at an angle."""
    characters = list(_characters(page))
    angles = Counter(character.font.angle for character in characters).most_common(1)
    line: list[Character] = []
    for character in (c for c in characters if c.font.angle == angles[0][0]):
        if line:
            last, size = line[-1], max(line[-1].font.size, character.font.size)
            if abs(character.y - last.y) > 0.85 * size or character.x < last.x - 3 * size:
                yield line
                line = []
        line.append(character)
    yield from filter(None, [line])


def _described(line: list[Character]) -> dict[str, Any]:
    size = Counter(character.font.size for character in line).most_common(1)[0][0]
    y = Counter(round(c.y, 1) for c in line if c.font.size == size).most_common(1)[0][0]
    gaps = {b for a, b in pairwise(line) if b.x - a.x > 2.5 * size}
    text = ""
    for raised, run in groupby(line, lambda c: c.font.size < 0.85 * size and c.y > y + 0.2 * size):
        part = "".join("\t" + c.text.strip() if c in gaps else c.text for c in run)
        # The mark of a footnote or a citation, unlike a power, follows a whole word or its stop.
        is_mark = (
            raised
            and re.fullmatch(r"[\d,–*∗†‡ -]+", part)
            and re.search(r"(?:^|[a-z]{3}|[.,;:!?”’\"])$", text[-3:])
        )
        text += "" if is_mark else part
    return {
        "text": text.strip().encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
        "left": line[0].x,
        "right": line[-1].x + size / 2,
        "y": y,
        "size": size,
        "bold": sum(c.font.bold for c in line) > 0.9 * len(line),
        "monospaced": sum(c.font.monospaced for c in line) > 0.9 * len(line) or _is_even(line),
    }


def _is_even(line: list[Character]) -> bool:
    """Whether all characters are equally wide, since a bitmap font has no name to go by."""
    widths = sorted(b.x - a.x for a, b in pairwise(line) if len(b.text) == 1 and a.text.isascii())
    return len(widths) > 3 and widths[-1] - widths[0] < 0.04 * widths[-1]


def main(memory: int, seconds: int) -> None:
    if sys.platform == "linux":
        import resource

        for limit, value in (
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (value if hard < 0 else min(value, hard), hard))
    try:
        for page in pypdfium2.PdfDocument(sys.stdin.buffer.read()):
            text = page.get_textpage()
            lines = [_described(line) for line in _lines(text.raw)]
            pictured = any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
            print(json.dumps({"lines": lines, "pictured": pictured}), flush=True)
            page.close()
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        print(json.dumps({"fault": "encrypted" if locked else "damaged"}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
