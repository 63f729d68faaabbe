"""Split sets of questions for the out-of-distribution experiment, and find those that recur."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from bridgescore.arrays import Array
from bridgescore.corpus.fields import is_missing
from bridgescore.store.files import fingerprint
from bridgescore.store.seeding import generator

# A question of any other split is a `repeat` or `unsampled`, and no model sees it.
USED = ("train", "validation", "scrambled", "test")

_TRAINING = 60  # of each 100 rows, as the authors have it, or of each 100 wordings
_SAME_QUESTION, _SAME_WORDING = 0.7, 0.5  # by `likeness`
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def split(rows: pd.DataFrame, by: str, sample: int | None) -> pd.DataFrame:
    """The rows with `group`, `split` and `repeats`, and each validation question scrambled.

    A group is one question or, `by` wordings, the in-distribution questions of one template.
    Of questions that repeat each other a held-out one stays, or else a training one, or else
    that of the first set.
    """
    inside = rows["shift"] == "in"
    table = rows.assign(group=rows.question.map(_lot), split="train")
    trained = inside & (rows.row % 100 < _TRAINING)
    if by == "wordings":
        groups = table.group[inside].groupby(wordings(rows.question[inside].tolist()))
        table.loc[inside, "group"] = groups.transform("min")
        lots = sorted(set(table.group[inside]))
        trained = inside & table.group.isin(lots[: len(lots) * _TRAINING // 100])

    ranked = pd.concat([rows[inside & ~trained], rows[trained], rows[~inside]])
    names = (ranked["set"] + ":" + ranked.row.astype(str)).tolist()
    firsts = [None if at is None else names[at] for at in repeats(ranked.question.tolist())]
    table["repeats"] = pd.Series(firsts, ranked.index, dtype=str)
    table.loc[table.repeats.notna(), "split"] = "repeat"

    for _, members in table[~trained & table.repeats.isna()].groupby("set"):
        lots, held = sorted(set(members.group)), inside[members.index[0]]
        tested = members.group.isin(lots[: len(lots) // 2 if held else sample])
        table.loc[members.index, "split"] = np.where(
            tested, "test", "validation" if held else "unsampled"
        )
    validation = table[table.split == "validation"]
    copies = validation.assign(split="scrambled", question=validation.question.map(_scrambled))
    return pd.concat([table, copies], ignore_index=True)


def final_answer(value: object) -> str:
    """As it is trained on and compared: 18 for 18.0, and for a worked answer that ends #### 18."""
    text = "" if is_missing(value) else str(value).rpartition("####")[2].strip()
    if not re.fullmatch(r"-?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?", text):
        return text
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace(",", "")


def repeats(questions: Sequence[str]) -> Iterator[int | None]:
    """For each question, the first earlier one with the same numbers and mostly the same words."""
    seen: dict[tuple[str, ...], list[tuple[int, set[str]]]] = defaultdict(list)
    for row, question in enumerate(questions):
        words, earlier = _words(question), seen[tuple(_NUMBER.findall(question))]
        same = (at for at, other in earlier if _likeness(words, other) >= _SAME_QUESTION)
        first = next(same, None)
        if first is None:
            earlier.append((row, words))
        yield first


def wordings(questions: Sequence[str]) -> NDArray[np.int32]:
    """A label for each question. Those joined by a chain of like ones share it."""
    links = likeness(questions, questions) >= _SAME_WORDING
    return connected_components(links, directed=False)[1]


def likeness(first: Sequence[str], second: Sequence[str]) -> Array:
    """For each pair, the share of all their words that both have. Numbers are no words."""
    others = list(map(_words, second))
    return np.array([[_likeness(words, other) for other in others] for words in map(_words, first)])


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1.0


def _words(question: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", question.casefold()))


def _lot(question: str) -> str:
    """Sorting by it gives a random order that the questions' texts alone decide."""
    return fingerprint(["draw", question])[:16]


def _scrambled(question: str) -> str:
    words = question.split()
    return " ".join(words[at] for at in generator("scramble", question).permutation(len(words)))
