"""Compare systems' scores by a paired bootstrap over documents."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bridgescore.arrays import Array
from bridgescore.errors import InputError
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.scoring.results import Comparison, Contrast, Estimate, Score

RESAMPLES = 10_000

_FEW = 30  # pairs, below which a bootstrap's intervals are too narrow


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


def resampled_means(values: Array) -> Array:
    """(documents, systems) -> (resamples, systems). A resample has the same documents for all."""
    return resample(lambda counts: counts @ values / len(values), len(values), RESAMPLES)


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
    if len(scored) < _FEW:
        warnings.append(f"few: with {len(scored)} pairs, intervals and p-values are too small")
    for name, side in zip("AB", zip(*scored, strict=True), strict=True):
        kinds = Counter(k for s in side for k in {w.partition(":")[0] for w in s.warnings})
        for kind, count in sorted(kinds.items()):
            warnings.append(f"{kind}: {count} of the {len(scored)} in {name} have this warning")
    return Comparison(
        pairs=len(scored),
        coherence=_contrast(scored, "coherence"),
        spm=_contrast(with_spm, "spm") if len(with_spm) > 1 else None,
        sentences=_contrast(scored, "sentences"),
        unscored=(sum(bool(s.reason) for s in a), sum(bool(s.reason) for s in b)),
        unpaired=(len(a) - len(pairs), len(b) - len(pairs)),
        warnings=warnings,
        signature=f"{a[0].signature}|resamples:{RESAMPLES}",
    )


def _contrast(pairs: Sequence[tuple[Score, Score]], measure: str) -> Contrast:
    values = np.array([[getattr(score, measure) for score in pair] for pair in pairs], float)
    means = resampled_means(values)
    mean, gaps = values.mean(axis=0), means[:, 1] - means[:, 0]
    # The same text in another batch differs by rounding, which is no evidence.
    tie = 1e-6 * np.abs(values).mean()
    against = min((gaps <= tie).sum(), (gaps >= -tie).sum())
    # n pairs that all agree happen by chance with probability 2 ** (1 - n).
    p_value = max(2 * (against + 1) / (len(gaps) + 1), 2.0 ** (1 - len(values)))
    return Contrast(
        Estimate(float(mean[0]), *interval(means[:, 0])),
        Estimate(float(mean[1]), *interval(means[:, 1])),
        Estimate(float(mean[1] - mean[0]), *interval(gaps)),
        min(float(p_value), 1.0),
    )
