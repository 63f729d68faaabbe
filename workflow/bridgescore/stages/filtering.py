"""Score each file of a user's corpus with a saved model, and keep the texts that pass."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from xopen import xopen

from bridgescore.coherence.interface import DETAILS
from bridgescore.corpus import readers
from bridgescore.corpus.segmentation import encodable
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError
from bridgescore.plan import filtering
from bridgescore.registry.formats import COMPRESSED
from bridgescore.report import markup
from bridgescore.scorer import Scorer
from bridgescore.scoring.arguments import Device
from bridgescore.scoring.documents import with_sources
from bridgescore.scoring.model import chosen
from bridgescore.store import artifacts
from bridgescore.store.files import atomic, sha256, visible_files, write_text

SCHEMA = pa.schema(
    {"id": pa.string(), "place": pa.string(), "sentences": pa.int64()}
    | {"spm": pa.float64(), "coherence": pa.float64()}
    | {"reason": pa.string(), "warnings": pa.list_(pa.string())}
    | dict.fromkeys(DETAILS, pa.float64())
)
_UNREADABLE = "unreadable"
_BATCH_ROWS = 1024

log = logging.getLogger(__name__)


def fetch_filter_model(*, settings: dict[str, Any], out: Path) -> None:
    """A saved model -> its backbone in the Hugging Face cache, and a record of what will score."""
    copy = Path(settings["backbone"]).expanduser() if "backbone" in settings else None
    model = chosen(settings.get("model"), copy)
    fetched = {
        "model": model.backbone.model,
        "revision": model.backbone.revision,
        "weights_sha256": model.weights_sha256,
        "signature": _scorer(settings, "auto").signature,
    }
    artifacts.write_json(out, artifacts.provenance("backbone", **settings) | fetched)


def filter_score(
    *, shard: Path, model: Path, settings: dict[str, Any], device: Device, out: Path
) -> None:
    """One file of a user's corpus and a saved model -> a row of scores for each of its texts."""
    fetched = artifacts.read_json(model, "backbone")
    scorer = _scorer(fetched["parameters"], device)
    if scorer.signature != fetched["signature"]:
        raise InputError(
            f"{model}: the other shards were scored by {fetched['signature']}, and this one would "
            f"be by {scorer.signature}; add --forcerun fetch_filter_model to score all again"
        )

    def rows() -> Iterator[dict[str, object]]:
        problems = 0
        for source, score in with_sources(scorer.stream, _texts(shard, settings)):
            problems += source.problem is not None
            if source.problem and problems == 1:
                log.warning("%s; %s lists each row that cannot be read", source.problem, out)
            texts = {"id": str(score.id), "place": source.place, "reason": score.reason}
            yield asdict(score) | {
                name: value and encodable(value) for name, value in texts.items()
            }

    record = artifacts.provenance("filter-scores", [shard, model], **settings)
    artifacts.write_rows(out, rows(), SCHEMA, record | {"signature": fetched["signature"]})


def filter_keep(*, shard: Path, scores: Path, settings: dict[str, Any], out: Path) -> None:
    """One file of a corpus and its scores -> the texts that pass, with all of their fields."""
    record = artifacts.read_record(scores, "filter-scores")
    if record["inputs"].get(str(shard)) != sha256(shard):
        raise InputError(f"{shard}: it has changed since it was scored; delete {scores}")
    kept = _kept(scores, settings)
    with atomic(out) as scratch:
        if out.suffix == ".parquet":
            _parquet(shard, kept, scratch)
        else:
            texts = compress(_texts(shard, record["parameters"]), kept)
            _lines(texts, out.suffix[1:] if out.suffix in COMPRESSED else None, scratch)


def _parquet(shard: Path, kept: NDArray[np.bool_], out: Path) -> None:
    source, start = pq.ParquetFile(shard, buffer_size=1 << 20, pre_buffer=False), 0
    with pq.ParquetWriter(out, source.schema_arrow) as writer:
        for batch in source.iter_batches(_BATCH_ROWS):
            writer.write_batch(batch.filter(pa.array(kept[start : start + len(batch)])))
            start += len(batch)


def _lines(texts: Iterable[Text], compression: Any, out: Path) -> None:
    with xopen(out, "wb", format=compression, threads=0) as stream:
        for text in texts:
            given = text.form == "sentences"
            body = {"sentences": text.text.split("\n")} if given else {"text": text.text}
            line = json.dumps(text.kept or {"id": text.id} | body, ensure_ascii=False, default=str)
            stream.write(line.encode(errors="backslashreplace") + b"\n")  # for a lone surrogate


def filter_summary(*, scores: Path, config: dict[str, Any], out: Path) -> None:
    """Every shard's scores -> how many of its texts were kept, and why the rest were not.

    It finds the shards itself, as thousands of names do not fit on a command line.
    """
    shards, rows = filtering.shards(config), []
    for name in shards:
        path = scores / f"{name}.parquet"
        frame = artifacts.read_frame(path, "filter-scores", ["sentences", "coherence", "reason"])
        unreadable = frame.reason.str.startswith(_UNREADABLE, na=False)
        rows.append(
            {
                "shard": name,
                "texts": len(frame),
                "kept": _kept(path, config["filter"]).sum(),
                "below": (frame.coherence < config["filter"]["min_coherence"]).sum(),
                "unscored": (frame.reason.notna() & ~unreadable).sum(),
                "unreadable": unreadable.sum(),
                "sentences": frame.sentences.sum(),
                "mean_coherence": frame.coherence.mean(),
            }
        )
    write_text(out, markup.csv(pd.DataFrame(rows), 3))
    folder = out.with_name("kept")
    if strays := [
        f for f in visible_files(folder) if f.relative_to(folder).as_posix() not in shards
    ]:
        log.warning("%d files, such as %s, are from shards that are gone", len(strays), strays[0])


def _scorer(settings: dict[str, Any], device: Device) -> Scorer:
    options = {key: settings.get(key) for key in ("backbone", "precision")}
    return Scorer.load(settings.get("model"), device=device, **options)


def _texts(shard: Path, settings: dict[str, Any]) -> Iterator[Text]:
    """With all of their fields. A shard may have none."""
    named = {
        key: settings[key] for key in ("encoding", "text_field", "id_field") if key in settings
    }
    options = ReadOptions(settings["format"], keep=["*"], whole_names=True, **named)
    stream = chain.from_iterable(readers.files(shard, options))
    return map(Text.as_markdown, stream) if settings["markdown"] else stream


def _kept(scores: Path, settings: dict[str, Any]) -> NDArray[np.bool_]:
    """For each text of a shard. A row that cannot be read is never kept."""
    frame = artifacts.read_frame(scores, "filter-scores", ["coherence", "reason"])
    unscored = frame.reason.notna() & ~frame.reason.str.startswith(_UNREADABLE, na=False)
    wanted = (frame.coherence >= settings["min_coherence"]) | (unscored & settings["keep_unscored"])
    return np.asarray(wanted, bool)
