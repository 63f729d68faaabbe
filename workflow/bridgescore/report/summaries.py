"""What a run used and what it left out, so that no document goes missing in silence."""

from collections.abc import Sequence

import pandas as pd

from bridgescore.evaluation.shuffles import fewest_sentences

_EXCLUDED = ["corpus", "document", "place", "split", "task", "reason", "detail"]


def coverage(documents: pd.DataFrame) -> pd.DataFrame:
    """Documents and sentences of each corpus and split, by what became of them."""
    used = documents.reason.replace("", "used")
    status = documents.assign(status=used.mask(documents.role == "question", "question"))
    groups = status.groupby(["corpus", "split", "status"], as_index=False)
    return groups.agg(documents=("document", "size"), sentences=("sentences", "sum"))


def excluded(
    documents: pd.DataFrame, copies: pd.DataFrame, shuffles: Sequence[str]
) -> pd.DataFrame:
    """Documents left out of everything, and test documents with no copy under some shuffle.

    `copies` has a row for each corpus, document, shuffle and seed that has a copy.
    """
    rows = documents[documents.reason != ""].assign(task="all").to_dict("records")
    seeds = copies.value_counts(["corpus", "document", "shuffle"]).to_dict()
    every_seed = copies.seed.nunique()
    shuffled = documents[documents.corpus.isin(copies.corpus) & (documents.split == "test")]
    for row in shuffled[shuffled.reason == ""].to_dict("records"):
        for shuffle in shuffles:
            needed = fewest_sentences(shuffle)
            if row["sentences"] < needed:
                why = "too short", f"{row['sentences']} of the {needed} sentences needed"
            elif seeds.get((row["corpus"], row["document"], shuffle), 0) < every_seed:
                why = "no copy", "under some seed, every draw was the original order"
            else:
                continue
            rows.append(row | {"task": shuffle, "reason": why[0], "detail": why[1]})
    return pd.DataFrame(rows, columns=_EXCLUDED)
