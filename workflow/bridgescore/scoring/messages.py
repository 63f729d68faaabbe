"""A finding as one plain sentence, with its evidence."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.findings.faults import Fault
from bridgescore.coherence.findings.similarity import REACH, stems
from bridgescore.coherence.interface import Assessment

_QUOTED, _GARBLED = 60, 6  # characters of a sentence; and words of one that does not read
_KEYWORDS = 2


def message(
    index: int,
    fault: Fault,
    sentences: Sequence[str],
    place: Callable[[int], str],
    assessment: Assessment,
) -> str:
    def cited(other: int) -> str:
        return f"{_quoted(sentences[other])} ({place(other)})"

    own = _quoted(sentences[index])
    if fault.kind == "garbled":
        assert assessment.tokens
        words = _least_readable(sentences[index], *assessment.tokens(index))
        return f'The words "{words}" do not read.'
    if fault.kind == "off-topic":
        return f"{own} has little to do with the text around it{_absent(index, sentences)}."
    if fault.other is None:
        return f"{own} does not follow from {cited(index - 1)}."
    if fault.kind == "repeat":
        return f"This sentence repeats {cited(fault.other)}."
    better = "at the start" if fault.other < 0 else f"after {cited(fault.other)}"
    return f"{own} seems out of place here, and may fit better {better}."


def _quoted(sentence: str) -> str:
    if len(sentence) > _QUOTED:
        sentence = sentence[:_QUOTED].rsplit(" ", 1)[0].rstrip(",;:") + "..."
    return f'"{sentence}"'


def _absent(index: int, sentences: Sequence[str]) -> str:
    """A clause with the sentence's longest words that no sentence near it has."""
    around = [*sentences[max(index - REACH, 0) : index], *sentences[index + 1 : index + REACH]]
    known = stems(" ".join(around))
    own = dict.fromkeys(re.findall(r"[^\W\d_]{4,30}(?:[-'][^\W\d_]{1,30})?", sentences[index]))
    new = [word for word in own if not stems(word) & known]
    # A word after an article is most often a noun, and names a subject.
    nouns = re.findall(r"\b(?:[Tt]he|[Aa]n?|of) (\w+)", sentences[index])
    ranked = sorted(new, key=lambda word: -len(word) - 4 * (word in nouns))
    listed = " or ".join(f'"{word}"' for word in new if word in ranked[:_KEYWORDS])
    return listed and f", which does not mention {listed}"


def _least_readable(sentence: str, tokens: Sequence[str], excesses: Array) -> str:
    """The model reads another spelling, so tokens and words are matched by counting letters."""
    words = sentence.split()
    word_ends, token_ends = (
        np.cumsum([sum(map(str.isalnum, part)) for part in parts]) for parts in (words, tokens)
    )
    owners = np.searchsorted(word_ends, token_ends).clip(max=len(words) - 1)
    totals = np.bincount(owners, excesses.clip(min=0), len(words))
    start = int(np.convolve(totals, np.ones(min(_GARBLED, len(words))), "valid").argmax())
    return " ".join(words[start : start + _GARBLED])[: 2 * _QUOTED].rstrip(".,;:")
