"""Plain text, where a file is one document or has one on each line."""

import html
import io
import re
from collections.abc import Iterable, Iterator

from bridgescore.corpus import fields
from bridgescore.corpus.decoding import Line, lines, pieces
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.hyphens import Hyphens
from bridgescore.corpus.prose import Block, Collector
from bridgescore.corpus.source import Broken, ReadOptions, Row, Text, too_long

# A model's reasoning. One that was cut off runs to the end, and a template may hold its start.
REASONING = (
    r"(?m:^)[ \t]*<(?P<tag>think|thinking|reasoning)>(?s:.*?)(?:</(?P=tag)>|\Z)"
    r"|\A(?:[^<]++|<(?!/?think>))*+(?<!`)</think>"
)
_INLINE = "a|b|i|u|em|strong|span|font|code|tt|small|big|mark|abbr|cite|sub|img"
_LEFTOVERS = re.compile(
    # The tags of one letter are how summarisation corpora and tokenisers part sentences.
    rf"(?P<paragraph>{REASONING}|</?[pPqnts]>)"
    r"|(?P<code>(?<!`)`[^`\s][^`\r\n]{0,200}(?<! )`)"
    r"|(?P<line>(?i:<br ?/?>|<newline>|<nl>|NEWLINE_CHAR))"
    rf"|(?P<nothing>\xad\s*|</?(?:{_INLINE})(?: [a-z-]+=[^<>]{{0,2000}})?>)"
    r"|(?P<entity>&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});)"
    r"|(?<=\w)-(?P<wrap>[ \t]*(?:\r\n|[\r\n])[ \t\f]*)(?=(?!(?:and|or|to)\s)(?P<after>\w[\w-]*))"
    # What a PDF's text has between two pages, where a sentence goes on.
    r"|(?<=[\w,;])(?P<page>[ \t\r\n]++(?:(?<=[\r\n])\d{1,4}[ \t\r\n]*+)?\f\s*+)(?=[a-z])"
)
_REPLACEMENTS = {"paragraph": "\n\n", "line": "\n", "nothing": "", "page": " "}
_EMBEDDED = re.compile(r"(?<=;base64,)[A-Za-z\d+/=]{1000,}")


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    yield whole(entry, stream, options, "plain")


def whole(entry: Entry, stream: io.BufferedReader, options: ReadOptions, form: str) -> Text:
    """A file as one text. Images within its markup are dropped if they make it too long."""
    limit = options.max_characters or float("inf")
    held, size, problem = [], 0, None
    for piece in pieces(stream, entry.label, options.encoding):
        held.append(piece.text)
        size += len(piece.text)
        if piece.problem:
            problem = f"{entry.label}, line {piece.number}: {piece.problem}"
        if problem or size > (limit if form == "plain" else options.max_row):
            break
    text = "".join(held)
    if limit < size <= options.max_row and form != "plain":
        text = _EMBEDDED.sub("", text)
    if not problem and len(text) > limit:
        problem = f"{entry.label}: {too_long(options.max_characters)}"
    return Text(entry.name, entry.label, "" if problem else text, form=form, problem=problem)


def read_lines(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    """Line n is row n, even if it is empty, so that two systems' files stay in step."""
    parts = lines(pieces(stream, entry.label, options.encoding), options)

    def rows() -> Iterator[Row]:
        for number, held in enumerate(_to_line_feeds(parts, options), 1):
            problem = next((line.problem for line in held if line.problem), None)
            text = "".join(line.text for line in held).rstrip("\r\n")
            numbers = range(held[0].number, held[-1].number + 1)
            if text or held[-1].ends_line or problem:
                yield Row(
                    f"{entry.label}, line {number}", Broken(problem) if problem else text, numbers
                )

    return fields.texts(entry.name, rows(), options)


def _to_line_feeds(parts: Iterable[Line], options: ReadOptions) -> Iterator[list[Line]]:
    """A lone carriage return ends a row only in a file that shows no line feed."""
    held: list[Line] = []
    size, fed = 0, False
    for line in parts:
        held.append(line)
        size += len(line.text)
        if line.text.endswith("\n"):
            yield held
            held, size, fed = [], 0, True
        elif size > min(options.max_row, 1 << 23):
            yield from ([part] for part in held)
            held, size = [], 0
    yield from filter(None, [held] if fed else ([part] for part in held))


def blocks(source: str) -> Iterator[Block]:
    """All of it, less what a scraper, a tokeniser, a printer or a model has left in it."""
    collector, hyphens = Collector(source), Hyphens(source)
    for match in _LEFTOVERS.finditer(source):
        if match["code"]:
            continue
        if match["entity"]:
            replacement = html.unescape(match[0])
        elif match["wrap"]:
            before = re.split(r"[^\w-]", source[max(match.start() - 40, 0) : match.start()])[-1]
            replacement = "-" * hyphens.belongs(before, match["after"])
        else:
            replacement = next(new for name, new in _REPLACEMENTS.items() if match[name])
        collector.put(source[collector.at : match.start()], collector.at, match.start())
        collector.put(replacement, *match.span())
    collector.put(source[collector.at :], collector.at, len(source))
    yield from collector.close()
