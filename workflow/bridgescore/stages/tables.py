"""Metrics -> tables of shuffles, each as long CSV, Markdown and LaTeX."""

from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore import artifacts
from bridgescore.report import markup
from bridgescore.report.catalogue import TABLES
from bridgescore.report.tables import long_form


def run(*, metrics: list[Path], settings: dict[str, Any], out: Path) -> None:
    frame = pd.concat([artifacts.read_frame(path, "metrics") for path in metrics])
    seeds = frame.seed.nunique()
    for name in settings["tables"]:
        table = TABLES[name]
        mean = f", mean of {seeds} seeds" if seeds > 1 and not table.by_seed else ""
        method = (
            f"Accuracy in %{mean}, with a 95% interval from resampling {table.split} documents."
        )
        caption = " ".join([method, table.remark, settings.get("remark", ""), settings["note"]])
        markup.write_all(out / name, table.title, caption, long_form(frame, table))
