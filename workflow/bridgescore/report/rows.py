"""A table's rows in long form, and as a grid of cells."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from bridgescore.report.paper import published

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = ["corpus", "task", "method", "metric", "value", "low", "high", "n", "paper"]
Settings = Mapping[str, Any]
Row = dict[Any, Any]
Cell = tuple[str, str]  # a figure and its interval


@dataclass(frozen=True)
class Content:
    """What a table's `build` returns."""

    rows: Iterable[Row]  # each has all of `COLUMNS` but `paper`
    remark: str = ""  # follows the caption
    figures: Mapping[str, tuple["Figure", str]] = field(default_factory=dict)  # each with a title


@dataclass(frozen=True)
class Grid:
    corpus: str
    columns: list[str]
    rows: dict[str, list[Cell]]


def with_paper(rows: Iterable[Mapping[Any, Any]]) -> pd.DataFrame:
    """Rows in long form, with the paper's figure where it has one."""
    frame = pd.DataFrame(list(rows), columns=COLUMNS)
    figures = [published(*key) for key in frame[COLUMNS[:4]].to_numpy()]
    return frame.assign(paper=pd.Series(figures, dtype=float))


def grids(long: pd.DataFrame, digits: int = 2) -> list[Grid]:
    """One for each corpus: a row a method, with the paper's row under ours."""
    result = []
    for corpus in long.corpus.unique():
        part = long[long.corpus == corpus]
        rows: dict[str, dict[str, Cell]] = {}
        counts: dict[str, Cell] = {}
        for row in part.to_dict("records"):
            # A seed gets a row of its own, and any other metric a column.
            metric, _, seed = row["metric"].partition("_seed_")
            label = f"{row['method']} seed {seed}" if seed else row["method"]
            column = row["task"] if metric == "accuracy" else f"{row['task']} {metric}".lstrip()
            low, high = (f"{row[end]:.{digits - 1}f}" for end in ("low", "high"))
            cell = f"{row['value']:.{digits}f}", f"[{low}, {high}]"
            rows.setdefault(label, {})[column] = cell
            if pd.notna(row["paper"]) and not seed:
                rows.setdefault(f"{label}, paper", {})[column] = f"{row['paper']:.{digits}f}", ""
            counts[column] = str(row["n"]), ""
        tasks = list(counts)
        rows["n"] = counts
        cells = {label: [row.get(task, ("", "")) for task in tasks] for label, row in rows.items()}
        result.append(Grid(corpus, [task.replace("_", " ") for task in tasks], cells))
    return result
