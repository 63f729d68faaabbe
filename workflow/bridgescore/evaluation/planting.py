"""Plant faults at known places in a sound text, to train and test the findings of `explain`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bridgescore.evaluation.rewrites import parted

# The labels beside the kinds of fault. A marked sentence is one that a reader objected to.
SOUND, UNSURE, MARKED = "sound", "unsure", "marked"

_FEWEST_WORDS = 5  # of a sentence that is planted
_NEAREST = 3  # sentences that a moved one passes, at least


class Labelled(NamedTuple):
    text: str
    label: str = SOUND
    after_heading: bool = False
    origin: int = -1  # its index in the sound text


@dataclass
class _Copy:
    sentences: list[Labelled]
    donors: Sequence[Sequence[str]]  # other texts of the genre
    random: np.random.Generator
    testing: bool

    def place(self, allowed: Callable[[int], object]) -> int:
        """With no fault or heading beside it. Raises IndexError if there is none."""
        clear = [s.label == SOUND and not s.after_heading for s in self.sentences]
        places = [
            index
            for index in range(len(clear) + 1)
            if all(clear[max(index - 2, 0) : index + 2]) and allowed(index)
        ]
        return int(self.random.permutation(places)[0])

    def sentence(self, first: int = 0) -> int:
        count = len(self.sentences)
        return self.place(lambda at: first <= at < count and _is_long(self.sentences[at].text))

    def foreign(self, count: int) -> Sequence[str]:
        """Consecutive sentences of another text."""
        donor = self.donors[int(self.random.integers(len(self.donors)))]
        start = self.random.permutation([at for at, text in enumerate(donor) if _is_long(text)])[0]
        return donor[start : start + count]


def _is_long(text: str) -> bool:
    return len(text.split()) >= _FEWEST_WORDS


def _off_topic(copy: _Copy) -> None:
    """In training, it is sometimes the first of a few."""
    count = 1 if copy.testing else copy.random.choice([1, 2, 3], p=[0.85, 0.1, 0.05])
    (first, *rest), place = copy.foreign(count), copy.place(bool)
    copy.sentences[place:place] = [Labelled(first, "off-topic")] + [
        Labelled(text, UNSURE) for text in rest
    ]


def _out_of_order(copy: _Copy) -> None:
    source, sentences = copy.sentence(), copy.sentences
    place = copy.place(lambda at: at and not source - _NEAREST < at <= source + _NEAREST)
    moved = sentences[source]._replace(label="out-of-order")
    if source + 1 < len(sentences):  # it has lost the sentence that it followed
        sentences[source + 1] = sentences[source + 1]._replace(label=UNSURE)
    del sentences[source]
    sentences.insert(place - (place > source), moved)


def _repeat(copy: _Copy) -> None:
    """Word for word; or in half of the cases with an opener, and with a word left out."""
    source = copy.sentence()
    words, end = parted(copy.sentences[source].text)
    if copy.random.random() < 0.5:
        if len(words) >= 2 * _FEWEST_WORDS:
            del words[copy.random.integers(1, len(words))]
        opener = copy.random.choice(["Again,", "In other words,", "Also,", "As noted,", "Indeed,"])
        words = [str(opener), words[0].lower(), *words[1:]]
    place = copy.place(lambda at: at > source)
    copy.sentences.insert(place, Labelled(" ".join(words) + end, "repeat"))


def _garbled(copy: _Copy) -> None:
    """Its words are shuffled, wholly or in one half; or a quarter are replaced, or misspelled."""
    place, random = copy.sentence(first=1), copy.random
    sound, end = parted(copy.sentences[place].text)
    words, style = list(sound), random.integers(4)
    if style < 2:
        size = len(words) if style == 0 else min(max(len(words) // 2, _FEWEST_WORDS), len(words))
        start = random.integers(len(words) - size + 1)
        words[start : start + size] = random.permutation(words[start : start + size]).tolist()
    else:
        others = " ".join(copy.foreign(1)[0] for _ in range(5)).split()
        longer = [at for at, word in enumerate(words) if style == 2 or len(word) > 3]
        for at in random.permutation(longer)[: max(len(words) // 4, 2)]:
            misspelled = "".join(random.permutation(list(words[at])))
            words[at] = str(random.choice(others)).rstrip(".!?") if style == 2 else misspelled
    if words == sound:
        raise IndexError
    text = " ".join(words) + end
    copy.sentences[place] = copy.sentences[place]._replace(text=text, label="garbled")


_FAULTS = {
    "off-topic": _off_topic,
    "out-of-order": _out_of_order,
    "repeat": _repeat,
    "garbled": _garbled,
}


def planted(
    sound: Sequence[Labelled],
    kinds: Sequence[str],
    donors: Sequence[Sequence[str]],
    random: np.random.Generator,
    *,
    testing: bool,
) -> list[Labelled]:
    """With a fault of each of the `kinds`, as far as there is room to keep them apart."""
    copy = _Copy(list(sound), donors, random, testing)
    for kind in kinds:
        try:
            _FAULTS[kind](copy)
        except IndexError:
            continue
    return copy.sentences
