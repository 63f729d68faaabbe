"""What every architecture's fit does with held-out documents: count, choose on and test on them."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from bridgescore.arrays import Array
from bridgescore.baselines.cosine import cosine
from bridgescore.bridge.likelihood import spm
from bridgescore.bridge.linear import Moments
from bridgescore.errors import InputError
from bridgescore.evaluation.accuracy import Task
from bridgescore.evaluation.bootstrap import interval, resample
from bridgescore.evaluation.insertion import INSERTION
from bridgescore.evaluation.selection import HeldOut, select
from bridgescore.evaluation.shuffles import PAPER_SHUFFLES
from bridgescore.scoring.documents import Document
from bridgescore.scoring.holdout import Held, Holdout
from bridgescore.scoring.model import Bridge
from bridgescore.scoring.results import Accuracy

FEWEST, _ENOUGH = 20, 200  # documents

_CANDIDATES = {"dimension": [8, 16, 32, 48], "ridge": [0.1, 0.3, 1.0, 3.0], "between": [0, 0.25]}
_CHOSEN_BY = ("block_1", INSERTION)
_SHRINKAGE = 1e-3
_SHOWN_REASONS = 5

log = logging.getLogger(__name__)


class Split(NamedTuple):
    validation: list[Held]
    test: list[Held]
    unusable: int
    overlapping: int

    def counts(self, train: int) -> dict[str, int]:
        used = {"train": train, "validation": len(self.validation), "test": len(self.test)}
        return used | {"unusable": self.unusable, "overlapping": self.overlapping}


def require_enough(count: int) -> None:
    if count < FEWEST:
        raise InputError(
            f"fitting needs {FEWEST} or more documents of three or more sentences, and better a "
            f"few hundred; found {count}. A .txt file is one document, unless `format` is lines."
        )


def split(documents: Iterable[tuple[Document, Array]], holdout: Holdout) -> Split:
    """Deal out the documents, each with its embeddings."""
    used = unusable = 0
    for document, embeddings in documents:
        if document.reason:
            unusable += 1
            if unusable <= _SHOWN_REASONS:
                log.warning("left out: %s", document.reason)
        else:
            used += 1
            holdout.add(embeddings, document.texts, document.source.group)
    require_enough(used)
    validation, test = holdout.held_out()
    if not holdout.trained or min(len(validation), len(test)) < 2:
        raise InputError(
            f"of {used} documents, {len(validation)} are left to choose on and {len(test)} to "
            f"test on, and each needs 2: {holdout.overlapping} share most of their sentences with "
            "another. Add distinct documents or, with a `group_field`, more groups."
        )
    if used < _ENOUGH:
        log.warning("%d documents are few; a few hundred give a steadier model", used)
    return Split(validation, test, unusable, holdout.overlapping)


def chosen_bridge(moments: Moments, validation: Sequence[Array]) -> Bridge:
    """The linear encoder that does best on these embeddings."""
    check = HeldOut(validation, _CHOSEN_BY, "validation")

    covariance = partial(moments.covariance, shrinkage=_SHRINKAGE)
    best, _ = select(
        lambda **settings: [moments.solve(**settings)],
        _CANDIDATES,
        [check],
        lambda encoder: [covariance(encoder)],
    )
    return Bridge(best.checkpoint.encoder, covariance(best.checkpoint.encoder), best.settings)


def accuracy(
    coherence: Mapping[str, Task], test: Sequence[Array], bridge: Bridge
) -> Iterator[Accuracy]:
    """Of `coherence` on its shuffle tasks, and of `spm` and `cosine` on these embeddings."""
    check, paths = HeldOut(test, PAPER_SHUFFLES, "test"), list(map(bridge.encoder, test))
    methods = {
        "coherence": coherence,
        "spm": check.shuffle_tasks(
            paths, lambda path, orders: spm(path[orders], bridge.covariance)
        ),
        "cosine": check.shuffle_tasks(test, lambda vectors, orders: -cosine(vectors, orders)),
    }
    for method, tasks in methods.items():
        for name in (name for name in PAPER_SHUFFLES if name in tasks and name in coherence):
            task = tasks[name]
            value = float(task.accuracy(np.ones(len(test))))
            low, high = interval(resample(task.accuracy, len(test), 1000))
            yield Accuracy(name, method, value, low, high, task.documents)
