"""What the four passes of a window say of each sentence, and what the classifier is given."""

from collections.abc import Sequence

import numpy as np
import scipy  # its parts are imported on use, so a score does not wait for them

from bridgescore.arrays import Array
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.causal.reading import Floats, Reading
from bridgescore.coherence.findings.similarity import REACH

STATES = "state", "context_change", "backward_change", "skipping_change"  # what the probes read

_LARGEST_GAIN = 2  # nats of one token
_OPENING = 3  # tokens
_NEIGHBOURHOOD = 21  # sentences, whose median is what is usual at a place
_PLACES = "tokens", "context_tokens", "backward_tokens"


def window_features(reading: Reading) -> Features:
    sizes = np.array([len(ids) for ids in reading.tokens], np.float32)
    owner = np.repeat(np.arange(len(reading)), sizes.astype(int))
    ends = np.cumsum(sizes)
    opens = np.arange(len(owner)) - (ends - sizes)[owner] < _OPENING
    alone = np.array([one.states for one in reading.alone])
    likely_alone = np.concatenate([one.log_probability for one in reading.alone])
    excesses = excess_surprisals(reading)
    features = {
        "tokens": np.log(sizes),
        "context_tokens": np.log(ends - sizes + 8),
        "backward_tokens": np.log(ends[-1] - ends + 8),
        "log_probability": np.bincount(owner, likely_alone) / sizes,
        "excess": np.array([excess.mean() for excess in excesses]),
        "worst_excess": np.array([np.sort(excess)[-3:].mean() for excess in excesses]),
        "summed_excess": np.array([(excess - 2).clip(min=0).sum() for excess in excesses])
        / np.sqrt(sizes),
        "embedding": alone[:, 0],
        "state": np.array([one.states[1:].ravel() for one in reading.context]),
    }
    for name in ("context", "backward", "skipping"):
        passes = getattr(reading, name)
        gains = np.concatenate([one.log_probability for one in passes]) - likely_alone
        clipped = gains.clip(-_LARGEST_GAIN, _LARGEST_GAIN)
        change = np.array([one.states for one in passes]) - alone
        change[:, :2] *= np.sqrt(sizes)[:, None, None]
        features |= {
            f"{name}_gain": np.bincount(owner, gains) / np.sqrt(sizes),
            f"{name}_clipped_gain": np.bincount(owner, clipped) / np.sqrt(sizes),
            f"{name}_opening_gain": np.bincount(owner, gains * opens),
            f"{name}_loss": np.bincount(owner, gains.clip(max=0)) / sizes,
            f"{name}_change": change.reshape(len(sizes), -1),
        }
    return features


def excess_surprisals(reading: Reading) -> list[Floats]:
    """Of each token, beyond what its rarity explains. A vocabulary lists frequent tokens first."""
    return [
        -np.maximum(context.log_probability, backward.log_probability) - _rarity(ids)
        for ids, context, backward in zip(
            reading.tokens, reading.context, reading.backward, strict=True
        )
    ]


def _rarity(ids: Sequence[int]) -> Floats:
    return np.asarray(np.log(np.array(ids, np.float32).clip(min=256) / 256))


def joined(windows: Sequence[Features]) -> Features:
    """Two windows share a sentence. The first has what precedes it, and the second what follows."""
    return {
        name: np.concatenate(
            [*(window[name][:-1] for window in windows[:-1]), windows[-1][name]]
            if name.startswith("backward")
            else [windows[0][name], *(window[name][1:] for window in windows[1:])]
        )
        for name in windows[0]
    }


def inputs(values: Features, bands: Sequence[Array], opens_section: Sequence[bool]) -> Array:
    """A row for each sentence. `values` has the probes' outputs in place of the states."""
    places = np.column_stack([*(values[name] for name in _PLACES), opens_section])
    places[0, -1] = 1
    columns = [values[name] for name in sorted(values.keys() - {*_PLACES, "embedding"})]
    own = np.column_stack([*columns, *map(_similarities, bands)])
    unusual = own - scipy.ndimage.median_filter(own, (_NEIGHBOURHOOD, 1), mode="reflect")
    around = [_shifted(np.column_stack([unusual, places]), step) for step in (-1, 0, 1)]
    return np.column_stack(
        [own, *around, _shifted(places[:, -1:], 2), _shifted(places[:, -1:], -2)]
    )


def _shifted(rows: Array, step: int) -> Array:
    """Row i of the result is row i + step, or 0."""
    return np.pad(rows, [(2, 2), (0, 0)])[2 + step : 2 + step + len(rows)]


def _similarities(band: Array) -> Array:
    """To the neighbours, to the sentences around them, and to the most similar further away."""
    known, filled = ~np.isnan(band), np.nan_to_num(band)
    distance = np.abs(np.arange(-REACH, REACH + 1))
    near, far = distance <= 4, (distance > 3) & (distance <= 16)
    means = [filled[:, at].sum(axis=1) / known[:, at].sum(axis=1).clip(min=1) for at in (near, far)]
    highest = [filled[:, at].max(axis=1) for at in (near, far)]
    return np.column_stack(
        [filled[:, REACH - 2 : REACH], filled[:, REACH + 1 : REACH + 3], *means, *highest]
    )
