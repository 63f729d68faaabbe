"""Fit the classifier on passages with planted faults, and calibrate it on the sound ones.

Each step is given what the step before it makes of domains that it has not seen.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh, solve
from scipy.special import logsumexp
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from bridgescore.arrays import Array
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.findings.classifier import (
    CLASSES,
    Classifier,
    Linear,
    Perceptron,
    bands,
    probed,
)
from bridgescore.coherence.findings.features import STATES, inputs
from bridgescore.evaluation.planting import SOUND, UNSURE, Labelled
from bridgescore.store.seeding import generator

FOLDS = 5
_RIDGE = 1.0  # in units of each variance
_DIMENSIONS = 96  # of the embedding
_MEMBERS, _UNITS, _EPOCHS, _PENALTY = 4, 48, 25, 6.0
_SURPRISES = np.array([0.01, 0.1, 0.25, 0.5, *np.arange(1, 5.5, 0.5)])


class Example(NamedTuple):
    fold: int
    sentences: list[Labelled]
    features: Features

    @property
    def is_sound(self) -> bool:
        return all(sentence.label == SOUND for sentence in self.sentences)


def fit(examples: Sequence[Example]) -> Classifier:
    probes, rows = cross_probed(examples)
    labels = np.array([sentence.label for one in examples for sentence in one.sentences])
    folds, sound = (
        np.concatenate([[getattr(one, name)] * len(one.sentences) for one in examples])
        for name in ("fold", "is_sound")
    )
    judged = np.array(
        [at and not s.after_heading for e in examples for at, s in enumerate(e.sentences)], bool
    )
    usable, held_out = labels != UNSURE, np.zeros(len(rows))
    for fold in np.unique(folds):
        others = usable & (folds != fold)
        log_odds = perceptron(rows[others], labels[others])(rows[folds == fold])
        held_out[folds == fold] = logsumexp(log_odds, axis=1)
    quantiles = np.quantile(held_out[sound & judged], -np.expm1(-_SURPRISES))
    return Classifier(probes, perceptron(rows[usable], labels[usable]), quantiles, _SURPRISES)


def cross_probed(examples: Sequence[Example]) -> tuple[dict[str, Linear], Array]:
    """The probes from all examples, and the inputs from probes that have not seen their fold."""
    folds = np.concatenate([[one.fold] * len(one.sentences) for one in examples])
    targets = np.concatenate([_targets(one.sentences) for one in examples])
    ridges = {
        name: _ridges(np.concatenate([one.features[name] for one in examples]), targets, folds)
        for name in STATES
    }

    def without(fold: int) -> dict[str, Linear]:
        sound = [e.features["embedding"] for e in examples if e.is_sound and e.fold != fold]
        return {name: ridges[name][fold] for name in STATES} | {"embedding": _projection(sound)}

    probes = {fold: without(fold) for fold in [*np.unique(folds), -1]}
    rows = [_inputs(probed(probes[one.fold], one.features), one.sentences) for one in examples]
    return probes[-1], np.concatenate(rows).astype(np.float32)


def _inputs(values: Features, sentences: Sequence[Labelled]) -> Array:
    """Some headings are added at random, since a real one may stand beside a fault."""
    texts = [sentence.text for sentence in sentences]
    random = generator("headings", *texts)
    added = random.random(len(texts)) < random.choice([0, 0, 0.2])
    opens = [
        s.after_heading or (extra and s.label in (SOUND, "garbled"))
        for s, extra in zip(sentences, added, strict=True)
    ]
    return inputs(values, bands(values, texts), opens)


def _targets(sentences: Sequence[Labelled]) -> Array:
    """Whether a sentence has its true predecessor and successor, and whether it has each fault."""
    origins = np.array([sentence.origin for sentence in sentences])
    opens = np.array([sentence.after_heading for sentence in sentences])
    parted = ((np.diff(origins) != 1) | (origins[:-1] < 0) | opens[1:]) & (
        origins[1:] + origins[:-1] > -2
    )
    bridged = (origins[2:] - origins[:-2] == 1) & (origins[:-2] >= 0)
    faults = [[sentence.label == kind for sentence in sentences] for kind in CLASSES]
    columns = np.append(False, parted), np.append(parted, False), np.append([False] * 2, bridged)
    return np.column_stack([*columns, *faults]).astype(np.float32)


def _ridges(states: Array, targets: Array, folds: Array) -> dict[int, Linear]:
    """One without each fold, and one from all under the key -1."""
    centre, mean = states.mean(axis=0), targets.mean(axis=0)
    table, width = np.column_stack([states - centre, targets - mean]), states.shape[1]
    scatters = {int(f): (part := table[folds == f]).T @ part for f in np.unique(folds)}
    total = sum(scatters.values(), np.zeros(1))
    penalty, probes = np.diag(_RIDGE * np.diag(total)[:width] + 1e-9), {}
    for fold, part in (scatters | {-1: 0}).items():
        scatter = total - part
        weight = solve(scatter[:width, :width] + penalty, scatter[:width, width:], assume_a="pos")
        probes[fold] = Linear(weight.astype(np.float32), mean - centre @ weight)
    return probes


def _projection(passages: Sequence[Array]) -> Linear:
    """Onto the directions in which passages differ most and neighbouring sentences least."""
    points = np.concatenate(passages).astype(float)
    steps = np.concatenate([np.diff(passage, axis=0) for passage in passages]).astype(float)
    within = steps.T @ steps / len(steps)
    within += 0.3 * np.diag(np.diag(within) + 1e-12)
    weight = eigh(np.cov(points.T), within)[1][:, -_DIMENSIONS:]
    weight /= np.sqrt((points @ weight).std(axis=0))
    return Linear(weight.astype(np.float32), -points.mean(axis=0) @ weight)


def perceptron(rows: Array, labels: Array) -> Perceptron:
    """The mean of a few, as one that is so many times as wide."""
    centre, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    classes = np.array([(SOUND, *CLASSES).index(label) for label in labels])
    members = []
    for seed in range(_MEMBERS):
        member = MLPClassifier((_UNITS,), alpha=_PENALTY, max_iter=_EPOCHS, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            members.append(member.fit((rows - centre) / spread, classes))
    weight = np.hstack([member.coefs_[0] for member in members]) / spread[:, None]
    bias = np.hstack([member.intercepts_[0] for member in members]) - centre @ weight
    output = Linear(
        np.vstack([member.coefs_[1] for member in members]) / _MEMBERS,
        np.mean([member.intercepts_[1] for member in members], axis=0),
    )
    return Perceptron(Linear(weight, bias), output)
