"""Sentence boundaries, as character offsets into the unchanged text."""

import re
import unicodedata
from collections.abc import Iterator
from importlib.metadata import version
from itertools import chain, pairwise, starmap

import sentencex

Span = tuple[int, int]

# Raise the last number whenever a change here moves a boundary or alters a sentence.
SEGMENTER = f"sentencex-{version('sentencex')}+2"

# A bullet starts a paragraph. It is hidden from sentencex, which never cuts within a list item.
_BULLETS = "•‣⁃⁌⁍■□▪▫▶▸►◆◇○●◦★☆➢➣➤"
_PARAGRAPH_BREAK = re.compile(
    rf"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]\s*|[\u2029\f]|(?<=\s)(?=[{_BULLETS}]\s+\w)"
)
_ITEM_NUMBER = re.compile(r"\s*\(?(?:\d{1,3}|[A-Z]|[IVX]{2,4})\.\)?\s*")  # is no sentence itself
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANK = re.compile(r"[^\S ]|[\x00\ufeff]")  # but for the plain one
_TYPOGRAPHY = str.maketrans(dict.fromkeys("‘’‚‛", "'") | dict.fromkeys("“”„‟", '"') | {"…": "..."})
_ASCII_WORDS = "".join(c.lower() if c.isalnum() else " " for c in map(chr, range(128)))
_MARKS = "\"'`“”„‟‘’‚‛«»‹›()[]{}（）［］「」『』《》〈〉【】"
_CLOSERS = "”’»›)]}）］」』》〉】"
_APOSTROPHE = r"(?<=\w)['’](?=\w)"
_MARK = rf"\[\d{{1,3}}\]|[{re.escape(_MARKS)}{_BULLETS}]"  # with footnote numbers
_ASIDE = r"\([^()]{0,80}[^().!?]\)|\[(?!\d{1,3}\])[^][]{0,80}[^][.!?]\]"
# With no capitals to go by, a quoted full stop or a new quotation shows that a sentence has ended.
_QUOTED_END = re.compile(r"""\.["'”’]|.* ["'“‘`]""")
_ASIDE_OR_MARK = re.compile(f"(?P<aside>{_ASIDE})|(?!{_APOSTROPHE})(?:{_MARK})")


def segment(text: str, language: str = "en") -> list[Span]:
    """The (start, end) of each sentence. Every visible character is in exactly one."""
    breaks = [0, *(match.end() for match in _PARAGRAPH_BREAK.finditer(text)), len(text)]
    spaced = _BLANK.sub(" ", encodable(text))
    return [
        (offset + start, offset + end)
        for offset, stop in pairwise(breaks)
        for start, end in _paragraph_spans(spaced[offset:stop], language)
    ]


def given_spans(text: str) -> list[Span]:
    """The spans of a text that came as sentences, and so has one a line."""
    return [match.span() for match in re.finditer(r"[^\n]+", text)]


def line_starts(text: str) -> list[int]:
    """The offset of each line, from the first's 0."""
    return [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]


def one_line(sentence: str) -> str:
    return " ".join(sentence.replace("\x00", " ").replace("\ufeff", " ").split())


def normalise(sentence: str) -> str:
    """A sentence as the backbone reads it, so that wrapping and typography change no score."""
    line = one_line(sentence)
    return line if line.isascii() else unicodedata.normalize("NFC", line).translate(_TYPOGRAPHY)


def letters(sentence: str) -> str:
    """A sentence without the case, blanks and punctuation in which two copies may differ."""
    return "".join(words(sentence))


def words(text: str) -> list[str]:
    """Its runs of letters and digits, without case."""
    if text.isascii():  # several times as fast
        return text.translate(_ASCII_WORDS).split()
    return re.findall(r"[^\W_]+", text.casefold())


def encodable(text: str) -> str:
    """Text of the same length without lone surrogates, which UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def _paragraph_spans(paragraph: str, language: str) -> Iterator[Span]:
    cuts = [0]
    for cut in _cuts(paragraph, language):
        piece = paragraph[cuts[-1] : cut]
        if any(map(str.isalnum, piece)) and not _ITEM_NUMBER.fullmatch(piece):
            cuts.append(cut)
    for start, end in pairwise([*cuts, len(paragraph)]):
        piece = paragraph[start:end]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def _cuts(paragraph: str, language: str) -> Iterator[int]:
    """Offsets at which a second or later sentence may start."""
    # sentencex never cuts between paired marks, so one stray quote or bracket joins all
    # that follows. So marks become blanks, but for an apostrophe within a word, and a short
    # aside becomes one word.
    masked = _ASIDE_OR_MARK.sub(_mask, paragraph)
    # Runs of blanks are closed up for sentencex, whose abbreviation rules expect one.
    runs = [match.span() for match in re.finditer(r"[^ ]+(?: [^ ]+)* ?", masked)]
    offsets = list(chain.from_iterable(starmap(range, runs)))
    packed = "".join(masked[start:end] for start, end in runs)
    caseless = paragraph.islower()
    for boundary in sentencex.get_sentence_boundaries(language, packed)[1:]:
        piece = boundary["text"]
        if not any(character.isalnum() for character in piece):
            continue
        first = boundary["start_index"] + len(piece) - len(piece.lstrip())
        last = first - 2 if packed[first - 1] == " " else first - 1
        gap = paragraph[offsets[last] + 1 : offsets[first]]
        continued = gap.strip() and packed[first].islower()  # "Stop!" she said.
        if continued and not (caseless and _QUOTED_END.match(packed[last] + gap)):
            continue
        yield offsets[last] + 1 + _closing_length(gap)


def _mask(match: re.Match[str]) -> str:
    filler = " " if match["aside"] is None else "X" if match[0][1].isupper() else "x"
    return filler * len(match[0])


def _closing_length(gap: str) -> int:
    """How many of the marks between two sentences belong to the first."""
    if " " in gap:
        spaced_closers = len(gap) - len(gap.lstrip(" »)]}"))
        return max(gap.index(" "), len(gap[:spaced_closers].rsplit(" ", 1)[0]))
    return len(gap) - len(gap.lstrip(_CLOSERS + "\"'"))
