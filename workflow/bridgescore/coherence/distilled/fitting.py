"""From a trained student and its teacher's values to a calibrated model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bridgescore.bridge.encoder import Encoder
from bridgescore.coherence.causal import mixing
from bridgescore.coherence.causal.calibrating import Originals, Probed, summaries
from bridgescore.coherence.causal.features import Features
from bridgescore.coherence.causal.model import Calibrated
from bridgescore.coherence.causal.probing import FOLDS
from bridgescore.coherence.distilled import head
from bridgescore.coherence.distilled.model import DistilledCoherence, predicted
from bridgescore.coherence.distilled.student import Student
from bridgescore.evaluation.shuffles import ORIGINAL


class Example(NamedTuple):
    """A passage or copy that the student was not trained on."""

    teacher: Probed
    features: Features  # the student's, and those of the wording


def fit(
    student: Student, teacher: Calibrated, prose: Sequence[Example], generated: Sequence[Example]
) -> DistilledCoherence:
    """The mixing and the calibration rest on heads that have not seen a passage's domain.

    The teacher's scores of the generated passages stand in for people's ratings.
    """
    examples = [*prose, *generated]
    domains = np.unique([example.teacher.domain for example in prose], return_inverse=True)[1]
    passages = np.unique([example.teacher.passage for example in generated], return_inverse=True)[1]
    folds = np.concatenate([domains, passages]) % FOLDS
    heads = {
        fold: _head([examples[at] for at in np.flatnonzero(folds != fold)]) for fold in {*folds}
    }
    probed = [
        example.teacher._replace(values=predicted(heads[fold], example.features))
        for example, fold in zip(examples, folds, strict=True)
    ]
    ratings = teacher(summaries([example.teacher.values for example in generated]))["raw"]
    summarised = summaries([item.values for item in probed[len(prose) :]])
    weights = mixing.fit(probed[: len(prose)], [mixing.Rated(summarised, ratings, passages * 0)])
    unequated = Calibrated(weights, Originals(probed[: len(prose)]).calibration(weights))
    originals = [at for at, item in enumerate(prose) if item.teacher.perturbation == ORIGINAL]
    own = unequated(summaries([probed[at].values for at in originals]))["raw"]
    taught = teacher(summaries([prose[at].teacher.values for at in originals]))["raw"]
    # Linear equating: on the same undamaged texts, both models get the same mean and spread.
    total = unequated.calibration.total
    levels = taught.mean() + (total.levels - own.mean()) * taught.std() / own.std()
    calibration = replace(unequated.calibration, total=replace(total, levels=levels))
    return DistilledCoherence(weights, calibration, student, _head(examples).tensors())


def _head(examples: Sequence[Example]) -> Encoder:
    inputs = [example.features["inputs"] for example in examples]
    return head.fit(inputs, [head.targets(example.teacher.values) for example in examples])
