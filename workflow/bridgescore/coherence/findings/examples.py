"""Passages of a domain, each with the copies in which faults are planted."""

from collections.abc import Iterator, Sequence

import numpy as np

from bridgescore.coherence.causal.examples import within
from bridgescore.coherence.interface import KINDS, Documents
from bridgescore.evaluation.planting import Labelled, planted
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.store.seeding import generator

Copies = Iterator[tuple[str, list[Labelled]]]  # each with its perturbation

_FEWEST_WORDS, _FEWEST_SENTENCES = 120, 3
_COPIES, _SPACING = 3, 4  # of a training passage; and its sentences for each fault
# A rule finds the repeats, so the classifier needs none.
_TRAINED = "off-topic", "out-of-order", "garbled", "out-of-order", "off-topic"


def for_training(sentences: Sequence[str], donors: Documents, words: int) -> Copies:
    """Of any length, with many faults. Some change the subject at a heading, which is no fault."""
    random = generator("planting", *sentences)
    words = int(random.integers(min(_FEWEST_WORDS, words), words + 1))
    sections = [sentences]
    if random.random() < 0.25:
        sections.append(donors[int(random.integers(len(donors)))])
        donors = [donor for donor in donors if donor is not sections[1]] or donors
    sound = [
        Labelled(text, after_heading=bool(number and not index))
        for number, section in enumerate(sections)
        for index, text in enumerate(_start(section, words // len(sections)))
    ]
    sound = [sentence._replace(origin=index) for index, sentence in enumerate(sound)]
    yield ORIGINAL, sound
    for _ in range(_COPIES):
        kinds = np.resize(random.permutation(_TRAINED), len(sound) // _SPACING + 1).tolist()
        yield "planted", planted(sound, kinds, donors, random, testing=False)


def for_testing(sentences: Sequence[str], donors: Documents, words: int) -> Copies:
    """A copy with one fault of each kind for which the passage has room."""
    sound = [Labelled(text, origin=at) for at, text in enumerate(_start(sentences, words))]
    yield ORIGINAL, sound
    for kind in KINDS:
        copy = planted(sound, [kind], donors, generator(kind, *sentences), testing=True)
        if copy != sound:
            yield kind, copy


def _start(sentences: Sequence[str], words: int) -> Sequence[str]:
    return sentences[: max(len(within(sentences, words)), _FEWEST_SENTENCES)]
