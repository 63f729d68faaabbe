"""The sentences of a text in any form, each with its place in the unchanged text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bridgescore.corpus.boundaries import without_citation
from bridgescore.corpus.prose import Block, is_title
from bridgescore.corpus.segmentation import encodable, normalise, paragraphs, segment
from bridgescore.errors import InputError
from bridgescore.registry.code import imported
from bridgescore.registry.formats import MARKUP

_TITLE_WORDS = 12
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_BLOCK_TAGS = "p|div|h[1-6]|li|ul|ol|table|section|article|blockquote|body|html"
_OPENS_HTML = re.compile(
    rf"(?i)\s*<(?:!doctype|!--|\?xml|(?:{_BLOCK_TAGS}|head|main|figure|img|span)\b)"
)
_CLOSING_TAG = re.compile(rf"(?i)</(?:{_BLOCK_TAGS})>")


class Sentence(NamedTuple):
    start: int
    end: int
    text: str  # as the backbone reads it
    opens_paragraph: bool = False
    headings: tuple[str, ...] = ()  # those just before it; a rule is an empty one


def sentences(text: str, form: str, language: str) -> Iterator[Sentence]:
    """Markup that cannot be read raises `InputError`, with the cause but not the file."""
    text = encodable(text)
    if form == "sentences":
        lines = re.finditer(r"[^\n]+", text)
        yield from (Sentence(*line.span(), normalise(line[0])) for line in lines)
        return
    headings: list[str] = []
    for block in _blocks(text, form):
        if block.is_heading:
            headings.append(normalise(block.prose))
            continue
        for offset, stop in paragraphs(block.prose):
            paragraph = block.prose[offset:stop]
            for number, (start, end) in enumerate(segment(paragraph, language)):
                read = normalise(without_citation(paragraph[start:end]))
                span = block.span(offset + start, offset + end)
                yield Sentence(*span, read, not number, tuple(headings))
                headings.clear()


def all_sentences(text: str, form: str, language: str, place: str) -> list[Sentence]:
    """For a pipeline, in which a text that cannot be read is an error that names its `place`."""
    try:
        return list(sentences(text, form, language))
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def title_lines(found: Sequence[Sentence]) -> list[bool]:
    """Whether each is a heading of plain text: a short paragraph with no closing punctuation."""
    return [
        sentence.opens_paragraph
        and after.opens_paragraph
        and is_title(sentence.text)
        and len(sentence.text.split()) <= _TITLE_WORDS
        and sentence.text[-1] not in ",;:"
        for sentence, after in pairwise(found)
    ] + [False]


def _blocks(text: str, form: str) -> Iterator[Block]:
    form = "html" if form == "plain" and _is_html(text) else form
    blocks: Iterator[Block] = imported(MARKUP[form], "blocks")(text)
    return blocks


def _is_html(text: str) -> bool:
    """A row may hold a page or a part of one. Prose that only quotes some tags is not that."""
    if "</" not in text:
        return False
    closed = len(_CLOSING_TAG.findall(_CODE.sub("", text)))
    return closed >= (1 if _OPENS_HTML.match(text) or text.rstrip().endswith(">") else 3)
