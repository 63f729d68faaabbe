"""Find documents that recur in another split, within a corpus or across corpora."""

import functools
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bridgescore.corpus.segmentation import letters, normalise
from bridgescore.corpus.splits import SPLITS, Document

Units = Callable[[Document], Iterable[Hashable]]

_PHRASE_WORDS = 8
_SETTLEMENT = re.compile(r"\b(?:a|the) [\w\s]{0,80}?\b(?:city|town) in\b")


def _phrases(document: Document) -> Iterable[Hashable]:
    words = re.findall(r"[^\W_]+", " ".join(document.sentences).casefold())
    return zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False)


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


def overlaps(documents: Sequence[Document]) -> pd.DataFrame:
    """Pairs by position, `own` and `other`, with their `sign` and share of common `phrases`.

    `other` is in the more protected split.
    """
    compare = functools.cache(functools.partial(_shared, documents))
    shared = {name: compare(sign.units, sign.boilerplate) for name, sign in SIGNS.items()}
    found = pd.concat(
        frame[frame.share > SIGNS[name].share].assign(sign=name) for name, frame in shared.items()
    )
    corpora = np.array([document.corpus for document in documents])
    found = found[(found.sign != "settlement") | (corpora[found.own] != corpora[found.other])]
    found = found.drop_duplicates(["own", "other"]).drop(columns="share")
    phrases = shared["phrases"].rename(columns={"share": "phrases"})
    pairs: pd.DataFrame = found.merge(phrases, on=["own", "other"], how="left")
    return pairs.fillna({"phrases": 0.0})


def _shared(documents: Sequence[Document], units_of: Units, boilerplate: float) -> pd.DataFrame:
    units = [np.unique(np.fromiter(map(hash, units_of(d)), np.int64)) for d in documents]
    sizes = np.array([len(own) for own in units])
    ranks = np.array([SPLITS.index(document.split) for document in documents])
    _, unit, holders = np.unique(np.concatenate(units), return_inverse=True, return_counts=True)
    frame = pd.DataFrame({"unit": unit, "own": np.repeat(np.arange(len(documents)), sizes)})
    frame = frame[(holders[unit] > 1) & (holders[unit] <= boilerplate)]
    pairs = frame.merge(frame.rename(columns={"own": "other"}), on="unit")
    pairs = pairs[ranks[pairs.own] > ranks[pairs.other]]
    counts = pairs.groupby(["own", "other"], as_index=False).agg(share=("unit", "size"))
    return counts.assign(share=counts.share / np.minimum(sizes[counts.own], sizes[counts.other]))
