"""Artifacts that several stages read, as arrays by document."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from bridgescore import artifacts
from bridgescore.bridge.likelihood import Array
from bridgescore.evaluation.shuffles import Orders


def usable(documents: Path, split: str) -> pd.DataFrame:
    """The documents of a split that are not left out. A question is not one itself."""
    frame = artifacts.read_frame(documents, "documents")
    return frame[(frame.split == split) & (frame.reason == "") & (frame.role != "question")]


def shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.parquet"))


def corpus_of(path: Path, kind: str) -> str:
    """The corpus that an artifact, or a folder of its shards, was made from."""
    file = shards(path)[0] if path.is_dir() else path
    return str(artifacts.read_record(file, kind)["parameters"]["corpus"])


def sentences(path: Path) -> dict[str, list[str]]:
    columns = artifacts.read_table(path, "sentences", ["document", "sentences"]).to_pydict()
    return dict(zip(columns["document"], columns["sentences"], strict=True))


def vectors(path: Path, kind: str) -> Iterator[tuple[str, Array]]:
    """Each document's (sentences, width) array, from embeddings or trajectories."""
    for file in shards(path) if path.is_dir() else [path]:
        table = artifacts.read_table(file, kind, ["document", "vector"])
        matrix = artifacts.column_matrix(table["vector"])
        for document, rows in _runs(table):
            yield document, matrix[rows]


def by_domain(paths: Iterable[Path], kind: str, documents: pd.DataFrame) -> dict[str, list[Array]]:
    """The arrays of these documents, from several corpora's embeddings or trajectories."""
    domains: dict[str, list[Array]] = {}
    for path in paths:
        own = documents[documents.corpus == corpus_of(path, kind)]
        domain = dict(zip(own.document, own.domain, strict=True))
        for document, array in vectors(path, kind):
            if document in domain:
                domains.setdefault(domain[document], []).append(array.copy())
    return domains


def orders(permutations: Path) -> dict[str, Orders]:
    """Each document's rows of a permutations file, as one (rows, sentences) array."""
    table = artifacts.read_table(permutations, "permutations", ["document", "order"])
    column = table["order"].combine_chunks()
    return {
        document: column[rows].flatten().to_numpy().reshape(rows.stop - rows.start, -1)
        for document, rows in _runs(table)
    }


@dataclass(frozen=True)
class Version:
    """A document, or a copy that has other sentences than it has."""

    document: str
    donor: str | None = None
    rows: NDArray[np.integer] | None = None  # among the document's sentences and then the donor's

    def of(self, corpus: Mapping[str, Any]) -> NDArray[Any]:
        """Its items, of a corpus that has one for each sentence of each document."""
        parts = [corpus[name] for name in (self.document, self.donor) if name is not None]
        items = np.concatenate([p if hasattr(p, "shape") else np.array(p, object) for p in parts])
        return items if self.rows is None else items[self.rows]


def versions(permutations: Path) -> Iterator[tuple[Version, Orders]]:
    """All rows of a permutations file, in order. A document's shuffles come as one."""
    table = artifacts.read_table(permutations, "permutations")
    if "donor" not in table.column_names:
        yield from ((Version(document), own) for document, own in orders(permutations).items())
        return
    for document, donor, rows in table.to_pandas()[["document", "donor", "order"]].to_numpy():
        unchanged = np.arange(len(rows), dtype=np.int32)[None]
        yield Version(document, None if pd.isna(donor) else donor, rows), unchanged


def covariance_of(path: Path, domain: str | None) -> tuple[Array, float]:
    """A domain's covariance and BBScore variance. One that has none gets the domains' mean."""
    frame = artifacts.read_frame(path, "covariance")
    own = frame[frame.domain == domain] if domain in set(frame.domain) else frame
    covariance = np.average(list(map(np.stack, own.covariance)), axis=0, weights=own.documents)
    return covariance, float(np.average(own.bbscore_variance, weights=own.documents))


def _runs(table: pa.Table) -> Iterator[tuple[str, slice]]:
    names = table["document"].to_numpy()
    ends = [*(np.flatnonzero(names[1:] != names[:-1]) + 1).tolist(), len(names)]
    for start, end in zip([0, *ends], ends, strict=False):
        yield names[start], slice(start, end)
