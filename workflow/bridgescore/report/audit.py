"""Everything that a run holds on one document."""

import difflib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from bridgescore.errors import InputError
from bridgescore.registry.methods import unjudged
from bridgescore.store import artifacts
from bridgescore.store.scores_file import KEYS


def describe(run: Path, document: str, corpus: str | None) -> dict[str, Any]:
    """Its row of documents.parquet, with its `sentences`, `shuffles` and `scores`.

    A score's `row` is that of the order among its seed's shuffles, and then perturbed copies.
    """
    row = _listed(run / "documents.parquet", document, corpus)
    corpus = row["corpus"]
    segmented = _rows(run / f"sentences/{corpus}.parquet", "sentences", document)
    shuffles: list[dict[str, Any]] = []
    scores: list[dict[str, Any]] = []
    for test in (run, run / "perturbed", run / "rated"):
        earlier = Counter(copy["seed"] for copy in shuffles)
        for items, more in ((shuffles, _copies), (scores, _shuffle_scores)):
            items += [
                item | {"row": item["row"] + earlier[item["seed"]]}
                for item in more(test, corpus, document)
            ]
    sentences = [sentence for listed in segmented.sentences for sentence in listed]
    scores += _answer_scores(run, corpus, document)
    return row | {"sentences": sentences, "shuffles": shuffles, "scores": scores}


def _listed(documents: Path, name: str, corpus: str | None) -> dict[Any, Any]:
    if not documents.is_file():
        raise InputError(f"{documents}: no such file; name a run's folder, such as results/demo")
    frame = artifacts.read_frame(documents, "documents")
    corpora = ", ".join(frame.corpus.unique())
    frame = frame[frame.corpus == corpus] if corpus else frame
    if frame.empty:
        raise InputError(f"{documents}: no corpus is named '{corpus}'; there are {corpora}")
    matching = frame[frame.document == name]
    if matching.empty:
        parts = [other for other in frame.document if other.startswith((f"{name}#", f"{name}/"))]
        close = parts[:5] or difflib.get_close_matches(name, frame.document, cutoff=0)
        raise InputError(
            f"{documents}: no document is '{name}'; the nearest are {', '.join(close)}"
        )
    if len(matching) > 1:
        holders = ", ".join(matching.corpus)
        raise InputError(f"{documents}: '{name}' is in {holders}; name one with --corpus")
    return matching.to_dict("records")[0]


def _copies(run: Path, corpus: str, document: str) -> Iterator[dict[str, Any]]:
    for path in sorted((run / f"permutations/{corpus}").glob("seed*.parquet")):
        seed = _seed(path)
        for row, copy in enumerate(_rows(path, "permutations", document).to_dict("records")):
            donor = None if pd.isna(copy.get("donor")) else copy["donor"]
            values = {"shuffle": copy["shuffle"], "order": copy["order"].tolist(), "donor": donor}
            yield {"seed": seed, "row": row} | values


def _shuffle_scores(run: Path, corpus: str, document: str) -> Iterator[dict[str, Any]]:
    for method, path in _files(run / f"scores/{corpus}", "**/seed*.parquet"):
        frame = _rows(path, "scores", document)
        yield from _melted(frame, method, _seed(path), range(len(frame)))
    sample = run / f"sample/{corpus}"
    if (sample / "perplexity.parquet").is_file():
        frame = _rows(sample / "perplexity.parquet", "scores", document)
        rows = _rows(sample / "permutations.parquet", "permutations", document).row
        yield from _melted(
            frame, "perplexity", _seed(sample / "perplexity.parquet"), rows - rows.min()
        )


def _melted(frame: pd.DataFrame, scorer: str, seed: int, rows: Any) -> Iterator[dict[str, Any]]:
    names = frame.columns.drop(KEYS)
    for name in names:
        method = f"{scorer}/{name}" if len(names) > 1 else scorer
        for row, shuffle, value in zip(rows, frame["shuffle"], frame[name], strict=True):
            if not shuffle.startswith(unjudged(name)):
                yield {"method": method, "seed": seed, "row": row, "task": shuffle, "value": value}


def _answer_scores(run: Path, corpus: str, document: str) -> Iterator[dict[str, Any]]:
    for model, path in _files(run / f"answers/{corpus}", "**/*.parquet"):
        if path.name == "pairs.parquet":
            continue
        seed = int(path.stem.removeprefix("seed")) if model != "." else None
        frame = _rows(path, "answer-scores", document).drop(columns="document")
        for task, name, value in frame.melt("task").to_numpy():
            method = f"{model}/{name}".removeprefix("./")
            yield {"method": method, "seed": seed, "row": None, "task": task, "value": value}


def _files(folder: Path, pattern: str) -> list[tuple[str, Path]]:
    return [(p.parent.relative_to(folder).as_posix(), p) for p in sorted(folder.glob(pattern))]


def _rows(path: Path, kind: str, document: str) -> pd.DataFrame:
    frame = artifacts.read_frame(path, kind)
    return frame[frame.document == document]


def _seed(path: Path) -> int:
    return int(artifacts.any_record(path)["parameters"]["seed"])
