"""Compare two systems' scores on the documents that both have."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.errors import InputError
from bridgescore.evaluation import means
from bridgescore.scoring.results import Comparison, Contrast, Estimate, Score

FEW = 30  # pairs, below which an interval may cover less often than it says


Rows = list[tuple[int, ...]]  # a matrix of documents by systems: each one's index in its system


def pairing(systems: Sequence[Sequence[str | None]], by: str, names: Sequence[str]) -> Rows:
    """The documents that every system has. An id is None if the source gave none."""
    if by not in ("auto", "id", "position"):
        raise InputError(f"`pair_by` is {by!r}, and must be 'auto', 'id' or 'position'")
    unnamed = not all(map(any, systems)) or all(len(ids) == 1 for ids in systems)
    if by == "position" or (by == "auto" and unnamed):
        for ids, name in zip(systems, names, strict=True):
            if len(ids) != len(systems[0]):
                raise InputError(
                    f"{names[0]} has {len(systems[0])} documents and {name} has {len(ids)}, so "
                    "they cannot be paired by position. Give each document an `id`."
                )
        return [(index,) * len(systems) for index in range(len(systems[0]))]
    advice = "Name another `id_field`, or set `pair_by` to position if both are in one order."
    for ids, name in zip(systems, names, strict=True):
        for repeated, count in Counter(filter(None, ids)).most_common(1):
            if count > 1:
                raise InputError(f"{name}: {count} documents have the id {repeated!r}. {advice}")
    places = [{name: index for index, name in enumerate(ids) if name} for ids in systems]
    common = [name for name in places[0] if all(name in indices for indices in places)]
    if not common:
        raise InputError(f"{' and '.join(names)} have no id in common. {advice}")
    return [tuple(indices[name] for indices in places) for name in common]


def compare(systems: Sequence[Sequence[Score]], pairs: Rows) -> Comparison:
    """The case of two systems."""
    a, b = systems
    scored = [(a[i], b[j]) for i, j in pairs if not a[i].reason and not b[j].reason]
    if len(scored) < 2:
        example = next((f" ({s.reason})" for s in (*a, *b) if s.reason), "")
        raise InputError(
            f"a comparison needs 2 or more pairs with scores, and there are {len(scored)}"
            f"{example}. For single documents, use `score`. A .txt file is one document, unless "
            "`format` is lines."
        )
    with_spm = [pair for pair in scored if all(score.spm is not None for score in pair)]
    warnings = []
    if len(scored) < FEW:
        warnings.append(f"few: with {len(scored)} pairs, the intervals and the test are rough")
    if lone := sum(bool(a[i].reason) != bool(b[j].reason) for i, j in pairs):
        warnings.append(f"unscored: {lone} left out for one side's sake; `rank` counts those as 0")
    for name, side in zip("AB", zip(*scored, strict=True), strict=True):
        warnings += counted_warnings(side, name)
    return Comparison(
        pairs=len(scored),
        coherence=_contrast(scored, "coherence"),
        spm=_contrast(with_spm, "spm") if len(with_spm) > 1 else None,
        sentences=_contrast(scored, "sentences"),
        unscored=(sum(bool(s.reason) for s in a), sum(bool(s.reason) for s in b)),
        unpaired=(len(a) - len(pairs), len(b) - len(pairs)),
        warnings=warnings,
        signature=signature_of(a[0]),
    )


def signature_of(score: Score) -> str:
    return f"{score.signature}|resamples:{means.RESAMPLES}"


def counted_warnings(scores: Sequence[Score], name: str) -> list[str]:
    kinds = Counter(kind for s in scores for kind in {w.partition(":")[0] for w in s.warnings})
    return [
        f"{kind}: {count} of the {len(scores)} in {name} have this warning"
        for kind, count in sorted(kinds.items())
    ]


def coherence_of(values: Array) -> Estimate:
    return _estimate(values, 0, 1)


def _estimate(values: Array, least: float, most: float) -> Estimate:
    low, high = means.interval(values)
    return Estimate(float(values.mean()), max(low, float(least)), min(high, float(most)))


def _contrast(pairs: Sequence[tuple[Score, Score]], measure: str) -> Contrast:
    a, b = np.array([[getattr(score, measure) for score in pair] for pair in pairs], float).T
    most = 1 if measure == "coherence" else np.inf
    sides = _estimate(a, 0, most), _estimate(b, 0, most)
    return Contrast(*sides, _estimate(b - a, -most, most), means.p_value(a, b, paired=True))
