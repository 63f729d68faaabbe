"""What the dialects of Markdown add to it, taken out so that a CommonMark parser sees prose."""

import re
from typing import NamedTuple

from bridgescore.corpus.formats.text import REASONING
from bridgescore.corpus.prose import blanked

_START, _REST = r"(?<![^\r\n])", r"[^\r\n]*"
_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
_BRACKETS = r"\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]"
_TO_BLANK_LINE = rf"{_REST}(?:(?:\r\n|[\r\n])[ \t]*+\S{_REST})*+"


def _enclosed(opening: str, closing: str, again: str = "") -> str:
    """The search ends at the next opening, so that marks which are never closed cost little."""
    return rf"{opening}(?:(?!{again or opening})(?s:.)){{0,20000}}?{closing}"


_FRONT_MATTER = (
    r"\A(?:\s*+<!--(?s:.*?)-->)?\s*+(?P<rule>---|\+\+\+)[ \t]*+[\r\n]++"
    rf"(?=(?:#{_REST}\s++)*+[\w\"'.-]+[ \t]*[:=]|[\w\"'-][^\r\n]*[:=])(?s:.*?)"
    rf"{_START}(?:(?P=rule)|\.\.\.)[ \t]*(?![^\r\n])"
)
_CODE = (
    rf"{_START}[ \t>]*+(?P<fence>`{{3,}}+(?![^\r\n]*`)|~{{3,}}+)"
    rf"(?s:.*?)(?:{_START}[ \t>]*+(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:[^\r\n]|\r?\n(?!\r?\n)){1,1000}?(?<!`)(?P=ticks)(?!`)|\\."
)
_MDX_COMMENT = _enclosed(r"\{/\*", r"\*/\}")
_SHORTCODES = "highlight|code|code-toggle|mermaid|katex|math|comment"  # whose content is not prose
_MDX = (
    rf"{_START}(?:import (?:[\w*{{][^.\r\n]*?\bfrom )?['\"]|import \{{\s*[\r\n]"
    rf"|export (?:const|let|default|function|async)\b){_TO_BLANK_LINE}"
    rf"|{_MDX_COMMENT}|{_START}[ \t]*+</?>|</[A-Z][\w.]*>"
    rf"|(?<!\w)<[A-Z][a-z][\w.]*+(?:\s(?:[^<>{{\"']++|{_BRACES}|\"[^\"]*+\"|'[^']*+')*+|/)?>"
)
_NOT_PROSE = [
    _FRONT_MATTER,
    REASONING,
    _enclosed("<!--", "-->"),
    _enclosed("%%", "%%"),
    r"!\[\[[^\]\r\n]{1,300}\]\]| \^[\w-]+(?![^\r\n])",  # Obsidian
    rf"(?<=>) ?\[![\w-]+\]{_REST}",  # the title of a callout
    # admonitions, snippets and abbreviations
    rf"{_START}[ \t]*+(?::::|///(?: |(?![^\r\n]))|--8<--|\*\[[^\]\r\n]+\]:){_REST}",
    _enclosed(
        rf"\{{\{{[<%] *(?P<short>{_SHORTCODES})\b",
        r"/(?P=short) *[>%]\}\}",
        r"\{\{[<%] *(?P=short)\b",
    ),
    _enclosed(
        r"\{% *(?P<liquid>highlight|comment)\b", r"end(?P=liquid) *%\}", r"\{% *(?P=liquid)\b"
    ),
    _enclosed(r"\{\{[<%]", r"[>%]\}\}"),  # Hugo
    r"\{%(?:(?!\{%)[^\r\n]){0,500}?%\}",  # Jekyll
    _enclosed(r"\$\$", r"\$\$"),
    _enclosed(
        rf"{_START}\\begin\{{(?P<display>[a-z]+\*?)\}}",
        r"\\end\{(?P=display)\}",
        r"\\begin\{(?P=display)\}",
    ),
    rf"\^{_BRACKETS}|\[\^[^\]\s]{{1,100}}\](?!:)",  # a footnote, and the mark of one
    r" ?\[[^\[\]@]{0,40}(?<![\w.])-?@\w[^\[\]]{0,300}\](?![(\[])",  # a citation
    r"\{(?::|[#.][a-z]|[a-z-]+=[\"'\w])[^{}\r\n]{0,300}\}",  # attributes
    rf"{_START}(?:Table)?: [^\r\n]*\{{#tbl{_REST}",
]
_MARKUP = re.compile(
    rf"(?P<hidden>{'|'.join(_NOT_PROSE)})|(?P<mdx>{_MDX})"
    r"|(?<!`)`(?:r|\{r\}|\{python\}) [^`\r\n]{1,300}`"
    rf"|(?P<code>{_CODE})"
    r"|\[\[(?:[^\[\]|\r\n]{1,200}\|)?(?P<link>[^\[\]\r\n]{1,200})\]\]"
    r"|(?<![\w=])==(?P<marked>[^\s=][^=\r\n]{0,500})(?<! )=="
    r"|\[(?P<span>[^\[\]\r\n]{1,300})\]\{[.#][^{}\r\n]*\}"
    rf"|{_START}[ \t]*+(?P<tab>===)(?=[!+]? \")"
)


class Hidden(NamedTuple):
    blanked: str  # with the offsets of the source
    plain: str  # for the parser, with the same lines
    is_mdx: bool  # which has no indented code


def hidden(source: str) -> Hidden:
    same: list[str] = []
    plain: list[str] = []
    at, is_mdx = 0, False
    for match in _MARKUP.finditer(source):
        if match["code"]:
            continue
        before, markup, at = source[at : match.start()], match[0], match.end()
        is_mdx |= bool(match["mdx"])
        if match["hidden"] or match["mdx"]:
            same += [before, blanked(markup)]
            plain += [before, re.sub(r"[^\r\n]", "", markup)]
        else:
            # A tab of MkDocs is laid out as an admonition is, and code gives a number.
            shown = match["link"] or match["marked"] or match["span"] or "1"
            same += [before, markup]
            plain += [before, markup.replace("===", "!!! tab") if match["tab"] else shown]
    return Hidden("".join([*same, source[at:]]), "".join([*plain, source[at:]]), is_mdx)
