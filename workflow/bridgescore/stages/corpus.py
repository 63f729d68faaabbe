"""From sources to texts and sentences, and to the split of each document."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bridgescore.corpus import configured
from bridgescore.corpus import download as downloads
from bridgescore.corpus.entries import require
from bridgescore.corpus.overlap import SIGNS, overlaps
from bridgescore.corpus.segmentation import SEGMENTER, encodable
from bridgescore.corpus.sentences import all_sentences
from bridgescore.corpus.splits import Document, assign, exclusions, name_of, passages
from bridgescore.errors import InputError
from bridgescore.store import artifacts, loading, records

_TEXT_COLUMNS = ("id", "group", "split", "place", "title", "role", "flaw", "text", "form")
_OPTIONAL = [("rating", pa.float64()), ("source", pa.string())]
_TEXTS = pa.schema([*((name, pa.string()) for name in _TEXT_COLUMNS), *_OPTIONAL])
_OF_THE_TEXT = ("group", "split", "place", "title", "role", "flaw")
_SENTENCES = pa.schema(
    [(name, pa.string()) for name in ("document", "text_id", *_OF_THE_TEXT)]
    + [(name, pa.list_(pa.int64())) for name in ("starts", "ends")]
    + [("sentences", pa.list_(pa.string())), *_OPTIONAL]
)
_DOCUMENTS = pa.schema(
    dict.fromkeys(("corpus", "domain", "document", "place", "group", "role", "split"), pa.string())
    | {"sentences": pa.int64(), "reason": pa.string(), "detail": pa.string()}
)
_COLUMNS = ["document", "place", "group", "title", "role", "flaw", "sentences"]
_SIDE = ["corpus", "document", "split"]

log = logging.getLogger(__name__)


def read(*, settings: dict[str, Any], out: Path) -> None:
    """A corpus's sources -> one table of texts."""
    paths = list(map(configured.path_of, settings["sources"]))
    for path in paths:
        require(path)
    record = records.provenance("texts", paths, **settings)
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
                    "source": text.source and encodable(text.source),
                }
            )
    log.info("%d texts", len(uses))


def segment(*, corpus: str, texts: Path, settings: dict[str, Any], out: Path) -> None:
    """Texts -> documents, each a list of sentences with their offsets in the text."""
    record = records.provenance(
        "sentences", [texts], corpus=corpus, segmenter=SEGMENTER, **settings
    )
    artifacts.write_rows(out, _documents(texts, settings), _SENTENCES, record)


def _documents(texts: Path, settings: dict[str, Any]) -> Iterator[dict[str, object]]:
    documents = count = 0
    for row in artifacts.read_rows(texts, "texts"):
        name = row["id"]
        segments = all_sentences(row["text"], row["form"], settings["language"], row["place"])
        parts = {name: segments}
        if settings.get("passages"):
            runs = passages(name, len(segments), **settings["passages"])
            parts = {f"{name}#{n}": segments[r.start : r.stop] for n, r in enumerate(runs, 1)}
        for document, part in parts.items():
            documents, count = documents + 1, count + len(part)
            yield (
                {key: row.get(key) for key in (*_OF_THE_TEXT, *dict(_OPTIONAL))}
                | {
                    "document": document,
                    "text_id": name,
                    "starts": [sentence.start for sentence in part],
                    "ends": [sentence.end for sentence in part],
                    "sentences": [sentence.text for sentence in part],
                }
            )
    log.info("%d documents, %d sentences", documents, count)


def split(*, sentences: list[Path], settings: dict[str, Any], out: Path) -> None:
    """Every corpus's sentences -> each document's split, or why it is left out.

    `settings` holds each corpus's `domain`, its `split` shares and its `min_sentences`.
    """
    record = records.provenance("documents", sentences, corpora=settings)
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
    artifacts.write_table(listing, pairs, records.provenance("overlap", [splits, *sentences]))
    artifacts.write_table(out, frame, records.provenance("documents", [splits, *sentences]))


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


def download(*, url: str, sha256: str, out: Path) -> None:
    """A pinned URL -> the file."""
    downloads.download(url, sha256, out)
