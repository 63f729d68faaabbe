"""Passages of a domain, each with the perturbed copies that it is fitted or tested on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from bridgescore.coherence.causal.features import Features, joined, window_features, wording
from bridgescore.coherence.causal.reading import Reading
from bridgescore.coherence.interface import Documents
from bridgescore.evaluation.rewrites import FOREIGN, START, Copy, copies
from bridgescore.evaluation.shuffles import ORIGINAL

# What `coherence` must tell from undamaged text.
DEGRADING = "shuffle", "salad", "loop", "spam", "stitched"

# Of every eight passages, those that get each perturbation. A copy costs a pass or two.
Schedule = Mapping[str, range]
PROBING: Schedule = {
    "shuffle": range(8),
    "stitched": range(0, 8, 2),
    "insertions": range(1, 8, 2),
    "garbled": range(1, 8, 2),
    "reversal": range(0, 8, 4),
}
FITTING: Schedule = {**PROBING, "salad": range(1), "spam": range(2, 3), "loop": range(4, 5)}
DISTILLING: Schedule = {"garbled": range(1, 8, 2), "salad": range(1), "spam": range(2, 3)}
TESTING: Schedule = {
    "shuffle": range(8),
    "stitched": range(0, 8, 4),
    "salad": range(1, 2),
    "loop": range(2, 3),
    "spam": range(3, 4),
    "synonyms": range(5, 6),
    "padding": range(6, 7),
}

_STARTS = 2, 3, 5  # sentences
_SENTENCES, _WORDS = 8, 200  # a passage ends once it has both
_LONG_SENTENCES, _MANY_WORDS = 4, 330  # or both of these


class Example(NamedTuple):
    """A passage or a copy of it, once it has been read."""

    domain: str
    passage: int
    perturbation: str
    features: Features  # with each sentence's `origin` in the passage, and whether it is `intact`


def opening(sentences: Sequence[str]) -> Sequence[str]:
    """As much of a document as is worth its cost in fitting."""
    for count, words in enumerate(accumulate(len(s.split()) for s in sentences), 1):
        if (count >= _SENTENCES and words >= _WORDS) or (
            count >= _LONG_SENTENCES and words >= _MANY_WORDS
        ):
            return sentences[:count]
    return sentences


def openings(sentences: Sequence[str]) -> Iterator[Sequence[str]]:
    """A whole document, cut into passages of that size. A short rest is dropped."""
    while len(sentences) >= _LONG_SENTENCES:
        yield (passage := opening(sentences))
        sentences = sentences[len(passage) :]


def within(sentences: Sequence[str], words: int) -> Sequence[str]:
    """The first sentences, up to so many words; but two at least."""
    totals = accumulate(len(sentence.split()) for sentence in sentences)
    return sentences[: max(sum(total <= words for total in totals), 2)]


def scheduled(
    passages: Documents, schedule: Schedule, *, testing: bool
) -> Iterator[tuple[int, Copy]]:
    """Each copy with its passage's number. The original comes first."""
    for number, sentences in enumerate(passages):
        names = [name for name, turns in schedule.items() if number % 8 in turns]
        donors = [*passages[:number], *passages[number + 1 :]]
        for copy in copies(sentences, donors, names, testing=testing):
            yield number, copy


def read(
    domain: str, listed: Sequence[tuple[int, Copy]], readings: Iterable[tuple[int, Reading]]
) -> Iterator[Example]:
    """From a `Reader`'s windows of the copies. Each original is followed by a few of its starts.

    Those cost no pass, and calibrate the score of short texts.
    """
    original: Sequence[str] = []
    for number, group in groupby(readings, itemgetter(0)):
        (passage, copy), windows = listed[number], [reading for _, reading in group]
        original = copy.sentences if copy.perturbation == ORIGINAL else original
        pairs = zip(copy.origins, copy.sentences, strict=True)
        labels = {
            "origin": np.array(copy.origins, float),
            "intact": np.array(
                [at != FOREIGN and original[at] == text for at, text in pairs], float
            ),
        }
        features = joined(map(window_features, windows)) | wording(copy.sentences) | labels
        yield Example(domain, passage, copy.perturbation, features)
        for count in _STARTS if copy.perturbation == ORIGINAL else ():
            if count < len(windows[0]):
                start = {name: values[:count] for name, values in features.items()}
                yield Example(
                    domain, passage, START, start | window_features(windows[0].first(count))
                )
