"""Each document's split, or the reason why it is left out."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bridgescore.corpus.overlap import SIGNS, overlaps
from bridgescore.corpus.splits import Document, assign, exclusions, name_of
from bridgescore.errors import InputError
from bridgescore.store import artifacts, loading

_DOCUMENTS = pa.schema(
    dict.fromkeys(("corpus", "domain", "document", "place", "group", "role", "split"), pa.string())
    | {"sentences": pa.int64(), "reason": pa.string(), "detail": pa.string()}
)
_COLUMNS = ["document", "place", "group", "title", "role", "flaw", "sentences"]
_SIDE = ["corpus", "document", "split"]

log = logging.getLogger(__name__)


def split(*, sentences: list[Path], settings: dict[str, Any], out: Path) -> None:
    """Every corpus's sentences -> each document's split, or why it is left out.

    `settings` holds each corpus's `domain`, its `split` shares and its `min_sentences`.
    """
    record = artifacts.provenance("documents", sentences, corpora=settings)
    rows = (row for path in sentences for row in _listed(path, settings))
    artifacts.write_rows(out, rows, _DOCUMENTS, record)


def _listed(path: Path, settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    corpus = loading.corpus_of(path, "sentences")
    options = settings[corpus]
    given = artifacts.read_table(path, "sentences", ["group", "split"])
    splits = assign(*given.to_pydict().values(), **options["split"])

    def rows() -> Iterator[tuple[dict[str, Any], str]]:
        return zip(artifacts.read_rows(path, "sentences", _COLUMNS), splits, strict=True)

    reasons = exclusions((_as_document(corpus, *pair) for pair in rows()), options["min_sentences"])
    for (row, split), why in zip(rows(), reasons, strict=True):
        yield (
            {"corpus": corpus, "domain": options["domain"]}
            | {key: row[key] for key in ("document", "place", "group")}
            | {"role": row["role"] or "", "split": split, "sentences": len(row["sentences"])}
            | dict(zip(("reason", "detail"), why or ("", ""), strict=True))
        )


def _as_document(corpus: str, row: dict[str, Any], split: str) -> Document:
    """From a row of a sentences file."""
    marks = {key: row[key] for key in ("title", "role", "flaw")}
    return Document(corpus, row["document"], row["group"], split, row["sentences"], **marks)


def overlap(
    *, splits: Path, sentences: list[Path], needs: dict[str, Any], out: Path, listing: Path
) -> None:
    """Splits and sentences -> the documents that every result uses, and those that recur.

    `needs` holds the splits in which each corpus must keep a document.
    """
    frame = artifacts.read_frame(splits, "documents")
    _require_splits(frame, needs)
    wanted = (frame.reason == "") & (frame.role != "question")
    compared = frame.loc[wanted, _SIDE]
    # `splits` lists the documents of these files, in their order.
    rows = (row for path in sentences for row in artifacts.read_rows(path, "sentences", _COLUMNS))
    documents = map(_as_document, compared.corpus, compress(rows, wanted), compared.split)
    matches = overlaps(documents)
    matches["left_out"] = matches.sign.isin([name for name, sign in SIGNS.items() if sign.reason])
    for pair in matches[matches.left_out].drop_duplicates("checked").to_dict("records"):
        detail = f"{SIGNS[pair['sign']].reason} {name_of(*compared.iloc[pair['other']])}"
        frame.loc[compared.index[pair["checked"]], ["reason", "detail"]] = ["overlap", detail]
    for (name, reason), count in Counter(zip(frame.corpus, frame.reason, strict=True)).items():
        if reason:
            log.warning("%s: %d left out (%s); see summary/excluded.csv", name, count, reason)
    _require_splits(frame, needs)
    checked, other = (
        compared.iloc[matches[s]][_SIDE].reset_index(drop=True) for s in ("checked", "other")
    )
    pairs = pd.concat(
        [checked, other.add_prefix("other_"), matches.drop(columns=["checked", "other"])], axis=1
    )
    artifacts.write_table(listing, pairs, artifacts.provenance("overlap", [splits, *sentences]))
    artifacts.write_table(out, frame, artifacts.provenance("documents", [splits, *sentences]))


def _require_splits(documents: pd.DataFrame, needs: dict[str, list[str]]) -> None:
    for corpus, splits in needs.items():
        frame = documents[(documents.corpus == corpus) & (documents.role != "question")]
        for split in splits:
            rows = frame[frame.split == split]
            if (rows.reason == "").any():
                continue
            cause = f"it has {len(frame)} in all (a .txt file is one, unless `format` is `lines`)"
            if len(rows):
                first = rows.iloc[0]
                why = f"{first.reason}: {first.detail}"
                cause = f"all {len(rows)} are left out, as {first.place} is ({why})"
            raise InputError(f"corpus '{corpus}' has no usable {split} document: {cause}")
