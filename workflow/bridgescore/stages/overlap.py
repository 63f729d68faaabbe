"""Splits and sentences -> the documents that every result uses, and those that recur."""

import logging
from collections import Counter
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.corpus.overlap import SIGNS, overlaps
from bridgescore.corpus.splits import name_of
from bridgescore.errors import InputError
from bridgescore.stages.split import COLUMNS, as_document

_SIDE = ["corpus", "document", "split"]

log = logging.getLogger(__name__)


def run(
    *, splits: Path, sentences: list[Path], needs: dict[str, Any], out: Path, listing: Path
) -> None:
    """`needs` holds the splits in which each corpus must keep a document."""
    frame = artifacts.read_frame(splits, "documents")
    _require_splits(frame, needs)
    wanted = (frame.reason == "") & (frame.role != "question")
    compared = frame.loc[wanted, _SIDE]
    # `splits` lists the documents of these files, in their order.
    rows = (row for path in sentences for row in artifacts.read_rows(path, "sentences", COLUMNS))
    documents = map(as_document, compared.corpus, compress(rows, wanted), compared.split)
    found = overlaps(documents)
    found["left_out"] = found.sign.isin([name for name, sign in SIGNS.items() if sign.reason])
    for pair in found[found.left_out].drop_duplicates("own").to_dict("records"):
        detail = f"{SIGNS[pair['sign']].reason} {name_of(*compared.iloc[pair['other']])}"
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
