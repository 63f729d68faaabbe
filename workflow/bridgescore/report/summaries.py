"""What a run used and what it left out, so that no document goes missing in silence."""

from collections.abc import Collection, Container, Sequence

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
    documents: pd.DataFrame,
    uncopied: Container[tuple[str, str, str]],
    corpora: Collection[str],
    shuffles: Sequence[str],
) -> pd.DataFrame:
    """Documents left out of everything, and test documents with no copy under some shuffle.

    `uncopied` has each (corpus, document, shuffle) of these `corpora` that a seed has no copy of.
    """
    rows = documents[documents.reason != ""].assign(task="all").to_dict("records")
    shuffled = documents[documents.corpus.isin(corpora) & (documents.split == "test")]
    for row in shuffled[shuffled.reason == ""].to_dict("records"):
        for shuffle in shuffles:
            needed = fewest_sentences(shuffle)
            if row["sentences"] < needed:
                why = "too short", f"{row['sentences']} of the {needed} sentences needed"
            elif (row["corpus"], row["document"], shuffle) in uncopied:
                why = "no copy", "under some seed, every draw was the original order"
            else:
                continue
            rows.append(row | {"task": shuffle, "reason": why[0], "detail": why[1]})
    return pd.DataFrame(rows, columns=_EXCLUDED)
