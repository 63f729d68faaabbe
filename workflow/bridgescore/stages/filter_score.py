"""One file of a user's corpus and a saved model -> a row of scores for each of its texts."""

import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa

from bridgescore import artifacts
from bridgescore.coherence.interface import DETAILS
from bridgescore.corpus.segmentation import encodable
from bridgescore.errors import InputError
from bridgescore.stages import filter_loading

SCHEMA = pa.schema(
    {"id": pa.string(), "place": pa.string(), "sentences": pa.int64()}
    | {"spm": pa.float64(), "coherence": pa.float64()}
    | {"reason": pa.string(), "warnings": pa.list_(pa.string())}
    | dict.fromkeys(DETAILS, pa.float64())
)

log = logging.getLogger(__name__)


def run(*, shard: Path, model: Path, settings: dict[str, Any], device: str, out: Path) -> None:
    fetched = artifacts.read_json(model, "backbone")
    engine = filter_loading.engine(fetched["parameters"], device)
    if engine.model.signature != fetched["signature"]:
        raise InputError(
            f"{model}: the other shards were scored by {fetched['signature']}, and this one would "
            f"be by {engine.model.signature}; add --forcerun fetch_filter_model to score all again"
        )

    def rows() -> Iterator[dict[str, object]]:
        problems = 0
        for document in engine.documents(filter_loading.texts(shard, settings)):
            score, source = engine.score(document), document.source
            problems += source.problem is not None
            if source.problem and problems == 1:
                log.warning("%s; %s lists each row that cannot be read", source.problem, out)
            texts = {"id": str(score.id), "place": source.place, "reason": score.reason}
            yield asdict(score) | {name: own and encodable(own) for name, own in texts.items()}

    record = artifacts.provenance("filter-scores", [shard, model], **settings)
    artifacts.write_rows(out, rows(), SCHEMA, record | {"signature": fetched["signature"]})
