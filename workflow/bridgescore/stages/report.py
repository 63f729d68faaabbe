"""A run's tables and its summary."""

import json
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore.registry.code import imported
from bridgescore.registry.tables import BY_NAME
from bridgescore.report import markup, summaries
from bridgescore.store import artifacts, loading
from bridgescore.store.files import write_text
from bridgescore.store.layout import by_kind


def tables(*, names: list[str], files: list[Path], settings: dict[str, Any], out: Path) -> None:
    """The files of some tables' `data` -> each table as long CSV, Markdown and LaTeX."""
    for table in map(BY_NAME.__getitem__, names):
        content = imported(table.code, "build")(table, by_kind(files), settings)
        markup.write_table(out, table, content, settings)
        for name, (figure, title) in content.figures.items():
            from bridgescore.report.figures.canvas import save  # most tables need no matplotlib

            save(figure, out.with_name("figures") / name, title, settings["note"])


def summary(
    *,
    documents: Path,
    overlap: Path,
    permutations: list[Path],
    embeddings: list[Path],
    curves: list[Path],
    out: Path,
) -> None:
    """A run's artifacts -> what was used, left out, cut and chosen, as CSV."""
    frame = artifacts.read_frame(documents, "documents")
    uncopied, corpora = set(), set()
    for path in permutations:
        drawn = artifacts.read_record(path, "permutations")["parameters"]
        corpora.add(drawn["corpus"])
        for group in artifacts.read_groups(path, "permutations", ["document", "shuffle"]):
            present = set(zip(*group.to_pydict().values(), strict=True))
            every = product({document for document, _ in present}, drawn["shuffles"])
            uncopied |= {(drawn["corpus"], *pair) for pair in every if pair not in present}
    tables = {
        "coverage": summaries.coverage(frame),
        "excluded": summaries.excluded(frame, uncopied, corpora, drawn["shuffles"]),
        "overlap": artifacts.read_frame(overlap, "overlap"),
        "truncated": pd.concat([_truncated(s) for f in embeddings for s in loading.shards(f)]),
        "choices": pd.DataFrame(map(_choice, curves)),
    }
    for name, table in tables.items():
        write_text(out / f"{name}.csv", markup.csv(table))


def _truncated(shard: Path) -> pd.DataFrame:
    rows = artifacts.read_frame(shard, "embeddings", ["document", "index", "tokens", "truncated"])
    rows = rows.assign(corpus=loading.corpus_of(shard, "embeddings"), backbone=shard.parent.name)
    return rows.loc[rows.truncated, ["corpus", "backbone", "document", "index", "tokens"]]


def _choice(curves: Path) -> dict[str, object]:
    chosen = artifacts.read_record(curves, "curves")["chosen"]
    return {
        "model": "/".join(curves.parts[-4:-1]),
        "epoch": chosen["epoch"],
        "validation": chosen["validation"],
        "settings": json.dumps(chosen["settings"]),
    }
