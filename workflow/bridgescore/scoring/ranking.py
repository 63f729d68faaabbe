"""Order any number of systems by the mean coherence of their outputs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

import numpy as np

from bridgescore.arrays import Array
from bridgescore.coherence.interface import PARTS
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.evaluation import means
from bridgescore.scoring.comparison import FEW, coherence_of, counted_warnings, signature_of
from bridgescore.scoring.results import Score, SystemScore

LEVEL = 0.05

Outputs = Sequence[tuple[Score, int]]  # each with its number of words
Prompts = Mapping[str, Sequence[object]] | None  # of each system's outputs, if they are paired

_SHRINKAGE = 0.25  # of the slope, which outputs of nearly one length cannot show


def prompts(systems: Mapping[str, Sequence[Text]], field: str | None) -> Prompts:
    if len(systems) < 2:
        raise InputError(f"a ranking needs 2 or more systems, and there is {len(systems)}")
    if field is None:
        found = _by_id_or_position(systems)
    else:
        found = {name: [t.group for t in texts if t.group] for name, texts in systems.items()}
        for name, texts in systems.items():
            for text in (text for text in texts if not text.group):
                where = text.place or f"{name}, output {text.id}"
                raise InputError(text.problem or f"{where}: '{field}' is missing or empty")
        if not _overlap(found):
            raise InputError(f"a system shares no '{field}' with the others; check `pair_field`")
    for name, texts in systems.items():
        if (count := len(set(chain(*found.values())) - {None} if found else texts)) < 2:
            raise InputError(
                f"{name}: a ranking needs outputs for 2 or more prompts, and there are {count}. "
                "For single documents, use `score`. A .txt file is one document, unless "
                "`format` is lines."
            )
    return found


def _by_id_or_position(systems: Mapping[str, Sequence[Text]]) -> Prompts:
    # An unreadable row has no id, and its prompt then counts as missing.
    ids = {
        name: [None if text.numbered else str(text.id) for text in texts]
        for name, texts in systems.items()
    }
    named = all(t.problem or not t.numbered for texts in systems.values() for t in texts)
    if named and _overlap(ids):
        return ids
    if len({len(texts) for texts in systems.values()}) == 1:
        return {name: range(len(texts)) for name, texts in systems.items()}
    return None


def _overlap(keys: Mapping[str, Sequence[object]]) -> bool:
    """Whether each system that has outputs shares a prompt with another."""
    sets = [set(own) - {None} for own in keys.values() if own]
    holders = Counter(chain(*sets))
    return len(sets) < 2 or all(any(holders[key] > 1 for key in own) for own in sets)


def rank(systems: Mapping[str, Outputs], keys: Prompts) -> list[SystemScore]:
    scores = [score for outputs in systems.values() for score, _ in outputs]
    if all(score.reason for score in scores):
        raise InputError(f"no output has a score ({scores[0].reason})")
    every = dict.fromkeys(key for key in chain(*(keys or {}).values()) if key is not None)
    places = {key: place for place, key in enumerate(every)}

    def by_prompt(name: str, values: Array) -> Array:
        """Several outputs for one prompt share its weight."""
        if keys is None:
            return values
        rows, count = (
            np.array([places.get(key, len(places)) for key in keys[name]], int),
            len(places),
        )
        totals, counts = (np.bincount(rows, v, count)[:count] for v in (values, None))
        return np.asarray(totals / counts.clip(min=1))

    values = {name: by_prompt(name, _coherences(outputs)) for name, outputs in systems.items()}
    names = sorted(systems, key=lambda name: -values[name].mean())
    pairs = list(combinations(names, 2))
    p_values = [means.p_value(values[a], values[b], paired=keys is not None) for a, b in pairs]
    wins = [
        p for p, value in zip(pairs, means.holm(np.array(p_values)), strict=True) if value <= LEVEL
    ]
    controlled = _length_controlled(systems)

    def row(name: str) -> SystemScore:
        scored = [(score, words) for score, words in systems[name] if not score.reason]
        outputs = len(systems[name]) - (list(keys[name]).count(None) if keys else 0)
        missing = len(places.keys() - set(keys[name])) if keys else 0
        unscored, estimate = outputs - len(scored) + missing, coherence_of(values[name])
        warnings = [*_warnings(name, len(values[name]), unscored, paired=keys is not None)]
        return SystemScore(
            system=name,
            coherence=estimate.value,
            low=estimate.low,
            high=estimate.high,
            **{part: _mean([getattr(score, part) for score, _ in scored]) for part in PARTS},
            words=_mean([words for _, words in scored]),
            scored=len(scored),
            unscored=unscored,
            beats=[loser for winner, loser in wins if winner == name],
            length_controlled=float(by_prompt(name, controlled[name]).mean().clip(0, 1)),
            warnings=warnings + counted_warnings([score for score, _ in scored], name),
            signature=signature_of(scores[0]),
        )

    return list(map(row, names))


def _coherences(outputs: Outputs) -> Array:
    return np.array([score.coherence or 0 for score, _ in outputs], float)


def _mean(values: Sequence[float | None]) -> float | None:
    return float(np.mean(np.array(values, float))) if values and None not in values else None


def _length_controlled(systems: Mapping[str, Outputs]) -> dict[str, Array]:
    """Each score less what its length gains. The slope on log length is taken within systems.

    Between systems, it would take away a real difference that merely goes with length.
    """
    logs = {
        name: np.array([np.nan if score.reason else np.log(words) for score, words in outputs])
        for name, outputs in systems.items()
    }
    covariance, variance = 0.0, _SHRINKAGE
    for name, outputs in systems.items():
        if (scored := ~np.isnan(logs[name])).any():
            centred = logs[name][scored] - logs[name][scored].mean()
            covariance += centred @ _coherences(outputs)[scored]
            variance += centred @ centred
    centre = np.nanmean(np.concatenate(list(logs.values())))
    return {
        name: _coherences(outputs) - covariance / variance * np.nan_to_num(logs[name] - centre)
        for name, outputs in systems.items()
    }


def _warnings(name: str, prompts: int, unscored: int, *, paired: bool) -> Iterator[str]:
    if unscored:
        yield f"unscored: {unscored} missing, empty or unusable in {name}, and counted as 0"
    if prompts < FEW:
        yield f"few: with {prompts} prompts, the interval and the tests are rough"
    if not paired:
        yield "unpaired: a prompt that a system left out goes unnoticed; give a `pair_field`"
