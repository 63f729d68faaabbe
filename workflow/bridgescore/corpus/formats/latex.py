"""The prose of a LaTeX file: not its preamble, floats, displays, citations or footnotes."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from bridgescore.corpus.entries import Entry
from bridgescore.corpus.formats.text import whole
from bridgescore.corpus.prose import Block, Collector, blanked
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

Node = Any

_HEADINGS = "part chapter section subsection subsubsection paragraph subparagraph".split()
_CITATIONS = "cite citep citealp citeyearpar parencite autocite footcite supercite nocite".split()
_NAMES = "citet Citet textcite Textcite citeauthor citealt newcite".split()  # part of the sentence
_REFERENCES = {"ref": "1", "pageref": "1", "eqref": "(1)"} | dict.fromkeys(
    ["autoref", "cref", "Cref"], "Section 1"
)
# By their arguments. Of the shown ones, the last argument is prose.
_SILENT = {
    "*[{": "label index footnote footnotetext endnote thanks marginpar todo caption title author "
    "date affiliation address institute email keywords includegraphics vspace hspace input include "
    "subfile bibliography bibliographystyle addbibresource usepackage pagestyle thispagestyle "
    "pagenumbering color sout deleted SweaveOpts linespread hyphenation pdfinfo "
    "hypersetup lstinputlisting verbatiminput VerbatimInput includepdf",
    "": "maketitle tableofcontents today",
    "{{": "setlength addtolength setcounter addtocounter markboth fontsize epigraph inputminted",
    "{{{": "addcontentsline",
    "[{[{": "newtheorem",
}
_SHOWN = {"[{{": "href textcolor colorbox foreignlanguage", "[{": "hyperref mbox url added"}
_UNREAD = (
    "figure table tabular tabularx longtable wrapfigure wraptable sidewaystable sidewaysfigure "
    "algorithm algorithmic tikzpicture picture thebibliography titlepage keywords IEEEkeywords "
    "filecontents "
    "CCSXML verbatim Verbatim lstlisting minted alltt comment Schunk Sinput Soutput Code CodeChunk"
)
_DISPLAYS = "equation align alignat flalign eqnarray gather multline displaymath"
_WITHIN = rf"(?P<name>(?:{_UNREAD}|(?P<display>{_DISPLAYS}))\*?)".replace(" ", "|")
_GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
# These are found before parsing: what they hold need not be LaTeX, or even have paired braces.
_HIDDEN = re.compile(
    rf"\\begin\{{{_WITHIN}\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|(?P<open>\Z))"
    r"|\\iffalse\b(?s:.*?)(?:\\fi\b|\Z)|(?m:^)<<[^\r\n]*>>=(?s:.*?)(?:(?m:^)@|\Z)"
    rf"|\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|def)\*?\s*\{{?\\(?P<macro>[a-zA-Z@]+)\}}?"
    rf"(?P<arguments>(?:\s*\[[^\]]*\]|#\d)*)\s*(?P<body>{_GROUP})"
    rf"|\\Sexpr{_GROUP}"
    r"|(?m:^)\\(?!begin|href|textcolor)[a-zA-Z]+(?:\{[^{}.]*\}){2,}[ \t]*(?![^\r\n])"
    # A stray dollar sign would turn all the prose after it into a formula.
    r"|(?P<formula>\$\$(?s:.){1,5000}?\$\$|\$(?:[^$\\\n%]|\\.|%.*|\n(?!\s*\n)){1,2000}+\$)|\$"
    rf"|(?P<kept>\\(?:verb\*?(?P<edge>[^a-z\s]).*?(?P=edge)|(?:url|href)\{{[^{{}}]*\}}|.)|%[^\r\n]*)"
)
_COMMENT = re.compile(r"(?<!\\)%[^\r\n]*|\\verb\*?([^a-z\s]).*?\1")  # or a quotation of code
_ARGUMENTS = {
    "minipage": "[{",
    "multicols": "{",
    "spacing": "{",
    "otherlanguage": "{",
    "list": "{{",
}
_DEEPEST = 100

logging.getLogger("pylatexenc").setLevel(logging.ERROR)  # it warns of each macro that it lacks


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    text = whole(entry, stream, options, "latex")
    body = _COMMENT.sub("", text.text).rpartition(r"\begin{document}")[2]
    if names := re.findall(r"\\(?:input|include|subfile)\s*\{([^{}]{1,100})\}", body):
        more = f" and {len(names) - 1} more" * (len(names) > 1)
        note = f"incomplete: it includes {names[0]!r}{more}, and no other file is opened"
        text = replace(text, warnings=[note])
    yield text


@cache
def _context() -> Any:
    named = {"*[{": " ".join(_HEADINGS), "*[[{": " ".join([*_CITATIONS, *_NAMES, *_REFERENCES])}
    macros = [
        macrospec.MacroSpec(name, arguments)
        for table in (_SILENT, _SHOWN, named)
        for arguments, names in table.items()
        for name in names.split()
    ]
    environments = [macrospec.EnvironmentSpec(*pair) for pair in _ARGUMENTS.items()]
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category("prose", macros, environments, prepend=True)
    context.set_unknown_environment_spec(macrospec.EnvironmentSpec("", "["))
    return context


def blocks(source: str) -> Iterator[Block]:
    macros: dict[str, str] = {}  # the text's own, of those that take no argument

    def hide(match: re.Match[str]) -> str:
        if match["open"] is not None:
            raise InputError(f"\\begin{{{match['name']}}} is never ended, so it may be cut short")
        if match["macro"] and not match["arguments"] and len(match["body"]) < 200:
            macros[match["macro"]] = match["body"]
        if match["kept"] or match["display"] or match["formula"]:
            return match[0]
        # As comments, since blank lines would end a paragraph that goes on.
        return re.sub(r" (?= *[\r\n])", "%", blanked(match[0]))

    visible = _HIDDEN.sub(hide, source)
    code = _COMMENT.sub(lambda comment: blanked(comment[0]), visible)
    start, end = code.find(r"\begin{document}"), code.find(r"\end{document}")
    if end < 0 and (start >= 0 or r"\documentclass" in code):
        raise InputError(r"it has no \end{document}, so it may be cut short")
    body = visible[: end if end >= 0 else None].replace("\r\n", " \n").replace("\r", "\n")
    collector = Collector(source)
    try:
        nodes = _parsed(body, start + len(r"\begin{document}") if start >= 0 else 0)
        yield from _walk(nodes, collector, macros)
    except RecursionError as error:
        raise InputError(f"its groups are nested more than about {_DEEPEST} deep") from error
    yield from collector.close()


def _parsed(source: str, start: int = 0) -> list[Node]:
    nodes: list[Node] = latexwalker.LatexWalker(source, _context()).get_latex_nodes(start)[0]
    return nodes


def _walk(nodes: list[Node], collector: Collector, macros: dict[str, str]) -> Iterator[Block]:
    for node in filter(None, nodes):
        start, end = node.pos, node.pos + node.len
        name = getattr(node, "environmentname", "").rstrip("*")
        if isinstance(node, latexwalker.LatexCharsNode):
            for part in re.finditer(r"(?P<blank>\n\s*\n)|[^\n]+|\n", node.chars):
                yield from collector.close() if part["blank"] else ()
                collector.put(part[0].replace("\n", " "), start + part.start(), start + part.end())
        elif isinstance(node, latexwalker.LatexCommentNode):
            yield from (
                collector.close()
                if re.match(
                    r"[ \t]*\n[ \t]*\n",
                    node.parsing_state.s[start + 1 + len(node.comment) : end + 80],
                )
                else ()
            )
        elif name in _DISPLAYS.split() or getattr(node, "displaytype", "") == "display":
            # A display is part of its sentence, and may hold that sentence's last mark.
            mark = re.search(
                r"([.,])(?:\s|\\\\|\\[a-z]+(?:\{[^{}]*\})?|\\\]|\$)*$", node.latex_verbatim()[-200:]
            )
            if mark and collector.last.isalnum():
                collector.trim()
                collector.put(mark[1], start, start)
        elif name or isinstance(node, latexwalker.LatexGroupNode):
            yield from collector.close() if name else ()
            yield from _walk(node.nodelist, collector, macros)
            yield from collector.close() if name else ()
        elif isinstance(node, latexwalker.LatexMacroNode):
            yield from _macro(node, collector, macros)
        else:
            collector.put(_spelled([node]), start, end)


def _macro(node: Node, collector: Collector, macros: dict[str, str]) -> Iterator[Block]:
    name, span = node.macroname, (node.pos, node.pos + node.len)
    last = (getattr(node.nodeargd, "argnlist", None) or [None])[-1:]
    if name in _HEADINGS:
        yield from collector.close()
        yield from _walk(last, collector, macros)
        yield from collector.close(heading=True)
    elif name in ("item", "par"):
        yield from collector.close()
    elif name in _CITATIONS:
        collector.trim()
    elif name in _NAMES:
        author = re.search(r"[^\W\d_]+", _spelled(last))  # most keys start with one
        collector.put(author[0].capitalize() if author else "Others", *span)
    elif name in _REFERENCES:
        collector.put(_REFERENCES[name], *span)
    elif name in macros:
        collector.put(_expanded(macros[name]) + " " * bool(node.macro_post_space), *span)
    elif name == "verb":
        collector.put(getattr(node.nodeargd, "verbatim_text", ""), *span)
    elif name in " ".join(_SHOWN.values()).split() or (
        name.startswith(("text", "emph")) and last[0]
    ):
        yield from _walk(last, collector, macros)
    elif name not in " ".join(_SILENT.values()).split():
        collector.put({"LaTeX": "LaTeX", "TeX": "TeX"}.get(name) or _spelled([node]), *span)


@lru_cache(1024)
def _expanded(body: str) -> str:
    """One step only, so that macros which call each other cannot grow without end."""
    return _spelled(_parsed(body)).strip()


@cache
def _converter() -> Any:
    return latex2text.LatexNodes2Text()


def _spelled(nodes: list[Node]) -> str:
    """An accent, a symbol or a formula as the characters that it prints."""
    try:
        return re.sub(r"\s+", " ", _converter().nodelist_to_text(nodes))
    except (AttributeError, IndexError, KeyError, TypeError):  # a macro that lacks its arguments
        return ""
