"""From the lines of a PDF, with their places and fonts, to its headings and paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

from bridgescore.corpus.formats.extracted import CAPTION, REFERENCES, Piece
from bridgescore.corpus.hyphens import Hyphens

_ENDED = re.compile(r"[.!?:…。！？][\"'”’)\]]*(?:\[[\d, –-]+\])?$")
_ITEM = re.compile(r"[•◦▪‣●○■–*-]\s|\(?(?:\d{1,2}|[a-z])[.)]\s")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(?:\d{1,4}|[ivxl]{1,6})(?: ?(?:of|/) ?\d{1,4})?\W*")
_LEADER = re.compile(r"(?:\. ?){6}")
_KEYWORDS = re.compile(r"(?i)(?:key ?words|index terms) ?[:—.]")
_WORD = re.compile(r"[^\W\d_]{2,}")


class Line(NamedTuple):
    page: int
    text: str  # a tab stands for a wide gap
    left: float
    right: float
    y: float  # from the foot of the page
    size: float
    bold: bool
    monospaced: bool


class _Body(NamedTuple):
    """How most of the text is set."""

    size: float
    leading: float  # as a multiple of the size
    width: float
    bold: bool
    monospaced: bool


def pieces(lines: list[Line]) -> Iterator[Piece]:
    lines = _without_margins(_without_line_numbers(lines))
    if not lines:
        return
    body, hyphens = _body(lines), Hyphens("\n".join(line.text for line in lines))
    last: Line | None = None  # of the prose so far, if a paragraph can go on from it
    references = 0.0  # the size of their heading, while they last
    for _, on_page in groupby(_blocks(lines, body), lambda block: block[0].page):
        for block in _without_footnotes(list(on_page), body):
            goes_on = last is not None and _goes_on(last, block[0], body)
            kind = _kind(block, body, goes_on)
            if kind == "heading":
                title = " ".join(line.text for line in block)
                opens = REFERENCES.fullmatch(title)
                if opens or (_is_set_off(block[0], body) and block[0].size >= references):
                    last, references = None, block[0].size if opens else 0.0
                    yield Piece(title, f"page {block[0].page}", "heading")
            elif kind and not references:
                last = last if goes_on else None
                for line in block:
                    yield from _prose(last, line, hyphens)
                    last = line


def _prose(last: Line | None, line: Line, hyphens: Hyphens) -> Iterator[Piece]:
    """A hyphen at the end of a line waits for the next, which shows whether it belongs."""
    text, place = re.sub(r"(?<=\w)-$", "", line.text), f"page {line.page}"
    if last is None:
        yield Piece(text, place)
    elif broken := re.search(r"([\w-]{0,40}\w)-$", last.text):
        after = re.split(r"[^\w-]", text)[0]
        yield Piece("-" * hyphens.belongs(broken[1], after) + text, place, "continuation")
    else:
        closed = re.search(r"\S[—–]$|://\S*[/_=]$|[\u3000-\u9fff\uff00-\uffef]$", last.text)
        closed = closed or re.match(r"—\S", text)
        yield Piece(" " * (not closed) + text, place, "continuation")


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """A manuscript for review has one in the margin of each line."""
    bare = [re.sub(r"^\d{1,4}(?:\t|$)|\t\d{1,4}$", "", line.text) for line in lines]
    if sum(text != line.text for text, line in zip(bare, lines, strict=True)) < 0.4 * len(lines):
        return lines
    return [line._replace(text=text) for text, line in zip(bare, lines, strict=True) if text]


def _without_margins(lines: list[Line]) -> list[Line]:
    """A running header or footer is at the edge of its page, and recurs or has a page number."""
    edges: dict[int, list[Line]] = defaultdict(list)  # by their height
    for _, on_page in groupby(lines, attrgetter("page")):
        page = list(on_page)
        heights = sorted({round(line.y) for line in page})
        for line in page:
            if round(line.y) in heights[:2] + heights[-2:]:
                edges[round(line.y)].append(line)
    margins: set[Line] = set()
    filled = Counter(round(line.y) for line in lines)
    for height, level in edges.items():
        wordings = Counter(re.sub(r"[\d\s]", "", line.text) for line in level)
        sure = [
            line
            for line in level
            if wordings[re.sub(r"[\d\s]", "", line.text)] > 1
            or any(map(_PAGE_NUMBER.fullmatch, line.text.split("\t")))
        ]
        # The title of a short chapter occurs once, at the height of the other headers.
        if len(sure) > filled[height] / 2:
            margins.update(level)
    return [line for line in lines if line not in margins]


def _body(lines: list[Line]) -> _Body:
    fonts: Counter[tuple[float, bool, bool]] = Counter()
    for line in lines:
        fonts[line.size, line.bold, line.monospaced] += (
            len(re.findall(r"[a-z] [a-z]", line.text)) + 1
        )
    size, bold, monospaced = fonts.most_common(1)[0][0]
    usual = [line for line in lines if line.size == size]
    steps = Counter(
        round((a.y - b.y) / size, 1)
        for a, b in pairwise(usual)
        if a.y - b.y > size / 2 and not _ENDED.search(a.text)
    )
    widths = sorted(line.right - line.left for line in usual)
    leading = steps.most_common(1)[0][0] if steps else 1.2
    return _Body(size, leading, widths[len(widths) * 3 // 4], bold, monospaced)


def _blocks(lines: list[Line], body: _Body) -> Iterator[list[Line]]:
    """Runs of lines in one font, with no gap, indent or bullet between them."""
    block = lines[:1]
    for above, line in pairwise(lines):
        step = (above.y - line.y) / line.size
        short = above.right < max(line.right, block[0].right) - 3 * line.size
        indented = line.left > above.left + 0.7 * line.size and not _ITEM.match(above.text)
        ended = bool(_ENDED.search(above.text))
        if (
            line.page != above.page
            or abs(line.size - above.size) > 0.6
            or line.bold != above.bold
            or (line.monospaced != above.monospaced and (ended or short or above.monospaced))
            or not -0.5 < step < 1.25 * body.leading
            or (ended and (short or indented))
            or (_ITEM.match(line.text) and (ended or short or line.text[0] == "•"))
        ):
            yield block
            block = []
        block.append(line)
    yield block


def _without_footnotes(blocks: list[list[Line]], body: _Body) -> Iterator[list[Line]]:
    """Small print is an abstract or a quotation, unless it closes a column of the main text."""
    main = [block[-1] for block in blocks if block[0].size > 0.94 * body.size]
    for block in blocks:
        first = block[0]
        if first.size <= 0.94 * body.size:
            column = [
                line
                for line in main
                if line.left < first.left + body.width / 2 < line.left + body.width
            ]
            if any(line.size <= body.size for line in column) and all(
                line.y > first.y for line in column
            ):
                continue
        yield block


def _goes_on(last: Line, line: Line, body: _Body) -> bool:
    """Over a page, a column, a figure or a formula."""
    if _ENDED.search(last.text) or abs(line.size - last.size) > 0.6 or _ITEM.match(line.text):
        return False
    full = last.right - last.left > 0.85 * body.width
    return line.text[0].islower() or (
        full and not _is_set_off(line, body) and (line.page > last.page or line.y > last.y)
    )


def _is_set_off(line: Line, body: _Body) -> bool:
    return line.size > 1.08 * body.size or (
        line.bold and not body.bold and line.size > 0.9 * body.size
    )


def _kind(block: list[Line], body: _Body, goes_on: bool) -> Literal["heading", "paragraph"] | None:
    text = " ".join(line.text for line in block)
    words, ended = _WORD.findall(text), _ENDED.search(text)
    tabular = sum("\t" in _ITEM.sub("", line.text, 1) for line in block) > len(block) / 2
    code = all(line.monospaced for line in block) and not body.monospaced
    if code or CAPTION.match(text) or _KEYWORDS.match(text) or _LEADER.search(text) or not words:
        return None
    if (
        _is_set_off(block[0], body)
        and len(block) < 4
        and not (goes_on or (ended and len(words) > 8))
    ):
        return "heading"
    if tabular or sum(map(len, words)) < 0.55 * len("".join(text.split())):
        return None
    lower_case = sum(not word[0].isupper() for word in words)
    full = block[0].right - block[0].left > 0.7 * body.width
    if ended and (goes_on or lower_case > 1 or block[0].size == body.size):
        return "paragraph"
    if (
        lower_case > len(words) / 2 and (full or (len(words) > 4 and block[0].size == body.size))
    ) or text[0] == "•":
        return "paragraph"
    return "heading"
