"""The sentences of a text in any form, each with its place in the unchanged text."""

from typing import NamedTuple

from bridgescore.corpus import markdown
from bridgescore.corpus.segmentation import encodable, given_spans, normalise, segment
from bridgescore.corpus.source import Form


class Sentence(NamedTuple):
    start: int
    end: int
    text: str  # as the backbone reads it
    opens_section: bool = False


def sentences(text: str, form: Form, language: str) -> list[Sentence]:
    text = encodable(text)
    if form == "markdown":
        return [
            Sentence(starts[start], ends[end - 1], normalise(prose[start:end]), headed and not at)
            for prose, starts, ends, headed in markdown.paragraphs(text)
            for at, (start, end) in enumerate(segment(prose, language))
        ]
    spans = given_spans(text) if form == "sentences" else segment(text, language)
    return [Sentence(start, end, normalise(text[start:end])) for start, end in spans]
