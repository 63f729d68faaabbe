"""Every corpus's sentences -> each document's split, or why it is left out."""

from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.corpus.splits import Document, assign, exclusions
from bridgescore.stages import loading


def run(*, sentences: list[Path], settings: dict[str, Any], out: Path) -> None:
    """`settings` holds each corpus's `domain`, its `split` shares and its `min_sentences`."""
    listed = []
    for path in sentences:
        corpus = loading.corpus_of(path, "sentences")
        own = settings[corpus]
        rows = artifacts.read_table(path, "sentences").to_pylist()
        splits = assign([r["group"] for r in rows], [r["split"] for r in rows], **own["split"])
        documents = [as_document(corpus, *pair) for pair in zip(rows, splits, strict=True)]
        reasons = exclusions(documents, own["min_sentences"])
        for row, split, why in zip(rows, splits, reasons, strict=True):
            listed.append(
                {"corpus": corpus, "domain": own["domain"]}
                | {key: row[key] for key in ("document", "place", "group")}
                | {"role": row["role"] or "", "split": split, "sentences": len(row["sentences"])}
                | dict(zip(("reason", "detail"), why or ("", ""), strict=True))
            )
    record = artifacts.provenance("documents", sentences, corpora=settings)
    artifacts.write_table(out, pd.DataFrame(listed), record)


def as_document(corpus: str, row: dict[str, Any], split: str) -> Document:
    """From a row of a sentences file."""
    marks = {key: row[key] for key in ("title", "role", "flaw")}
    return Document(corpus, row["document"], row["group"], split, row["sentences"], **marks)
