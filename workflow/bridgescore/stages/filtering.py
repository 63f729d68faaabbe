"""Score each file of a user's corpus with a saved model, and keep the texts that pass."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from xopen import xopen

from bridgescore.coherence.interface import DETAILS
from bridgescore.corpus import copying, readers
from bridgescore.corpus.entries import single_file
from bridgescore.corpus.segmentation import encodable
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.errors import InputError
from bridgescore.plan import filtering
from bridgescore.registry.formats import COMPRESSED
from bridgescore.report import markup
from bridgescore.report.thresholds import Preview
from bridgescore.scorer import Scorer
from bridgescore.scoring.arguments import Device
from bridgescore.scoring.documents import MAX_CHARACTERS, with_sources
from bridgescore.scoring.model import chosen
from bridgescore.scoring.screening import Stream, screened
from bridgescore.store import artifacts, records
from bridgescore.store.files import atomic, sha256, visible_files, write_text

SCHEMA = pa.schema(
    {"id": pa.string(), "place": pa.string(), "sentences": pa.int64()}
    | {"spm": pa.float64(), "coherence": pa.float64()}
    | {"reason": pa.string(), "warnings": pa.list_(pa.string())}
    | dict.fromkeys(DETAILS, pa.float64())
    | {"screened": pa.bool_()}
)
_UNREADABLE = "unreadable"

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
    records.write_json(out, records.provenance("backbone", **settings) | fetched)


def filter_score(
    *,
    shard: Path,
    model: Path,
    settings: dict[str, Any],
    device: Device,
    out: Path,
    screen: Path | None = None,
) -> None:
    """One file of a user's corpus and a saved model -> a row of scores for each of its texts."""
    write_scores(shard, _texts(shard, settings), model, settings, device, out, screen)


def write_scores(
    shard: Path,
    texts: Iterator[Text],
    model: Path,
    settings: dict[str, Any],
    device: Device,
    out: Path,
    screen: Path | None = None,
) -> None:
    scorer = _fetched(model, device)
    signatures = {"signature": scorer.signature}
    stream: Stream = scorer.stream
    if screen:
        # `fast` has no GPU path.
        first_scorer = _fetched(screen, "auto" if device == "cuda" else device)
        signatures["screen_signature"] = first_scorer.signature
        limits = settings["min_coherence"], settings["margin"]
        stream = partial(screened, first_scorer.stream, scorer.stream, *limits)

    def rows() -> Iterator[dict[str, object]]:
        count, problems, first = 0, 0, ""
        for source, score in with_sources(stream, texts):
            count += 1
            if score.reason and score.reason.startswith(_UNREADABLE):
                problems, first = problems + 1, first or score.reason
            names = {"id": str(score.id), "place": source.place, "reason": score.reason}
            yield (
                vars(score)
                | {"screened": score.signature != scorer.signature}
                | {name: value and encodable(value) for name, value in names.items()}
            )
        if problems and problems == count:
            raise InputError(f"{shard}: none of it can be read; mend it or move it away ({first})")
        if problems:
            log.warning("%s; %s lists each row that cannot be read", first, out)

    record = records.provenance("filter-scores", filter(None, [shard, model, screen]), **settings)
    artifacts.write_rows(out, rows(), SCHEMA, record | signatures)


def filter_preview(*, config: dict[str, Any], out: Path) -> None:
    """Every shard's scores -> what each threshold would keep, as a table and as a page."""
    shards, settings = filtering.shards(config), config["filter"]
    scores = {name: out / f"scores/{name}.parquet" for name in shards}
    preview = Preview(scores, settings["min_coherence"])
    write_text(out / "thresholds.csv", markup.csv(preview.table(), 4))
    page = preview.page(settings["path"], lambda name: _texts(shards[name], settings))
    write_text(out / "thresholds.html", page)


def filter_keep(*, shard: Path, scores: Path, settings: dict[str, Any], out: Path) -> None:
    """One file of a corpus and its scores -> the same file with only the texts that pass."""
    record = artifacts.read_record(scores, "filter-scores")
    if record["inputs"].get(str(shard)) != sha256(shard):
        raise InputError(f"{shard}: it has changed since it was scored; delete {scores}")
    kept = _kept(scores, settings)
    reading = record["parameters"]
    compression: Any = COMPRESSED.get(out.suffix.lower())
    with atomic(out) as scratch, xopen(scratch, "wb", format=compression, threads=0) as stream:
        if filtering.as_json_lines(shard.name, out.name):
            stream.writelines(map(_json_line, compress(_texts(shard, reading), kept)))
        else:
            copying.copy(single_file(shard), _options(reading), kept.tolist(), stream)


def _json_line(text: Text) -> bytes:
    body = {"sentences": text.text.split("\n")} if text.form == "sentences" else {"text": text.text}
    line = json.dumps(text.kept or {"id": text.id} | body, ensure_ascii=False, default=str)
    return line.encode(errors="backslashreplace") + b"\n"  # for a lone surrogate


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


def _fetched(model: Path, device: Device) -> Scorer:
    fetched = records.read_json(model, "backbone")
    scorer = _scorer(fetched["parameters"], device)
    if scorer.signature != fetched["signature"]:
        rule = "fetch_filter_screen" if model.stem == "screen" else "fetch_filter_model"
        raise InputError(
            f"{model}: the other shards were scored by {fetched['signature']}, and this one would "
            f"be by {scorer.signature}; add --forcerun {rule} to score all again"
        )
    return scorer


def _scorer(settings: dict[str, Any], device: Device) -> Scorer:
    options = {key: settings.get(key) for key in ("backbone", "precision")}
    return Scorer.load(settings.get("model"), device=device, **options)


def _options(settings: dict[str, Any]) -> ReadOptions:
    named = {
        key: settings[key] for key in ("encoding", "text_field", "id_field") if key in settings
    }
    return ReadOptions(settings["format"], max_characters=MAX_CHARACTERS, whole_names=True, **named)


def _texts(shard: Path, settings: dict[str, Any]) -> Iterator[Text]:
    """With all of their fields. A shard may have none."""
    stream = chain.from_iterable(readers.files(shard, replace(_options(settings), keep=["*"])))
    return map(Text.as_markdown, stream) if settings["markdown"] else stream


def _kept(scores: Path, settings: dict[str, Any]) -> NDArray[np.bool_]:
    """For each text of a shard. A row that cannot be read is never kept."""
    frame = artifacts.read_frame(scores, "filter-scores", ["coherence", "reason"])
    unscored = frame.reason.notna() & ~frame.reason.str.startswith(_UNREADABLE, na=False)
    wanted = (frame.coherence >= settings["min_coherence"]) | (unscored & settings["keep_unscored"])
    return np.asarray(wanted, bool)
