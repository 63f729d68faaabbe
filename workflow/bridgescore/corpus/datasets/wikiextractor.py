"""Wikipedia articles as WikiExtractor writes them: `<doc ...>`, the title, paragraphs, `</doc>`."""

import html
import io
import re
from collections.abc import Iterator

from bridgescore.corpus.decoding import whole_lines
from bridgescore.corpus.entries import Entry
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError

_OPENING = re.compile(r'<doc .*?\btitle="(.*)">')
_RESIDUE = re.compile(r"</?(?:ref|br|nowiki)\b[^<>]{0,200}>| ?\([ ,;]*\)")


def read(entry: Entry, stream: io.BufferedReader, options: ReadOptions) -> Iterator[Text]:
    lines = ((p, text.strip()) for p, text in whole_lines(stream, entry.label, options))
    filled = ((place, line) for place, line in lines if line)
    for place, line in filled:
        opening = _OPENING.fullmatch(line)
        if not opening:
            raise InputError(f'{place}: expected <doc ... title="...">, not {line[:40]!r}')
        title, paragraphs = html.unescape(opening[1]), []
        for _, line in filled:
            if line == "</doc>" or _OPENING.fullmatch(line):
                break
            paragraphs.append(html.unescape(line))
        if line != "</doc>":
            raise InputError(f"{place}: cut short: this article has no </doc>")
        body = paragraphs[1:] if paragraphs[:1] == [title] else paragraphs
        yield Text(title, place, _RESIDUE.sub("", "\n\n".join(body)), title=title)
