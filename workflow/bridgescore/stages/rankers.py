"""The file of a trained method: a ranker for each kind of shuffle, and the scores that it gives."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from bridgescore import artifacts
from bridgescore.bridge.likelihood import Array
from bridgescore.errors import InputError
from bridgescore.evaluation import ranking
from bridgescore.evaluation.methods import RANKERS
from bridgescore.evaluation.selection import Settings
from bridgescore.evaluation.shuffles import Orders
from bridgescore.stages import loading, scores_file


def train(
    method: ranking.Method,
    documents: Callable[[str], Sequence[Any]],
    settings: Callable[[str], Settings],
    seed: int,
    inputs: Sequence[Path],
    out: Path,
) -> None:
    """`documents` takes a split, and `settings` a kind of shuffle."""
    splits = documents("train"), documents("validation")
    tensors: dict[str, Array] = {}
    chosen = {}
    for name, kind in RANKERS.items():
        if ranker := ranking.train(method, kind, splits, settings(kind), seed):
            tensors |= {f"{name}/{key}": values for key, values in ranker.weights.items()}
            chosen[name] = {key: vars(ranker)[key] for key in ("settings", "epoch", "validation")}
    if not chosen:
        raise InputError(f"{out}: the training or validation documents are too short to shuffle")
    record = artifacts.provenance("ranker", inputs, seed=seed) | {"chosen": chosen}
    artifacts.write_tensors(out, tensors, record)


def score(
    method: ranking.Method,
    ranker: Path,
    document: Callable[[loading.Version], Any],
    permutations: Path,
    inputs: Sequence[Path],
    out: Path,
) -> None:
    tensors, record = artifacts.read_tensors(ranker, "ranker")
    scorers = {}
    for name, chosen in record["chosen"].items():
        own = {k.partition("/")[2]: v for k, v in tensors.items() if k.startswith(f"{name}/")}
        scorers[name] = method.scorer(own, chosen["settings"])

    def scored(version: loading.Version, orders: Orders) -> dict[str, Array]:
        own = document(version)
        return {name: scorer(own, orders) for name, scorer in scorers.items()}

    scores_file.write(out, permutations, [ranker, *inputs], scored)
