"""The prose of a Markdown text, with the place of each character in the source.

Headings, code blocks, tables, HTML blocks, display formulas, images, link targets and front
matter are not prose.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bridgescore.corpus.segmentation import line_starts

_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+)[ \t]*\r?\n(?=[\w#\"'-][^\r\n]*[:=]).*?\n(?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)",
    re.DOTALL,
)
_TARGET = re.compile(r"\](?:\((?:[^()\"]|\([^()]*\)|\"[^\"]*\")*+\)|\[[^\]]*\])?")
_NOT_PROSE = re.compile(r"\$\$.*\$\$|https?://\S+|\[\^[^\]]+\]:.*", re.DOTALL)  # or a footnote
_MARKS = re.compile(r"\[\^[^\]\s]+\]|^\[[ xX]\] ")  # to a footnote, and of a task


class Paragraph(NamedTuple):
    prose: str
    starts: list[int]  # of each character in the source
    ends: list[int]
    after_heading: bool = False  # or a rule


@cache
def _parser() -> MarkdownIt:
    # Without text_join, an entity or an escape stays a token that knows its own spelling.
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")


def paragraphs(source: str) -> Iterator[Paragraph]:
    if front := _FRONT_MATTER.match(source):
        source = re.sub(r"[^\r\n]", " ", front[0]) + source[front.end() :]
    source = source.replace("\ufeff", " ").replace("\x00", " ")
    edges = [*line_starts(source), len(source)]
    after_heading = False
    for opening, token in pairwise(_parser().parse(source)):
        after_heading |= opening.type in ("heading_open", "hr")
        if opening.type == "paragraph_open" and token.map:
            start, end = (edges[line] for line in token.map)
            paragraph = _aligned(source, start, end, token.children or [])
            has_words = any(map(str.isalnum, paragraph.prose))
            if has_words and not _NOT_PROSE.fullmatch(token.content):
                yield paragraph._replace(after_heading=after_heading)
                after_heading = False


def _aligned(source: str, at: int, end: int, tokens: list[Token]) -> Paragraph:
    """The parser gives lines and no columns, so each token is looked for in the source."""
    prose: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def find(spelling: str) -> int:
        return max(source.find(spelling, at, end), at)

    def add(text: str, start: int, stop: int) -> None:
        prose.append(text)
        starts.extend([start] * len(text))
        ends.extend([stop] * len(text))

    in_address = False
    for token in tokens:
        if token.markup == "autolink":
            in_address = token.type == "link_open"
            at = find("<" if in_address else ">") + 1
        elif token.type in ("link_close", "image"):
            target = _TARGET.match(source, find("]"), end)
            at = target.end() if target else at
        elif token.type == "text_special":
            at = find(token.markup) + len(token.markup)
            add(token.content, at - len(token.markup), at)
        elif token.type == "html_inline":
            at = find(token.content.rpartition("\n")[2]) + len(token.content.rpartition("\n")[2])
            add(" " if re.match(r"(?i)<br\b", token.content) else "", at, at)
        elif token.type in ("softbreak", "hardbreak"):
            add(" ", at, at)
        elif token.type in ("text", "code_inline") and not in_address:
            for word in re.findall(r"\S+|\s+", _MARKS.sub("", token.content)):
                if word.isspace():
                    add(" ", at, at)
                    continue
                for character in word:
                    at = min(find(character) + 1, end)
                    add(character, at - 1, at)
    return Paragraph("".join(prose), starts, ends)
