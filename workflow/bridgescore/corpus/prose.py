"""The prose of a source with markup, and where each piece of it stands in that source."""

import re
from bisect import bisect_right
from typing import NamedTuple

Span = tuple[int, int]

_NEAR = 500  # how far ahead a word is looked for, in characters
_BLANKS = re.compile(r"\s*")
_LINE_ENDS = str.maketrans("\r\n\f\u2029", "    ")


class Block(NamedTuple):
    """A paragraph or a heading. A rule is a heading with no words."""

    prose: str
    offsets: list[int]  # at which each piece starts in the prose
    spans: list[Span]  # of each piece in the source
    is_heading: bool = False

    def span(self, start: int, end: int) -> Span:
        """From the prose to the source. A piece that is spelled otherwise there is taken whole."""
        return self._character(start)[0], self._character(end - 1)[1]

    def _character(self, offset: int) -> Span:
        piece = bisect_right(self.offsets, offset) - 1
        first, (start, end) = self.offsets[piece], self.spans[piece]
        after = self.offsets[piece + 1] if piece + 1 < len(self.offsets) else len(self.prose)
        at = start + offset - first
        return (at, at + 1) if after - first == end - start else (start, end)


class Collector:
    """Builds blocks from pieces that come in the order of the source."""

    def __init__(self, source: str) -> None:
        self.source, self.at = source, 0
        self._pieces: list[str] = []
        self._spans: list[Span] = []

    def seek(self, offset: int) -> None:
        self.at = min(max(self.at, offset), len(self.source))

    def put(self, text: str, start: int, end: int) -> None:
        """A piece whose place is known."""
        self.seek(start)
        start = self.at
        self.seek(end)
        if text:
            self._pieces.append(text)
            self._spans.append((start, self.at))

    def add(self, text: str, limit: int) -> None:
        """A piece from a parser that gives no places. It is looked for up to `limit`."""
        whole = self.source.startswith(text, self.at)
        for piece in [text] if whole else re.findall(r"\w+|\s+|.", text):
            start, end = self.find(piece, limit) if piece.strip() or whole else (self.at, self.at)
            self.put(piece.translate(_LINE_ENDS), start, end)

    def find(self, spelling: str, limit: int) -> Span:
        """Where it next stands, or nothing at the present place. A mark has to be very near."""
        blanks = _BLANKS.match(self.source, self.at)
        reach = (blanks.end() if blanks else self.at) + (_NEAR if spelling[:1].isalnum() else 20)
        start = self.source.find(spelling, self.at, min(reach + len(spelling), limit))
        return (self.at, self.at) if start < 0 else (start, start + len(spelling))

    def trim(self) -> None:
        """Take back the blanks before a mark that is left out, such as a citation."""
        while self._pieces and self._pieces[-1][-1].isspace():
            piece, (start, end) = self._pieces.pop(), self._spans.pop()
            if shorter := piece.rstrip():
                self._pieces.append(shorter)
                self._spans.append((start, max(start, end - len(piece) + len(shorter))))

    @property
    def last(self) -> str:
        """The last visible character of the block so far."""
        return next((piece.rstrip()[-1] for piece in reversed(self._pieces) if piece.strip()), "")

    def close(self, *, heading: bool = False) -> list[Block]:
        """The block so far, unless it is a paragraph with no words. The next one starts empty."""
        pieces, spans, self._pieces, self._spans = self._pieces, self._spans, [], []
        offsets = [0]
        for piece in pieces[:-1]:
            offsets.append(offsets[-1] + len(piece))
        prose = "".join(pieces)
        wanted = heading or any(map(str.isalnum, prose))
        return [Block(prose, offsets, spans, heading)] if wanted else []


def is_title(bold: str) -> bool:
    """Many people make a heading by hand, as a paragraph in bold."""
    return len(bold) < 120 and not re.search(r"[.!?…。！？]\W*$", bold)


def blanked(text: str) -> str:
    """Blanks with the same line ends, to hide markup and keep every offset."""
    return re.sub(r"[^\r\n]", " ", text)


def line_starts(text: str) -> list[int]:
    """The offset of each line, from the first's 0."""
    return [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]
