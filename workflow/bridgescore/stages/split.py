"""Every corpus's sentences -> each document's split, or why it is left out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.corpus.splits import Document, assign, exclusions
from bridgescore.stages import loading

SCHEMA = pa.schema(
    dict.fromkeys(("corpus", "domain", "document", "place", "group", "role", "split"), pa.string())
    | {"sentences": pa.int64(), "reason": pa.string(), "detail": pa.string()}
)
COLUMNS = ["document", "place", "group", "title", "role", "flaw", "sentences"]


def run(*, sentences: list[Path], settings: dict[str, Any], out: Path) -> None:
    """`settings` holds each corpus's `domain`, its `split` shares and its `min_sentences`."""
    record = artifacts.provenance("documents", sentences, corpora=settings)
    rows = (row for path in sentences for row in _listed(path, settings))
    artifacts.write_rows(out, rows, SCHEMA, record)


def _listed(path: Path, settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    corpus = loading.corpus_of(path, "sentences")
    own = settings[corpus]
    given = artifacts.read_table(path, "sentences", ["group", "split"])
    splits = assign(*given.to_pydict().values(), **own["split"])

    def rows() -> Iterator[tuple[dict[str, Any], str]]:
        return zip(artifacts.read_rows(path, "sentences", COLUMNS), splits, strict=True)

    reasons = exclusions((as_document(corpus, *pair) for pair in rows()), own["min_sentences"])
    for (row, split), why in zip(rows(), reasons, strict=True):
        yield (
            {"corpus": corpus, "domain": own["domain"]}
            | {key: row[key] for key in ("document", "place", "group")}
            | {"role": row["role"] or "", "split": split, "sentences": len(row["sentences"])}
            | dict(zip(("reason", "detail"), why or ("", ""), strict=True))
        )


def as_document(corpus: str, row: dict[str, Any], split: str) -> Document:
    """From a row of a sentences file."""
    marks = {key: row[key] for key in ("title", "role", "flaw")}
    return Document(corpus, row["document"], row["group"], split, row["sentences"], **marks)
