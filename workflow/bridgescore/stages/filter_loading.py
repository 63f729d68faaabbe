"""What the stages of the target `filter` share: the model, a shard's texts, and the rule."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridgescore import artifacts
from bridgescore.corpus import readers
from bridgescore.corpus.source import ReadOptions, Text
from bridgescore.scoring import model
from bridgescore.scoring.engine import Engine

UNREADABLE = "unreadable"


def engine(settings: dict[str, Any], device: str) -> Engine:
    copy = Path(settings["backbone"]).expanduser() if "backbone" in settings else None
    loaded = model.chosen(settings.get("model"), copy)
    return Engine(loaded, backbone=copy, device=device, precision=settings.get("precision"))


def texts(shard: Path, settings: dict[str, Any]) -> Iterator[Text]:
    """With all of their fields. A shard may have none."""
    named = {
        key: settings[key] for key in ("encoding", "text_field", "id_field") if key in settings
    }
    options = ReadOptions(settings["format"], keep=["*"], whole_names=True, **named)
    found = chain.from_iterable(readers.files(shard, options))
    return map(Text.as_markdown, found) if settings["markdown"] else found


def kept(scores: Path, settings: dict[str, Any]) -> NDArray[np.bool_]:
    """For each text of a shard. A row that cannot be read is never kept."""
    frame = artifacts.read_frame(scores, "filter-scores", ["coherence", "reason"])
    unscored = frame.reason.notna() & ~frame.reason.str.startswith(UNREADABLE, na=False)
    wanted = (frame.coherence >= settings["min_coherence"]) | (unscored & settings["keep_unscored"])
    return np.asarray(wanted, bool)
