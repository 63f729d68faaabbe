"""Choose an encoder's settings and epoch by its accuracy on validation documents."""

import json
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Protocol

import numpy as np

from bridgescore.arrays import Array, Orders
from bridgescore.bridge.encoder import Checkpoint, Encoder
from bridgescore.bridge.likelihood import spm, step_shares
from bridgescore.errors import InputError
from bridgescore.evaluation import insertion
from bridgescore.evaluation.accuracy import Task, tasks
from bridgescore.evaluation.shuffles import PAPER_SHUFFLES, draw_all

Settings = dict[str, Any]

COPIES = 20

log = logging.getLogger(__name__)


def grid(settings: Mapping[str, Any]) -> list[Settings]:
    """Every combination, where a list gives the values to try."""
    options = [value if isinstance(value, list) else [value] for value in settings.values()]
    return [dict(zip(settings, values, strict=True)) for values in product(*options)]


class HeldOut:
    """Documents with perturbations of their own, so that a test's can change with no retraining."""

    def __init__(
        self,
        documents: Sequence[Any],
        wanted: Sequence[str],
        *purpose: str | int,
        copies: int = COPIES,
    ) -> None:
        self.documents, self._wanted = documents, wanted
        shuffles = [s for s in PAPER_SHUFFLES if {s, s.replace("block", "mixed")} & set(wanted)]
        lengths = [len(document) for document in documents]
        names, self._orders = zip(
            *(draw_all(n, shuffles, copies, *purpose, index) for index, n in enumerate(lengths)),
            strict=True,
        )
        self._names = np.concatenate(names)
        self._owner = np.repeat(np.arange(len(documents)), [len(orders) for orders in self._orders])
        inserting = insertion.INSERTION in wanted and len(documents) > 1
        self._insertions = insertion.draw(lengths, copies, *purpose) if inserting else None

    def shuffle_tasks(
        self, vectors: Sequence[Any], score: Callable[[Any, Orders], Array]
    ) -> dict[str, Task]:
        """`score` takes one document's `vectors` and its orders; lower is better."""
        scores = np.concatenate(list(map(score, vectors, self._orders)))
        by_name = tasks(scores, self._names, self._owner)
        return {name: task for name, task in by_name.items() if name in self._wanted}

    def accuracies(self, encoder: Encoder, covariance: Array) -> dict[str, float]:
        """SPM's accuracy in percent, on each wanted task that these documents allow."""
        paths = list(map(encoder, self.documents))
        by_name = self.shuffle_tasks(paths, lambda path, orders: spm(path[orders], covariance))
        everyone = np.ones(len(self.documents))
        result = {name: float(task.accuracy(everyone)) for name, task in by_name.items()}
        if self._insertions is not None:
            shares = partial(step_shares, covariance=covariance)
            worst = insertion.worst_steps(paths, self._insertions, shares)
            located = insertion.touches(worst, self._insertions[..., 0])
            result[insertion.INSERTION] = 100 * float(located.mean())
        return result


def mean_by_task(accuracies: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Over the corpora that have each task."""
    names = dict.fromkeys(task for corpus in accuracies for task in corpus)
    if not names:
        raise InputError("the validation documents are too short or too few for every task")
    return {n: float(np.mean([corpus[n] for corpus in accuracies if n in corpus])) for n in names}


@dataclass(frozen=True)
class Trial:
    settings: Settings
    checkpoint: Checkpoint
    accuracies: dict[str, float]

    @property
    def accuracy(self) -> float:
        """What the choice goes by: the mean over the tasks."""
        return float(np.mean(list(self.accuracies.values())))


class Check(Protocol):
    """The validation documents of one corpus."""

    def accuracies(self, encoder: Encoder, covariance: Array) -> dict[str, float]: ...


def select(
    fit: Callable[..., Iterable[Checkpoint]],
    settings: Settings,
    checks: Sequence[Check],
    covariances: Callable[[Encoder], Sequence[Array]],
) -> tuple[Trial, list[dict[str, Any]]]:
    """The best epoch of any candidate in the grid of `settings`, and a row for every epoch.

    `covariances` gives one for each check. A candidate that diverges or collapses ends there.
    """
    best, rows = None, []
    for candidate in grid(settings):
        try:
            for checkpoint in fit(**candidate):
                pairs = zip(checks, covariances(checkpoint.encoder), strict=True)
                accuracies = [
                    check.accuracies(checkpoint.encoder, matrix) for check, matrix in pairs
                ]
                trial = Trial(candidate, checkpoint, mean_by_task(accuracies))
                rows.append(
                    {"settings": json.dumps(candidate), "epoch": checkpoint.epoch}
                    | {"loss": checkpoint.loss, "validation": trial.accuracy}
                    | trial.accuracies
                )
                if best is None or trial.accuracy > best.accuracy:
                    best = trial
        except InputError as error:
            log.warning("gave up on %s: %s", candidate, error)
    if best is None:
        raise InputError("no encoder could be trained; the warnings above say why")
    return best, rows
