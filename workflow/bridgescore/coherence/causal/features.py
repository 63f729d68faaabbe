"""A window's reading as features. Each has a row for each sentence."""

from collections.abc import Iterable, Sequence

import numpy as np

from bridgescore.coherence.causal.canonical import caseless
from bridgescore.coherence.causal.reading import Floats, Reading
from bridgescore.coherence.document import EmbeddedDocument
from bridgescore.coherence.novelty import MEMORY, repeated

Features = dict[str, Floats]

_LARGEST_GAIN = 2  # nats of one token, so that one name which recurs does not decide
_NGRAM = 3
_PIECE = 512  # sentences whose wording is held at a time
_LONG_REPEAT = 6  # words from which a sentence counts as repeated however far back it stood


def window_features(reading: Reading) -> Features:
    """The first sentence has no transition, so those features mean nothing in the first row."""
    sizes = np.array([len(ids) for ids in reading.tokens], np.float32)
    owner = np.repeat(np.arange(len(reading)), sizes.astype(int))
    passes = reading.context, reading.alone
    likely, likely_alone = (np.concatenate([p.log_probability for p in side]) for side in passes)
    context, alone = (np.array([p.states for p in side]) for side in passes)
    # A language model predicts a repeat well, and that is no merit of the text.
    new = first_ngrams([token for ids in reading.tokens for token in ids])
    gains = (likely - likely_alone).clip(-_LARGEST_GAIN, _LARGEST_GAIN)
    counted, change = np.bincount(owner, new), context - alone
    return {
        "tokens": sizes,
        "log_probability": np.bincount(owner, likely) / sizes,
        "counted": counted,
        "gain": np.bincount(owner, gains * new) / counted.clip(min=1),
        "early_similarity": _neighbour_similarity(alone[:, 0]),
        "last_similarity": _neighbour_similarity(alone[:, 2]),
        "state": context[:, 1],
        "last_state": context[:, 2],
        # The change in a mean state shrinks with the number of tokens that it is taken over.
        "early_change": change[:, 0] * np.sqrt(sizes)[:, None],
        "change": change[:, 1] * np.sqrt(sizes)[:, None],
        "last_change": change[:, 2],
        "position": _position(alone[:, 1]),
        "embedding": alone[:, 1],
        "truncated": np.array(reading.truncated, np.float32),
    }


def joined(windows: Iterable[Features]) -> Features:
    """A document's, from those of its windows, each of which starts with the last one's end."""
    first, *rest = windows
    return {
        name: np.concatenate([first[name], *(window[name][1:] for window in rest)])
        for name in first
    }


def wording(sentences: Sequence[str]) -> Features:
    """The features that need no model, and look at the whole document."""
    shares, sizes, seen = np.empty(len(sentences)), np.empty(len(sentences)), set()
    for start in range(0, len(sentences), _PIECE):
        lead = min(start, MEMORY)
        piece = list(map(caseless, sentences[start - lead : start + _PIECE]))
        passage = EmbeddedDocument.of(np.ones((len(piece), 1)), piece)
        shares[start : start + _PIECE] = repeated(passage)[lead:]
        for index, words in enumerate(passage.words[lead:], start):
            if words.key in seen and words.size >= _LONG_REPEAT:
                shares[index] = 1
            seen.add(words.key)
            sizes[index] = words.size
    return {"words": sizes, "repeated": shares}


def first_ngrams(ids: Sequence[int]) -> Floats:
    """1 for each token, or 0 if it ends a trigram that has occurred before."""
    firsts: dict[tuple[int, ...], int] = {}
    ngrams = (tuple(ids[max(end - _NGRAM, 0) : end]) for end in range(1, len(ids) + 1))
    return np.array([firsts.setdefault(ngram, at) == at for at, ngram in enumerate(ngrams)], float)


def _neighbour_similarity(states: Floats) -> Floats:
    """How much more a sentence is like the one before than like the others: 0 in a shuffle."""
    count = len(states)
    if count < 3:
        return np.zeros(count)
    points = states - states.mean(axis=0)
    points /= points.std(axis=0) + 1e-6
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-3
    cosines, others = points @ points.T, ~np.eye(count, dtype=bool)
    cosines = (cosines - cosines[others].mean()) * others
    means = cosines.sum(axis=0) / (count - 1)
    cosines -= means[:, None] + means
    return np.insert(np.diagonal(cosines, 1) / (cosines[others].std() + 0.02), 0, 0)


def _position(states: Floats) -> Floats:
    """Each sentence's state, signed by whether it stands early or late: 0 in a shuffle."""
    places = np.linspace(-1, 1, len(states), dtype=np.float32)
    places[0] -= 2  # an opening is unlike all that follows
    result: Floats = (states - states.mean(axis=0)) * places[:, None]
    result[1:2] += result[0]  # no transition leads to the first sentence
    return result
