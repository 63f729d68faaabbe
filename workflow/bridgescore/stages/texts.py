"""From sources to texts, and from texts to sentences."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore.corpus import configured
from bridgescore.corpus.entries import require
from bridgescore.corpus.passages import passages
from bridgescore.corpus.segmentation import SEGMENTER, encodable
from bridgescore.corpus.sentences import sentences
from bridgescore.store import artifacts

_TEXT_COLUMNS = ("id", "group", "split", "place", "title", "role", "flaw", "text", "form")
_TEXTS = pa.schema([*((name, pa.string()) for name in _TEXT_COLUMNS), ("rating", pa.float64())])
_OF_THE_TEXT = ("group", "split", "place", "title", "role", "flaw")
_SENTENCES = pa.schema(
    [(name, pa.string()) for name in ("document", "text_id", *_OF_THE_TEXT)]
    + [(name, pa.list_(pa.int64())) for name in ("starts", "ends")]
    + [("sentences", pa.list_(pa.string())), ("rating", pa.float64())]
)

log = logging.getLogger(__name__)


def read(*, settings: dict[str, Any], out: Path) -> None:
    """A corpus's sources -> one table of texts."""
    paths = list(map(configured.path_of, settings["sources"]))
    for path in paths:
        require(path)
    record = artifacts.provenance("texts", paths, **settings)
    artifacts.write_rows(out, _text_rows(settings["sources"]), _TEXTS, record)


def _text_rows(sources: list[dict[str, Any]]) -> Iterator[dict[str, object]]:
    uses: Counter[str] = Counter()
    for source in sources:
        for text in configured.texts(source):
            identifier = name = encodable(str(text.id))
            while uses[identifier]:
                uses[name] += 1
                identifier = f"{name}~{uses[name]}"
            if identifier != name:
                log.info("%s: the id %s is taken, so this is %s", text.place, name, identifier)
            uses[identifier] += 1
            yield (
                {
                    "id": identifier,
                    "group": encodable(text.group or identifier),
                    "split": source.get("split", text.split),
                    "place": encodable(text.place),
                    "title": text.title and encodable(text.title),
                    "role": text.role,
                    "flaw": text.flaw,
                    "text": encodable(text.text),
                    "form": text.form,
                    "rating": configured.rating(text, source.get("rating_field")),
                }
            )
    log.info("%d texts", len(uses))


def segment(*, corpus: str, texts: Path, settings: dict[str, Any], out: Path) -> None:
    """Texts -> documents, each a list of sentences with their offsets in the text."""
    record = artifacts.provenance(
        "sentences", [texts], corpus=corpus, segmenter=SEGMENTER, **settings
    )
    artifacts.write_rows(out, _documents(texts, settings), _SENTENCES, record)


def _documents(texts: Path, settings: dict[str, Any]) -> Iterator[dict[str, object]]:
    documents = count = 0
    for row in artifacts.read_rows(texts, "texts"):
        name, segments = row["id"], sentences(row["text"], row["form"], settings["language"])
        parts = {name: segments}
        if settings.get("passages"):
            runs = passages(name, len(segments), **settings["passages"])
            parts = {f"{name}#{n}": segments[r.start : r.stop] for n, r in enumerate(runs, 1)}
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
