"""Texts -> documents, each a list of sentences with their offsets in the text."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.corpus.passages import passages
from bridgescore.corpus.segmentation import SEGMENTER
from bridgescore.corpus.sentences import sentences

log = logging.getLogger(__name__)

_OF_THE_TEXT = ("group", "split", "place", "title", "role", "flaw")
SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("document", "text_id", *_OF_THE_TEXT)]
    + [(name, pa.list_(pa.int64())) for name in ("starts", "ends")]
    + [("sentences", pa.list_(pa.string())), ("rating", pa.float64())]
)


def run(*, corpus: str, texts: Path, settings: dict[str, Any], out: Path) -> None:
    record = artifacts.provenance(
        "sentences", [texts], corpus=corpus, segmenter=SEGMENTER, **settings
    )
    artifacts.write_rows(out, _documents(texts, settings), SCHEMA, record)


def _documents(texts: Path, settings: dict[str, Any]) -> Iterator[dict[str, object]]:
    documents = count = 0
    for row in artifacts.read_rows(texts, "texts"):
        name, found = row["id"], sentences(row["text"], row["form"], settings["language"])
        parts = {name: found}
        if settings.get("passages"):
            runs = passages(name, len(found), **settings["passages"])
            parts = {f"{name}#{n}": found[r.start : r.stop] for n, r in enumerate(runs, 1)}
        for document, part in parts.items():
            documents, count = documents + 1, count + len(part)
            yield (
                {key: row[key] for key in (*_OF_THE_TEXT, "rating")}
                | {
                    "document": document,
                    "text_id": name,
                    "starts": [sentence.start for sentence in part],
                    "ends": [sentence.end for sentence in part],
                    "sentences": [sentence.text for sentence in part],
                }
            )
    log.info("%d documents, %d sentences", documents, count)
