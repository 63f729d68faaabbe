"""Compare two systems' scores by a paired bootstrap over documents."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.scoring.engine import Engine
from bridgescore.scoring.results import Comparison, Contrast, Estimate, Score

RESAMPLES = 10_000

_FEW = 30  # pairs, below which a bootstrap's intervals are too narrow


def compare_texts(
    engine: Engine,
    sides: Sequence[Sequence[Text]],
    names: Sequence[str],
    by: str,
    *,
    progress: bool,
) -> Comparison:
    """The pairing is settled first, so that a fault in it does not wait for the scores."""
    ids_a, ids_b = ([None if text.numbered else str(text.id) for text in side] for side in sides)
    pairs = pairing(ids_a, ids_b, by, names)
    a, b = (list(map(engine.score, engine.documents(side, progress=progress))) for side in sides)
    return compare(a, b, pairs)


def pairing(
    a: Sequence[str | None], b: Sequence[str | None], by: str, names: Sequence[str]
) -> list[tuple[int, int]]:
    """The indices of each pair. An id is None where the source gave none."""
    if by not in ("auto", "id", "position"):
        raise InputError(f"`pair_by` is {by!r}, and must be 'auto', 'id' or 'position'")
    unnamed = not (any(a) and any(b)) or len(a) == len(b) == 1
    if by == "position" or (by == "auto" and unnamed):
        if len(a) != len(b):
            raise InputError(
                f"{names[0]} has {len(a)} documents and {names[1]} has {len(b)}, so they cannot "
                "be paired by position. Give each document an `id`."
            )
        return list(zip(range(len(a)), range(len(b)), strict=True))
    advice = "Name another `id_field`, or set `pair_by` to position if both are in one order."
    for ids, name in zip((a, b), names, strict=True):
        for repeated, count in Counter(filter(None, ids)).most_common(1):
            if count > 1:
                raise InputError(f"{name}: {count} documents have the id {repeated!r}. {advice}")
    place = {name: index for index, name in enumerate(b) if name}
    pairs = [(index, place[name]) for index, name in enumerate(a) if name in place]
    if not pairs:
        raise InputError(f"{names[0]} and {names[1]} have no id in common. {advice}")
    return pairs


def compare(a: Sequence[Score], b: Sequence[Score], pairs: list[tuple[int, int]]) -> Comparison:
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
    means = resample(lambda counts: counts @ values / len(pairs), len(pairs), RESAMPLES)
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
