"""Every shard's scores -> how many of its texts were kept, and why the rest were not."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts, filtering
from bridgescore.files import visible_files, write_text
from bridgescore.report import markup
from bridgescore.stages import filter_loading

log = logging.getLogger(__name__)


def run(*, scores: Path, config: dict[str, Any], out: Path) -> None:
    """It finds the shards itself, as thousands of names do not fit on a command line."""
    shards, rows = filtering.shards(config), []
    for name in shards:
        path = scores / f"{name}.parquet"
        frame = artifacts.read_frame(path, "filter-scores", ["sentences", "coherence", "reason"])
        unreadable = frame.reason.str.startswith(filter_loading.UNREADABLE, na=False)
        rows.append(
            {
                "shard": name,
                "texts": len(frame),
                "kept": filter_loading.kept(path, config["filter"]).sum(),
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
