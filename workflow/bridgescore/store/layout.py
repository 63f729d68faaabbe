"""What a file of a run is about, by its record or its path from results/<run>."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bridgescore.store import artifacts, loading

Files = dict[str, list[Path]]  # by their kind of artifact

_PLACE = re.compile(r"results/[^/]+/(?:perturbed/|rated/)?[^/]+/([^/]+)/(.+)/seed(\d+)\.parquet")


class Place(NamedTuple):
    corpus: str
    scorer: str  # a model, or a method's folder
    seed: int


def place_of(path: Path) -> Place:
    """Of a file <folder>/<corpus>/<scorer>/seed<k>.parquet."""
    match = _PLACE.fullmatch(path.as_posix())
    if not match:
        raise ValueError(f"{path} names no corpus, scorer and seed")
    return Place(match[1], match[2], int(match[3]))


def model_of(path: Path) -> str:
    """Of a file under <folder>/<backbone>/<encoder>."""
    return "/".join(path.parts[3:5])


def tuned_of(path: Path) -> tuple[str, int]:
    """The model and seed of a file under ood/<by>/<model>/seed<k>."""
    return path.parts[4], int(path.parts[5].removeprefix("seed"))


def task_of(path: Path) -> str:
    """The <by> of the same."""
    return path.parts[3]


def by_corpus(paths: Iterable[Path], kind: str) -> dict[str, Path]:
    return {loading.corpus_of(path, kind): path for path in paths}


def by_kind(paths: Iterable[Path]) -> Files:
    files: Files = defaultdict(list)
    for path in paths:
        files[artifacts.any_record(path)["format"]].append(path)
    return files
