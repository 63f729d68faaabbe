"""Paragraph and sentence boundaries, as character offsets into the unchanged text."""

import re
import unicodedata
from collections.abc import Iterator
from importlib.metadata import version
from itertools import chain, pairwise, starmap

import sentencex

from bridgescore.corpus import boundaries
from bridgescore.corpus.prose import Span

# Raise the last number whenever a change moves a boundary or alters a sentence.
SEGMENTER = f"sentencex-{version('sentencex')}+3"

_BULLETS = "•‣⁃⁌⁍■□▪▫▶▸►◆◇○●◦★☆➢➣➤"
_PARAGRAPH_BREAK = re.compile(
    rf"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*+[\r\n]\s*|\u2029|(?<!\S)[{_BULLETS}]\s++(?=\S)"
)
_ITEM = re.compile(
    r"(?:\A|(?<=[\r\n]))[ \t]*+(?:(?P<dash>[-*+])|\(?(?P<label>\d{1,3}|[a-z])[.)]\)?)[ \t]++(?=\S)"
)
_WINDOW, _CONTEXT = 20_000, 500  # characters of a paragraph that are cut at a time, and looked on
_ITEM_NUMBER = re.compile(r"\s*\(?(?:\d{1,3}|[A-Za-z]|[IVX]{2,4})\.\)?\s*")  # is no sentence itself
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


def paragraphs(text: str) -> Iterator[Span]:
    """An item of a list is one too. It keeps its number, and leaves its bullet out."""
    start = 0
    for end, following in chain(
        (m.span() for m in _PARAGRAPH_BREAK.finditer(text)), [(len(text), 0)]
    ):
        at = start
        for item in _items(text[start:end]):
            yield at, start + item.start()
            at = start + (item.end() if item["dash"] else item.start())
        yield at, end
        start = following


def _items(paragraph: str) -> Iterator[re.Match[str]]:
    """A wrapped line may start with a dash or a number too, but it has no neighbour in a list."""

    def is_next(first: re.Match[str] | None, second: re.Match[str] | None) -> bool:
        if not first or not second or first["dash"] or second["dash"]:
            return bool(first and second and first["dash"] and second["dash"])
        a, b = (
            int(m["label"]) if m["label"].isdecimal() else ord(m["label"]) for m in (first, second)
        )
        return b - a == 1

    for (before, item), (_, after) in pairwise(
        pairwise(chain([None], _ITEM.finditer(paragraph), [None]))
    ):
        if item:
            opens = paragraph[max(item.start() - 4, 0) : item.start()].rstrip()[-1:] in ":.!?"
            if opens or is_next(before, item) or is_next(item, after):
                yield item


def segment(paragraph: str, language: str = "en") -> Iterator[Span]:
    """The (start, end) of each sentence. Every visible character is in exactly one."""
    paragraph, start = _BLANK.sub(" ", encodable(paragraph)), 0
    for end in chain(_all_cuts(paragraph, language), [len(paragraph)]):
        piece = paragraph[start:end]
        is_sentence = any(map(str.isalnum, piece)) and not _ITEM_NUMBER.fullmatch(piece)
        if is_sentence or (end == len(paragraph) and piece.strip()):
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
            start = end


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


def _all_cuts(paragraph: str, language: str) -> Iterator[int]:
    """Offsets at which a second or later sentence may start, a window at a time."""
    start, caseless = 0, paragraph.islower()
    while start < len(paragraph):
        window = paragraph[start : start + _WINDOW + _CONTEXT]
        # sentencex never cuts between paired marks, so one stray quote or bracket joins all
        # that follows. So marks become blanks, but for an apostrophe within a word, and a short
        # aside becomes one word.
        masked = _ASIDE_OR_MARK.sub(_mask, window)
        cuts = boundaries.corrected(
            set(_cuts(window, masked, language, caseless)), window, masked, language
        )
        is_last = start + len(window) == len(paragraph)
        sure = [cut for cut in sorted(cuts) if is_last or 0 < cut <= _WINDOW]
        yield from (start + cut for cut in sure)
        start += len(window) if is_last else max(sure, default=_WINDOW)


def _cuts(paragraph: str, masked: str, language: str, caseless: bool) -> Iterator[int]:
    # Runs of blanks are closed up for sentencex, whose abbreviation rules expect one.
    runs = [match.span() for match in re.finditer(r"[^ ]+(?: [^ ]+)* ?", masked)]
    offsets = list(chain.from_iterable(starmap(range, runs)))
    packed = "".join(masked[start:end] for start, end in runs)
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
