"""The prose of reStructuredText, with the directives and roles that Sphinx adds."""

import io
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats.text import whole
from bridgescore.corpus.prose import Block, Collector, blanked, line_starts
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

_LONGEST_PARAGRAPH = 50_000  # characters; the parser's time grows with their square
# Without its first line, the body of such a directive is a quotation, which docutils knows.
_SPHINX = re.compile(
    r"(?m)^[ \t]*\.\. (?:seealso|only|tabs?|tab-set|tab-item|dropdown|glossary"
    r"|version(?:added|changed)|deprecated|impl-detail"
    r"|(?:\w+:)?(?:function|class(?=:: .*[(A-Z])|method|attribute|exception|data"
    r"|option|envvar|describe|directive|confval|classmethod|decorator))::.*"
    r"(?:\n[ \t]+:[\w-]+:(?: .*)?$)*"
)
_ROLE = re.compile(r"(?s):(?P<role>[\w:+.-]+):`[~!]?(?P<text>.*?)(?:\s*<[^<>]*>)?`")
_SKIPPED = (
    *(
        nodes.system_message,
        nodes.comment,
        nodes.substitution_definition,
        nodes.table,
        nodes.figure,
    ),
    *(nodes.footnote, nodes.citation, nodes.field_list, nodes.option_list, nodes.decoration),
    *(nodes.literal_block, nodes.image, nodes.raw),
)
_HEADINGS = (nodes.title, nodes.subtitle, nodes.rubric, nodes.term, nodes.transition)


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    yield whole(entry, stream, options, "rst")


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5  # none
    settings.syntax_highlight, settings.line_length_limit = "none", 2 * _LONGEST_PARAGRAPH
    return settings


def blocks(source: str) -> Iterator[Block]:
    # Python's other line ends would put the parser's line numbers out of step.
    source = re.sub("[\x00\v\f\x1c-\x1e\x85\u2028\u2029\ufeff]", " ", source)
    edges, collector = line_starts(source), Collector(source)
    plain = _SPHINX.sub(lambda line: blanked(line[0]), re.sub(r"\r\n?", "\n", source))
    if max(map(len, re.split(r"\n[ \t]*\n", plain))) > _LONGEST_PARAGRAPH:
        raise InputError(f"it has more than {_LONGEST_PARAGRAPH:,} characters with no blank line")
    document = utils.new_document("", _settings())
    try:
        # No transform is applied, so substitutions that name each other cannot grow.
        Parser().parse(plain, document)
    except RecursionError as error:
        raise InputError("it is nested more than about 50 deep") from error
    for node in _shown(document):
        line = (node.line or 1) - 1 - isinstance(node, nodes.title)
        collector.seek(edges[min(max(line, 0), len(edges) - 1)])
        after = line + (node.rawsource or node.astext()).count("\n") + 3
        _collect(node, collector, document, edges[after] if after < len(edges) else len(source))
        yield from collector.close(heading=isinstance(node, _HEADINGS))


def _shown(parent: Any) -> Iterator[Any]:
    for node in parent.children:
        if isinstance(node, (nodes.paragraph, nodes.line_block, *_HEADINGS)):
            yield node
        elif not isinstance(node, (nodes.TextElement, *_SKIPPED)):
            yield from _shown(node)


def _collect(parent: Any, collector: Collector, document: Any, end: int) -> None:
    for node in parent.children:
        role = isinstance(node, nodes.problematic) and _ROLE.fullmatch(node.astext())
        if isinstance(node, (nodes.footnote_reference, nodes.citation_reference)) or (
            role and "cite" in role["role"]
        ):
            collector.trim()
        elif isinstance(node, nodes.substitution_reference):
            defined = document.substitution_defs.get(node["refname"], node)
            collector.put(
                defined.astext()[:200].replace("\n", " "), *collector.find(node.rawsource, end)
            )
        elif role:
            collector.add(role["text"], end)
        elif isinstance(node, nodes.Text):
            collector.add(node.astext(), end)
        elif not isinstance(node, _SKIPPED):
            _collect(node, collector, document, end)
            collector.add(" " if isinstance(node, nodes.line) else "", end)
