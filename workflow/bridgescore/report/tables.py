"""Choose a table's rows from the metrics, in long form and as a grid of cells."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bridgescore.evaluation.shuffles import kind_and_size
from bridgescore.report.catalogue import Table
from bridgescore.report.paper import published

COLUMNS = ["corpus", "task", "method", "metric", "value", "low", "high", "n", "paper"]

Cell = tuple[str, str]  # a figure and its interval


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


def long_form(metrics: pd.DataFrame, table: Table) -> pd.DataFrame:
    rows = []
    for row in metrics[metrics.seed.notna() == table.by_seed].to_dict("records"):
        kind, _ = kind_and_size(row["task"])
        if kind in table.tasks and re.fullmatch(table.methods, row["method"]):
            metric = f"accuracy_seed_{int(row['seed'])}" if table.by_seed else "accuracy"
            rows.append(row | {"metric": "x100" if kind == "spearman" else metric})
    corpora, methods = list(metrics.corpus.unique()), list(metrics.method.unique())
    if table.by_encoder:
        methods = _by_encoder([name for name in methods if re.fullmatch(table.methods, name)])

    def position(row: dict[Hashable, Any]) -> tuple[int, ...]:
        kind, size = kind_and_size(row["task"])
        where = corpora.index(row["corpus"]), methods.index(row["method"])
        return *where, table.tasks.index(kind), size

    return with_paper(sorted((row for row in rows if row["method"] in methods), key=position))


def _by_encoder(methods: list[str]) -> list[str]:
    """An encoder's backbones together. One with a single backbone is left out, unless all have."""
    groups: dict[str, list[str]] = {}
    for method in methods:
        groups.setdefault(method.partition("/")[2], []).append(method)
    return [method for own in groups.values() if len(own) > 1 for method in own] or methods


def grids(long: pd.DataFrame, digits: int = 2) -> list[Grid]:
    """One for each corpus: a row a method, with the paper's row under ours."""
    result = []
    for corpus in long.corpus.unique():
        own = long[long.corpus == corpus]
        rows: dict[str, dict[str, Cell]] = {}
        counts: dict[str, Cell] = {}
        for row in own.to_dict("records"):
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
