"""Tables of how often an original outranks its copies."""

import re

import pandas as pd

from bridgescore.evaluation.shuffles import kind_and_size
from bridgescore.registry.tables import Table
from bridgescore.report.rows import Content, Row, Settings
from bridgescore.store import artifacts
from bridgescore.store.layout import Files


def build(table: Table, files: Files, settings: Settings) -> Content:
    metrics = pd.concat([artifacts.read_frame(path, "metrics") for path in files["metrics"]])
    return Content(chosen_rows(metrics, table), settings.get("remark", ""))


def chosen_rows(metrics: pd.DataFrame, table: Table) -> list[Row]:
    rows = []
    for row in metrics[metrics.seed.notna() == table.by_seed].to_dict("records"):
        kind, _ = kind_and_size(row["task"])
        if kind in table.tasks and re.fullmatch(table.methods, row["method"]):
            metric = f"accuracy_seed_{int(row['seed'])}" if table.by_seed else "accuracy"
            rows.append(row | {"metric": "x100" if kind == "spearman" else metric})
    corpora, methods = list(metrics.corpus.unique()), list(metrics.method.unique())
    if table.by_encoder:
        methods = _by_encoder([name for name in methods if re.fullmatch(table.methods, name)])

    def position(row: Row) -> tuple[int, ...]:
        kind, size = kind_and_size(row["task"])
        where = corpora.index(row["corpus"]), methods.index(row["method"])
        return *where, table.tasks.index(kind), size

    return sorted((row for row in rows if row["method"] in methods), key=position)


def _by_encoder(methods: list[str]) -> list[str]:
    """An encoder's backbones together. One with a single backbone is left out, unless all have."""
    groups: dict[str, list[str]] = {}
    for method in methods:
        groups.setdefault(method.partition("/")[2], []).append(method)
    return [method for group in groups.values() if len(group) > 1 for method in group] or methods
