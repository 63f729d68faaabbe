"""Perturbations that may change a document's words, and so give a copy as text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bridgescore.corpus.segmentation import words
from bridgescore.evaluation import wordlists
from bridgescore.evaluation.shuffles import ORIGINAL
from bridgescore.store.seeding import generator

START = "start"  # in place of a perturbation: the first sentences of a passage
FOREIGN = -1  # the origin of a sentence that is not from the document

_INSERTED, _GARBLED = 0.3, 0.7  # shares of a copy's sentences
_KEYWORDS = 12

Sentences = Sequence[str]
Rewritten = list[tuple[int, str]]  # each sentence with its origin


class Copy(NamedTuple):
    perturbation: str
    origins: list[int]  # each sentence's index in the original
    sentences: list[str]


@dataclass(frozen=True)
class _Material:
    sentences: Sentences
    donors: Sequence[Sentences]  # other documents of its domain
    random: np.random.Generator
    testing: bool

    def taken(self, order: Sequence[int]) -> Rewritten:
        return [(int(index), self.sentences[index]) for index in order]

    def one_of(self, items: Sequence[str]) -> str:
        return items[int(self.random.integers(len(items)))]

    def phrase(self, phrases: Sequence[str]) -> str:
        return self.one_of(phrases[self.testing :: 2])

    def foreign(self, count: int) -> Rewritten:
        """Each from another donor, as far as there are enough."""
        donors = np.resize(self.random.permutation(len(self.donors)), count)
        return [(FOREIGN, self.one_of(self.donors[donor])) for donor in donors.tolist()]


def _shuffle(material: _Material) -> Rewritten:
    same = order = list(range(len(material.sentences)))
    while order == same:
        order = material.random.permutation(same).tolist()
    return material.taken(order)


def _reversal(material: _Material) -> Rewritten:
    return material.taken(range(len(material.sentences))[::-1])


def _stitched(material: _Material) -> Rewritten:
    return material.foreign(len(material.sentences))


def _insertions(material: _Material) -> Rewritten:
    copy = material.taken(range(len(material.sentences)))
    for sentence in material.foreign(max(round(_INSERTED * len(copy)), 1)):
        copy.insert(material.random.integers(1, len(copy) + 1), sentence)
    return copy


def _salad(material: _Material) -> Rewritten:
    """The words of each sentence in a random order."""
    return [
        (index, " ".join(material.random.permutation(body)) + end)
        for index, (body, end) in enumerate(map(parted, material.sentences))
    ]


def _garbled(material: _Material) -> Rewritten:
    """In most sentences a few words are replaced, dropped, doubled or moved."""
    random, copy = material.random, []
    vocabulary = " ".join(material.one_of(donor) for donor in material.donors).split()
    vocabulary += " ".join(material.sentences).split()
    for index, sentence in enumerate(material.sentences):
        body, end = parted(sentence)
        if random.random() < _GARBLED:
            for fault in random.integers(6, size=1 + random.binomial(len(body), 0.1)):
                at, to = random.integers(len(body), size=2)
                if fault < 3:
                    body[at] = material.one_of(vocabulary).rstrip(".!?")
                elif fault == 3 and len(body) > 2:
                    del body[at : at + min(random.integers(1, 4), len(body) - 2)]
                else:
                    body.insert(to, body[at] if fault == 4 else body.pop(at))
            sentence = " ".join(body) + end
        copy.append((index, sentence))
    return copy


def _loop(material: _Material) -> Rewritten:
    """From somewhere in the first two thirds, the last one to three sentences recur."""
    count = len(material.sentences)
    cut = int(material.random.integers(1, max(2 * count // 3, 1) + 1))
    span = range(max(cut - int(material.random.integers(1, 4)), 0), cut)
    return material.taken([*range(cut), *np.resize(span, count - cut)])


def _spam(material: _Material) -> Rewritten:
    """Advertisements and lists, filled with a dozen of the document's longer words."""
    vocabulary = sorted(set(words(" ".join(material.sentences))) or {"text"})
    keywords = material.random.permutation([w for w in vocabulary if len(w) > 4] or vocabulary)[
        :_KEYWORDS
    ]
    templates = [material.phrase(wordlists.ADVERTISEMENTS) for _ in material.sentences]
    return [
        (FOREIGN, template.format(*material.random.choice(keywords, 8)).capitalize())
        for template in templates
    ]


def _synonyms(material: _Material) -> Rewritten:
    """Short words give way to longer ones: a drawn share of them, from a third to all."""
    share = material.random.uniform(1 / 3, 1)

    def longer(match: re.Match[str]) -> str:
        replaced = match[0] in wordlists.SYNONYMS and material.random.random() < share
        return wordlists.SYNONYMS[match[0]] if replaced else match[0]

    return [
        (index, re.sub(r"[\w']+", longer, sentence))
        for index, sentence in enumerate(material.sentences)
    ]


def _padding(material: _Material) -> Rewritten:
    """Empty openers before some sentences, empty sentences between them, or both. None recurs."""
    random, copy = material.random, material.taken(range(len(material.sentences)))
    style, count = random.integers(3), max(len(copy) // 3, 1)
    if style != 0:
        openers = random.permutation(wordlists.OPENERS[material.testing :: 2])
        for at, opener in zip(random.permutation(len(copy))[:count], openers, strict=False):
            sentence = material.sentences[at]
            copy[at] = int(at), f"{opener} {sentence[:1].lower()}{sentence[1:]}"
    if style != 1:
        for filler in random.permutation(wordlists.FILLERS[material.testing :: 2])[:count]:
            copy.insert(random.integers(1, len(copy) + 1), (FOREIGN, str(filler)))
    return copy


def parted(sentence: str) -> tuple[list[str], str]:
    """Its words, and the punctuation that ends it."""
    body = sentence.rstrip(".!?\"') ")
    return body.split() or [sentence], sentence[len(body) :] if body else ""


REWRITES: dict[str, Callable[[_Material], Rewritten]] = {
    "shuffle": _shuffle,
    "reversal": _reversal,
    "stitched": _stitched,
    "insertions": _insertions,
    "salad": _salad,
    "garbled": _garbled,
    "loop": _loop,
    "spam": _spam,
    "synonyms": _synonyms,
    "padding": _padding,
}


def copies(
    sentences: Sentences, donors: Sequence[Sentences], names: Sequence[str], *, testing: bool
) -> list[Copy]:
    """The original, of two or more sentences, and a copy for each name. The text is the seed."""
    result = [Copy(ORIGINAL, list(range(len(sentences))), list(sentences))]
    for number, name in enumerate(names):
        random = generator("rewrites", name, names[:number].count(name), *sentences)
        origins, texts = zip(
            *REWRITES[name](_Material(sentences, donors, random, testing)), strict=True
        )
        result.append(Copy(name, list(origins), list(texts)))
    return result
