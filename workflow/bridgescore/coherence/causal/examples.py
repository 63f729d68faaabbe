"""Passages of a domain, each with the perturbed copies that it is fitted or tested on."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from bridgescore.evaluation.rewrites import Copy, copies

# Of every eight passages, those that get each perturbation. A copy costs a pass or two.
Schedule = Mapping[str, range]
FITTING: Schedule = {
    "shuffle": range(8),
    "stitched": range(0, 8, 2),
    "insertions": range(1, 8, 2),
    "garbled": range(1, 8, 2),
    "reversal": range(0, 8, 4),
    "padding": range(0, 8, 4),
    "synonyms": range(2, 8, 4),
    "salad": range(1),
    "spam": range(2, 3),
    "loop": range(4, 5),
}
TESTING: Schedule = {
    "shuffle": range(4),
    "stitched": range(4),
    **dict.fromkeys(("salad", "spam", "synonyms"), range(2)),
    **dict.fromkeys(("loop", "padding"), range(2, 4)),
}

_SENTENCES, _WORDS = 8, 200  # a passage ends once it has both
_LONG_SENTENCES, _MANY_WORDS = 4, 330  # or both of these


class Example(NamedTuple):
    passage: int
    copy: Copy


def opening(sentences: Sequence[str]) -> Sequence[str]:
    """As much of a document as is worth its cost in fitting."""
    for count, words in enumerate(accumulate(len(s.split()) for s in sentences), 1):
        if (count >= _SENTENCES and words >= _WORDS) or (
            count >= _LONG_SENTENCES and words >= _MANY_WORDS
        ):
            return sentences[:count]
    return sentences


def examples(
    passages: Sequence[Sequence[str]], schedule: Schedule, *, testing: bool
) -> Iterator[Example]:
    """Each passage's original comes before its copies."""
    for number, sentences in enumerate(passages):
        names = [name for name, turns in schedule.items() if number % 8 in turns]
        donors = [*passages[:number], *passages[number + 1 :]]
        for copy in copies(sentences, donors, names, testing=testing):
            yield Example(number, copy)
