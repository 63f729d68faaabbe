"""Artifacts that several stages read, as arrays by document. None is held in memory whole."""

import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from bridgescore.arrays import Array, Orders
from bridgescore.errors import InputError
from bridgescore.store import artifacts
from bridgescore.store.files import whole_shards
from bridgescore.store.spool import Item, Named, Spool


def usable(documents: Path, split: str) -> pd.DataFrame:
    """The documents of a split that are not left out. A question is not one itself."""
    frame = artifacts.read_frame(documents, "documents")
    return frame[(frame.split == split) & (frame.reason == "") & (frame.role != "question")]


def shards(folder: Path) -> list[Path]:
    if not (paths := whole_shards(folder)):
        raise InputError(f"{folder}: some of its shards are missing; delete it and run again")
    return paths


def corpus_of(path: Path, kind: str) -> str:
    """The corpus that an artifact, or a folder of its shards, was made from."""
    file = shards(path)[0] if path.is_dir() else path
    return str(artifacts.read_record(file, kind)["parameters"]["corpus"])


def documents(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each document's sentences."""
    for row in artifacts.read_rows(path, "sentences", ["document", "sentences"]):
        yield row["document"], row["sentences"]


def sentences(path: Path, wanted: Container[str] | None = None) -> Mapping[str, list[str]]:
    return _named(documents(path), wanted)


def vectors(path: Path, kind: str) -> Iterator[tuple[str, Array]]:
    """Each document's (sentences, width) array, from embeddings or trajectories."""
    for file in shards(path) if path.is_dir() else [path]:
        for table in artifacts.read_groups(file, kind, ["document", "vector"]):
            matrix = artifacts.column_matrix(table["vector"])
            for document, rows in _runs(table):
                yield document, matrix[rows].copy()


def by_name(path: Path, kind: str, wanted: Container[str] | None = None) -> Mapping[str, Array]:
    return _named(vectors(path, kind), wanted)


def by_domain(paths: Iterable[Path], kind: str, documents: pd.DataFrame) -> dict[str, Spool[Array]]:
    """The arrays of these documents, from several corpora's embeddings or trajectories."""
    domains: dict[str, Spool[Array]] = defaultdict(Spool)
    for path in paths:
        rows = documents[documents.corpus == corpus_of(path, kind)]
        domain = dict(zip(rows.document, map(sys.intern, rows.domain), strict=True))
        for document, array in vectors(path, kind):
            if document in domain:
                domains[domain[document]].append(array)
    return dict(domains)


def permuted(permutations: Path) -> set[str]:
    """The documents that have rows. A donor is one of them."""
    groups = artifacts.read_groups(permutations, "permutations", ["document"])
    return {name for group in groups for name in group["document"].unique().to_pylist()}


def orders(permutations: Path) -> Iterator[tuple[str, Orders]]:
    """Each document's rows of a permutations file, as one (rows, sentences) array."""
    for group in artifacts.read_groups(permutations, "permutations", ["document", "order"]):
        yield from _orders_in(group)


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
    for group in artifacts.read_groups(permutations, "permutations"):
        yield from versions_in(group)


def versions_in(table: pa.Table) -> Iterator[tuple[Version, Orders]]:
    if "donor" not in table.column_names:
        yield from ((Version(document), copies) for document, copies in _orders_in(table))
        return
    for document, donor, rows in table.to_pandas()[["document", "donor", "order"]].to_numpy():
        unchanged = np.arange(len(rows), dtype=np.int32)[None]
        yield Version(document, None if pd.isna(donor) else donor, rows), unchanged


def covariance_of(path: Path, domain: str | None) -> tuple[Array, float]:
    """A domain's covariance and BBScore variance. One that has none gets the domains' mean."""
    frame = artifacts.read_frame(path, "covariance")
    rows = frame[frame.domain == domain] if domain in set(frame.domain) else frame
    covariance = np.average(list(map(np.stack, rows.covariance)), axis=0, weights=rows.documents)
    return covariance, float(np.average(rows.bbscore_variance, weights=rows.documents))


def _named(pairs: Iterable[tuple[str, Item]], wanted: Container[str] | None) -> Named[Item]:
    return Named(pair for pair in pairs if wanted is None or pair[0] in wanted)


def _orders_in(table: pa.Table) -> Iterator[tuple[str, Orders]]:
    column = table["order"].combine_chunks()
    for document, rows in _runs(table):
        yield document, column[rows].flatten().to_numpy().reshape(rows.stop - rows.start, -1)


def _runs(table: pa.Table) -> Iterator[tuple[str, slice]]:
    names = table["document"].to_numpy()
    ends = [*(np.flatnonzero(names[1:] != names[:-1]) + 1).tolist(), len(names)]
    for start, end in zip([0, *ends], ends, strict=False):
        yield names[start], slice(start, end)
