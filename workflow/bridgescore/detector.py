"""The Python interface to out-of-distribution detection."""

import math
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bridgescore.backbone import hub
from bridgescore.backbone.spec import SLOT
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.evaluation import thresholds
from bridgescore.ood import fitting, model
from bridgescore.ood.prompts import Asking, Prompt
from bridgescore.registry.ood_methods import DEFAULT, FALSE_ALARM_RATE, METHODS
from bridgescore.scoring import arguments
from bridgescore.scoring.arguments import Device, Input, PathLike, Precision
from bridgescore.scoring.results import OODScore

_TRUNCATED = "truncated: the prompt was too long for the backbone, and only its start was read"


class OODDetector:
    """Flags prompts unlike those it was fitted on. Make one with `fit`, `fit_states` or `load`.

    A prompt is a string, a mapping with `text`, `prompt` or `question` and perhaps an `id`, or an
    item from `bridgescore.read`. States are an array or tensor of (samples, layers, hidden), or
    a list of each sample's. A sample that cannot be scored gets a `reason`, and raises nothing.

    A file, model or setting at fault raises `InputError`.
    """

    def __init__(
        self, _detector: model.Detector, _device: str = "auto", _backbone: Path | None = None
    ) -> None:
        self._detector, self._device, self._copy = _detector, _device, _backbone

    @classmethod
    def fit(
        cls,
        prompts: Iterable[Input],
        *,
        backbone: PathLike,
        revision: str | None = None,
        template: str = SLOT,
        method: str = DEFAULT,
        false_alarm_rate: float = FALSE_ALARM_RATE,
        groups: Iterable[object] | None = None,
        device: Device = "auto",
        progress: bool = False,
        precision: Precision = "float32",
    ) -> "OODDetector":
        """From a few hundred in-distribution prompts, of which a third set the threshold.

        `backbone` is a causal language model: a Hugging Face name or a folder. It is not trained.
        Each prompt takes the place of `{prompt}` in `template`. `groups` has a value for each
        prompt, such as its author; those with equal values are fitted on or held out together.
        The detector keeps the `precision`, and scores in it too.
        """
        fitted = fitting.from_texts(
            arguments.grouped(arguments.texts(prompts, prompts=True), groups),
            backbone=os.fspath(backbone),
            revision=revision,
            template=template,
            method=method,
            rate=float(false_alarm_rate),
            device=arguments.device(device),
            precision=precision,
            progress=progress,
        )
        return cls(fitted, device)

    @classmethod
    def fit_states(
        cls,
        states: Iterable[Any],
        *,
        method: str = DEFAULT,
        false_alarm_rate: float = FALSE_ALARM_RATE,
        groups: Iterable[object] | None = None,
    ) -> "OODDetector":
        """The same from each sample's mean hidden state at each layer. It can score only states."""
        samples = _samples(states, None, groups)
        return cls(fitting.from_states(samples, method, float(false_alarm_rate)))

    @classmethod
    def load(
        cls, path: PathLike, *, backbone: PathLike | None = None, device: Device = "auto"
    ) -> "OODDetector":
        """A folder from `save` or `bridgescore ood fit`. `backbone` is a folder with a copy."""
        copy = None if backbone is None else Path(backbone).expanduser()
        loaded = model.load(Path(path).expanduser())
        return cls(loaded, arguments.device(device), copy)

    def save(self, path: PathLike) -> None:
        """Write the detector, less its backbone, to a folder, in place of any that it holds."""
        self._detector.save(Path(path).expanduser())

    @property
    def signature(self) -> str:
        """The version, detector hash, method, backbone revision and false-alarm rate, to cite."""
        return self._detector.signature

    @property
    def threshold(self) -> float:
        """A higher score is flagged. Infinite if too few samples were held out for the rate."""
        return self._detector.threshold

    def score(self, prompts: Iterable[Input], *, progress: bool = False) -> list[OODScore]:
        """A result for each prompt, in order. A lone string is one prompt."""
        return list(self.stream(prompts, progress=progress))

    def stream(self, prompts: Iterable[Input], *, progress: bool = False) -> Iterator[OODScore]:
        """As `score`, but a batch at a time, in flat memory."""
        asked = self._asking(arguments.texts(prompts, prompts=True), progress=progress)
        return map(self._score, asked)

    def score_states(self, states: Iterable[Any]) -> list[OODScore]:
        """A result for each sample, from states that were made as those it was fitted on."""
        return list(map(self._score, _samples(states, self._detector.shape, None)))

    @cached_property
    def _asking(self) -> Asking:
        """The user's own states need no backbone, so it is not looked for until a prompt comes."""
        origin = self._detector.origin
        if origin is None:
            raise InputError(
                "this detector was fitted on hidden states, and knows no backbone to put prompts "
                "to; give it states, through OODDetector.score_states"
            )
        spec = hub.verified(origin.backbone, origin.weights_sha256, self._copy)
        return Asking(
            spec, origin.prompting, METHODS[self._detector.fitted.name].side, self._device
        )

    def _score(self, prompt: Prompt) -> OODScore:
        detector, name = self._detector, prompt.source.id
        if prompt.states is None:
            return OODScore(name, None, None, None, prompt.reason, [], detector.signature)
        scores = detector.fitted.scores(prompt.states[None])
        score, p_value = float(scores[0]), float(thresholds.p_values(detector.held, scores)[0])
        flagged = None if math.isinf(detector.threshold) else score > detector.threshold
        warnings = [_TRUNCATED] * prompt.truncated + [fitting.uncalibrated(detector)] * (
            flagged is None
        )
        return OODScore(name, score, p_value, flagged, None, warnings, detector.signature)

    def __repr__(self) -> str:
        return f"<OODDetector {self.signature}>"


def _samples(
    states: Iterable[Any], shape: tuple[int, ...] | None, groups: Iterable[object] | None
) -> Iterator[Prompt]:
    """All of one shape: by default, that of the first."""
    rows = list(states)
    sources = (Text(index, f"sample {index}", "", numbered=True) for index in range(len(rows)))
    for source, row in zip(arguments.grouped(sources, groups), rows, strict=True):
        try:
            values = np.asarray(row.detach().cpu().double() if hasattr(row, "detach") else row)
            values = values.astype(np.float64)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"`states`, {source.place}: not an array of numbers") from error
        if values.ndim != 2 or not values.size or values.shape != (shape or values.shape):
            raise InputError(
                f"`states` must be of (samples, layers, hidden), and {source.place} has the shape "
                f"{values.shape}, not {shape or '(layers, hidden)'}"
            )
        shape = values.shape
        yield Prompt(source).with_states(values)
