"""Splits and sentences -> the documents that every result uses, and those that recur."""

import logging
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.corpus.overlap import SIGNS, overlaps
from bridgescore.errors import InputError
from bridgescore.stages import loading
from bridgescore.stages.split import as_document

_SIDE = ["corpus", "document", "split"]

log = logging.getLogger(__name__)


def run(
    *, splits: Path, sentences: list[Path], needs: dict[str, Any], out: Path, listing: Path
) -> None:
    """`needs` holds the splits in which each corpus must keep a document."""
    frame = artifacts.read_frame(splits, "documents")
    rows = {
        (corpus, row["document"]): row
        for path in sentences
        for corpus in [loading.corpus_of(path, "sentences")]
        for row in artifacts.read_table(path, "sentences").to_pylist()
    }
    _require_splits(frame, needs)
    compared = frame[(frame.reason == "") & (frame.role != "question")]
    documents = [as_document(c, rows[c, d], split) for c, d, split in compared[_SIDE].to_numpy()]
    found = overlaps(documents)
    found["left_out"] = found.sign.isin([name for name, sign in SIGNS.items() if sign.reason])
    for pair in found[found.left_out].drop_duplicates("own").to_dict("records"):
        detail = f"{SIGNS[pair['sign']].reason} {documents[pair['other']].name}"
        frame.loc[compared.index[pair["own"]], ["reason", "detail"]] = ["overlap", detail]
    for (name, reason), count in Counter(zip(frame.corpus, frame.reason, strict=True)).items():
        if reason:
            log.warning("%s: %d left out (%s); see summary/excluded.csv", name, count, reason)
    _require_splits(frame, needs)
    own, other = (compared.iloc[found[s]][_SIDE].reset_index(drop=True) for s in ("own", "other"))
    pairs = pd.concat(
        [own, other.add_prefix("other_"), found.drop(columns=["own", "other"])], axis=1
    )
    artifacts.write_table(listing, pairs, artifacts.provenance("overlap", [splits, *sentences]))
    artifacts.write_table(out, frame, artifacts.provenance("documents", [splits, *sentences]))


def _require_splits(documents: pd.DataFrame, needs: dict[str, list[str]]) -> None:
    for corpus, splits in needs.items():
        frame = documents[(documents.corpus == corpus) & (documents.role != "question")]
        for split in splits:
            own = frame[frame.split == split]
            if (own.reason == "").any():
                continue
            cause = f"it has {len(frame)} in all (a .txt file is one, unless `format` is `lines`)"
            if len(own):
                first = own.iloc[0]
                why = f"{first.reason}: {first.detail}"
                cause = f"all {len(own)} are left out, as {first.place} is ({why})"
            raise InputError(f"corpus '{corpus}' has no usable {split} document: {cause}")
