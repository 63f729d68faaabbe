"""The prose of Markdown and its dialects: MDX, Quarto, R Markdown, MkDocs, Hugo and Obsidian."""

import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats import html
from bridgescore.corpus.formats.markdown_dialects import hidden
from bridgescore.corpus.formats.text import whole
from bridgescore.corpus.prose import Block, Collector, is_title, line_starts
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

_DEEPEST = 100  # levels, of which a list within a list takes two
_TARGET = re.compile(r"\](?:\((?:[^()\"]|\([^()]*\)|\"[^\"]*\")*+\)|\[[^\]]*\])?")
# An address, a table of contents or an entry of one, or LaTeX's page break.
_NOT_PROSE = re.compile(
    r"https?://\S+|\[(?:TOC|\[_?TOC_?\])\]|\[[^\[\]]*[^\[\].!?]\]\([^()]*\)|\\[a-z]+(?:\{\w*\})?"
)
_OPENINGS = ("paragraph_open", "heading_open", "admonition_title_open", "dt_open")
_BOLD = re.compile(r"\*\*[^*]+\*\*|__[^_]+__")
_DASH = re.compile(r"((?<!-)(?:---){1,2}(?!-)|(?<=\d)--(?=\d))")  # as Pandoc writes them
_TASK = re.compile(r"^\[[ xX]\] ")


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    yield whole(entry, stream, options, "markdown")


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(deflist_plugin).use(
        footnote_plugin, inline=False, move_to_end=False
    )
    # Without text_join, an entity or an escape stays a token that knows its own spelling.
    return parser.disable(["text_join"] + ["code"] * (not indented_code))


def blocks(source: str) -> Iterator[Block]:
    blanked, plain, is_mdx = hidden(source.replace("\ufeff", " ").replace("\x00", " "))
    edges = [*line_starts(blanked), len(blanked)]
    collector, footnotes = Collector(blanked), 0
    tokens = _parser(not is_mdx).parse(plain)
    if deep := next((token for token in tokens if token.level >= _DEEPEST - 1 and token.map), None):
        raise InputError(
            f"line {deep.map and deep.map[0] + 1} is nested more than {_DEEPEST // 2 - 1} deep"
        )
    for opening, token in pairwise([Token("", "", 0), *tokens]):
        footnotes += token.nesting * token.type.startswith("footnote_reference")
        if footnotes or not token.map:
            continue
        start, end = (edges[min(line, len(edges) - 1)] for line in token.map)
        collector.seek(start)
        if token.type == "html_block":
            yield from html.within(collector, start, end)
        elif token.type == "hr":
            yield from collector.close(heading=True)
        elif opening.type in _OPENINGS and not _NOT_PROSE.fullmatch(token.content):
            _collect(collector, end, token.children or [])
            bold = opening.level == 0 and _BOLD.fullmatch(token.content) and is_title(token.content)
            yield from collector.close(heading=bool(bold) or opening.type != "paragraph_open")


def _collect(collector: Collector, end: int, tokens: list[Token]) -> None:
    """The parser gives lines and no columns, so each token is looked for in the source."""
    source, in_address = collector.source, False

    def find(spelling: str) -> int:
        return max(source.find(spelling, collector.at, end), collector.at)

    for token in tokens:
        if token.markup == "autolink":
            in_address = token.type == "link_open"
            collector.seek(find("<" if in_address else ">") + 1)
        elif token.type in ("link_close", "image"):
            target = _TARGET.match(source, find("]"), end)
            collector.seek(target.end() if target else 0)
        elif token.type == "text_special":
            collector.put(token.content, at := find(token.markup), at + len(token.markup))
        elif token.type == "html_inline":
            last = token.content.rpartition("\n")[2]
            collector.seek(find(last) + len(last))
            collector.add(" " if re.match(r"(?i)<br\b", token.content) else "", end)
        elif token.type in ("softbreak", "hardbreak"):
            collector.put(" ", collector.at, collector.at)
        elif token.type in ("text", "code_inline") and not in_address:
            text = _TASK.sub("", token.content)
            for number, piece in enumerate(_DASH.split(text) if token.type == "text" else [text]):
                if number % 2:
                    collector.put(
                        "—" * (len(piece) // 3) or "–", at := find(piece), at + len(piece)
                    )
                else:
                    collector.add(piece, end)
