"""Find documents that recur in another split, within a corpus or across corpora."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from bridgescore.corpus.recurring import Recurring
from bridgescore.corpus.segmentation import letters, normalise, words
from bridgescore.corpus.splits import SPLITS, Document

Units = Callable[[Document], Iterable[Hashable]]

_PHRASE_WORDS = 8
_SETTLEMENT = re.compile(r"\b(?:a|the) [\w\s]{0,80}?\b(?:city|town) in\b")


def _phrases(document: Document) -> Iterable[Hashable]:
    tokens = words(" ".join(document.sentences))
    return zip(*(tokens[start:] for start in range(_PHRASE_WORDS)), strict=False)


def _title(document: Document) -> Iterable[Hashable]:
    return filter(None, [letters(normalise(document.title or ""))])


def _settlement(document: Document) -> list[Hashable]:
    """The paper's test (Appendix F): the first word of a text that describes a city or town."""
    text = " ".join(document.sentences)
    name = letters(text.partition(" ")[0])
    return [name] if name not in ("", "a", "an", "the") and _SETTLEMENT.search(text) else []


@dataclass(frozen=True)
class Sign:
    units: Units
    share: float  # of the shorter document's units, above which two documents overlap
    boilerplate: float  # a unit in more documents than this is no sign of copying
    reason: str | None = None  # for leaving the less protected document out


# A pair is listed under the first sign that it shows.
SIGNS = {
    "sentences": Sign(lambda d: map(letters, d.sentences), 0.5, 50, "shares most sentences with"),
    "title": Sign(_title, 0, np.inf, "has the title of"),
    "phrases": Sign(_phrases, 0.5, 5, "shares most phrases with"),
    # Neighbouring towns share a paragraph, and many towns a name. These only merit a look.
    "some phrases": Sign(_phrases, 0.2, 5),
    "settlement": Sign(_settlement, 0, np.inf),
}


def overlaps(documents: Iterable[Document]) -> pd.DataFrame:
    """Pairs by position, `checked` and `other`, with their `sign` and share of common `phrases`.

    `other` is in the more protected split.
    """
    hashes = {sign.units: Recurring() for sign in SIGNS.values()}
    splits, names, numbers = [], [], dict[str, int]()
    for document in documents:
        splits.append(SPLITS.index(document.split))
        names.append(numbers.setdefault(document.corpus, len(numbers)))
        for units_of, counter in hashes.items():
            counter.add(np.fromiter(map(hash, units_of(document)), np.int64))
    ranks, corpora = np.array(splits, np.int64), np.array(names)
    compare = cache(lambda units, boilerplate: hashes[units].pairs(ranks, boilerplate))
    shared = {name: compare(sign.units, sign.boilerplate) for name, sign in SIGNS.items()}
    matches = pd.concat(
        frame[frame.share > SIGNS[name].share].assign(sign=name) for name, frame in shared.items()
    )
    matches = matches[
        (matches.sign != "settlement") | (corpora[matches.checked] != corpora[matches.other])
    ]
    matches = matches.drop_duplicates(["checked", "other"]).drop(columns="share")
    phrases = shared["phrases"].rename(columns={"share": "phrases"})
    pairs: pd.DataFrame = matches.merge(phrases, on=["checked", "other"], how="left")
    return pairs.fillna({"phrases": 0.0})
