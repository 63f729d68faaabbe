"""Train and score any method of the registry. Each of its `needs` comes as a flag."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from bridgescore.arrays import Array, Orders
from bridgescore.errors import InputError
from bridgescore.evaluation import ranking
from bridgescore.registry.code import imported
from bridgescore.registry.methods import RANKERS, Method
from bridgescore.store import artifacts, loading, records, scores_file
from bridgescore.store.layout import by_corpus
from bridgescore.store.loading import Version
from bridgescore.store.spool import Joined, Spool


def _entities(path: Path, wanted: Container[str]) -> dict[str, list[dict[str, str]]]:
    """For each document and sentence, the role of each entity."""
    return {
        document: [dict(zip(row["entities"], row["roles"], strict=True)) for row in rows]
        for document, rows in groupby(
            artifacts.read_rows(path, "entities"), lambda r: r["document"]
        )
        if document in wanted
    }


# Each takes a corpus's file and the wanted documents.
_BY_SENTENCE: dict[str, Callable[[Path, Container[str]], Mapping[str, Any]]] = {
    "sentences": loading.sentences,
    "entities": _entities,
    "embeddings": lambda path, wanted: loading.by_name(path, "embeddings", wanted),
    "trajectories": lambda path, wanted: loading.by_name(path, "trajectories", wanted),
}
# Each takes a model's file and the corpus's domain.
_FITTED: dict[str, Callable[[Path, str | None], Any]] = {
    "covariance": loading.covariance_of,
    "coherence": lambda path, _: imported("coherence.features.model:Coherence").load(path)[0],
}


def train_method(
    method: Method,
    *,
    documents: Path,
    settings: dict[str, Any],
    seed: int,
    out: Path,
    score: str = "",
    **needs: list[Path],
) -> None:
    """Training and validation documents -> a ranker for each kind of shuffle."""
    module = imported(method.module)
    splits = [
        _documents(module.document, documents, split, needs) for split in ("train", "validation")
    ]
    tensors: dict[str, Array] = {}
    chosen = {}
    for name, kind in RANKERS.items():
        candidates = (
            module.candidates(settings, kind) if hasattr(module, "candidates") else settings
        )
        variant = {"score": score} if method.variants else {}
        if ranker := ranking.train(
            module, kind, (splits[0], splits[1]), variant | candidates, seed
        ):
            tensors |= {f"{name}/{key}": values for key, values in ranker.weights.items()}
            chosen[name] = {key: vars(ranker)[key] for key in ("settings", "epoch", "validation")}
    if not chosen:
        raise InputError(f"{out}: the training or validation documents are too short to shuffle")
    inputs = [documents, *(path for paths in needs.values() for path in paths)]
    record = records.provenance("ranker", inputs, seed=seed) | {"chosen": chosen}
    records.write_tensors(out, tensors, record)


def score_method(
    method: Method,
    *,
    permutations: Path,
    out: Path,
    ranker: Path | None = None,
    domain: str | None = None,
    settings: dict[str, Any] | None = None,
    **needs: Path,
) -> None:
    """Permutations -> the method's scores of each original and copy."""
    module = imported(method.module)
    function = _ranking(module, ranker) if ranker else module.score
    values_of = _loaded(needs, domain, loading.permuted(permutations))

    def scored(version: Version, orders: Orders) -> Mapping[str, Array]:
        scores: Mapping[str, Array] = function(orders, **values_of(version), **(settings or {}))
        if unknown := scores.keys() - method.scores.keys():
            raise InputError(
                f"{method.module}: registry/methods.py gives {min(unknown)} no direction"
            )
        return scores

    scores_file.write(out, permutations, [*filter(None, [ranker]), *needs.values()], scored)


def _loaded(
    needs: Mapping[str, Path], domain: str | None, wanted: Container[str]
) -> Callable[[Version], dict[str, Any]]:
    """A function that gives what a method needs of one document or copy."""
    fitted = {need: _FITTED[need](needs[need], domain) for need in needs if need in _FITTED}
    corpora = {
        need: _BY_SENTENCE[need](needs[need], wanted) for need in needs if need not in fitted
    }
    return lambda version: fitted | {need: version.of(corpus) for need, corpus in corpora.items()}


def _documents(
    document: Callable[..., Any], listing: Path, split: str, needs: Mapping[str, list[Path]]
) -> Sequence[Any]:
    """Those of a split, in the method's own form, with each domain's together."""
    usable = loading.usable(listing, split)
    fitted = {need: paths[0] for need, paths in needs.items() if need in _FITTED}
    files = {need: by_corpus(paths, need) for need, paths in needs.items() if need not in fitted}
    domains: dict[str, Spool[Any]] = defaultdict(Spool)
    for corpus in next(iter(files.values())):
        for domain, names in usable[usable.corpus == corpus].groupby("domain").document:
            paths = fitted | {need: files[need][corpus] for need in files}
            values_of = _loaded(paths, str(domain), set(names))
            for name in names:
                domains[str(domain)].append(document(**values_of(Version(name))))
    return Joined(domains.values())


def _ranking(module: Any, ranker: Path) -> Callable[..., dict[str, Array]]:
    """The `score` of a trained method."""
    tensors, record = records.read_tensors(ranker, "ranker")
    scorers = {}
    for name, chosen in record["chosen"].items():
        weights = {k.partition("/")[2]: v for k, v in tensors.items() if k.startswith(f"{name}/")}
        scorers[name] = module.scorer(weights, chosen["settings"])

    def scores(orders: Orders, **values: Any) -> dict[str, Array]:
        document = module.document(**values)
        return {name: scorer(document, orders) for name, scorer in scorers.items()}

    return scores
