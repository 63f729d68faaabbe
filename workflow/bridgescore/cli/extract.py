"""`bridgescore extract`. It loads no model."""

from argparse import Namespace
from bisect import bisect_right
from collections.abc import Iterator

from bridgescore.cli import inputs
from bridgescore.cli.console import printable, with_flags
from bridgescore.cli.outputs import Output, json_line
from bridgescore.corpus.prose import line_starts
from bridgescore.scoring.documents import PAUSE, Document, segmented


def run(arguments: Namespace) -> int:
    texts = inputs.Inputs(arguments.files, arguments, whole_names=True)
    output = Output(arguments, arguments.files)
    documents = (segmented(text, arguments.language, 1) for text in texts if text is not PAUSE)
    output.write(map(_json if output.format == "jsonl" else _text, documents))
    return int(texts.failed)


def _places(document: Document) -> list[str]:
    starts = line_starts(document.source.text)
    return [
        document.source.place_of(sentence.start, bisect_right(starts, sentence.start))
        for sentence in document.sentences
    ]


def _json(document: Document) -> str:
    row = {"id": document.source.id, "sentences": document.texts, "places": _places(document)}
    reason = document.reason and with_flags(document.reason)
    return json_line(row | {"reason": reason, "warnings": document.source.warnings})


def _text(document: Document) -> str:
    return "".join(printable(line) + "\n" for line in _lines(document)) + "\n"


def _lines(document: Document) -> Iterator[str]:
    """A sentence on each line, with a blank line between paragraphs."""
    if document.reason:
        yield f"{document.source.id}: no sentences to score: {with_flags(document.reason)}"
    else:
        yield f"{document.source.id}: {len(document.sentences)} sentences to score"
    yield from (f"warning: {warning}" for warning in document.source.warnings)
    places = [] if document.reason else _places(document)
    width = max(map(len, places), default=0)
    for sentence, place in zip(document.sentences, places, strict=False):
        yield from [""] * sentence.opens_paragraph
        yield from (f"{'':{width}}  # {heading}" for heading in sentence.headings if heading)
        yield f"{place:{width}}  {sentence.text}"
