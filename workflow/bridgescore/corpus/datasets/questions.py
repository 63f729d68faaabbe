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

    table = _with_repeats(table, [inside & ~trained, trained, ~inside])
    for _, members in table[~trained & table.repeats.isna()].groupby("set"):
        lots, held = sorted(set(members.group)), inside[members.index[0]]
        tested = members.group.isin(lots[: len(lots) // 2 if held else sample])
        table.loc[members.index, "split"] = np.where(
            tested, "test", "validation" if held else "unsampled"
        )
    return _with_scrambled(table)


def split_groups(rows: pd.DataFrame, sample: int | None) -> pd.DataFrame:
    """The same for a task whose shifted sets have validation questions too.

    A group is what the source says, or else one wording. Of those that are not trained on, each
    set gives half to validation and half to the test, with at most `sample` questions in each.
    """
    inside = rows["shift"] == "in"
    table = _with_repeats(rows.assign(split="train"), [inside, ~inside])
    table["group"] = table.group.astype(str)
    for _, members in table[table.repeats.isna()].groupby("set"):
        draws = members.question.map(_lot)
        if members.group.notna().all():
            groups = members.group.map(_lot)
        else:
            groups = draws.groupby(wordings(members.question.tolist())).transform("min").map(_lot)
        lots = sorted(set(groups))
        held = lots[len(lots) * _TRAINING // 100 :] if inside[members.index[0]] else lots
        table.loc[members.index, "group"] = groups
        for name, chosen in (("validation", held[1::2]), ("test", held[::2])):
            drawn = draws[groups.isin(chosen)].sort_values().index
            table.loc[drawn, "split"] = "unsampled"
            table.loc[drawn[:sample], "split"] = name
    return _with_scrambled(table)


def _with_repeats(table: pd.DataFrame, ranks: Sequence["pd.Series[bool]"]) -> pd.DataFrame:
    """Of questions that repeat each other, the one in the first of `ranks` stays."""
    ranked = pd.concat([table[rank] for rank in ranks])
    names = (ranked["set"] + ":" + ranked.row.astype(str)).tolist()
    firsts = [None if at is None else names[at] for at in repeats(ranked.question.tolist())]
    table = table.assign(repeats=pd.Series(firsts, ranked.index, dtype=str))
    return table.assign(split=table.split.where(table.repeats.isna(), "repeat"))


def _with_scrambled(table: pd.DataFrame) -> pd.DataFrame:
    validation = table[(table.split == "validation") & (table["shift"] == "in")]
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
