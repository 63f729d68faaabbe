"""Fit a detector on some in-distribution samples, and set its threshold on the rest."""

import logging
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from bridgescore.backbone import hub
from bridgescore.backbone.spec import Prompting
from bridgescore.corpus.source import Text
from bridgescore.errors import InputError
from bridgescore.evaluation import thresholds
from bridgescore.ood.layer_scores import Fitted
from bridgescore.ood.model import Detector, Origin
from bridgescore.ood.prompts import Asking, Prompt, wording
from bridgescore.registry.ood_methods import METHODS
from bridgescore.store.seeding import generator

_FEWEST_FITTED = 2
_SHOWN_REASONS = 5

log = logging.getLogger(__name__)


def from_texts(
    texts: Iterable[Text],
    *,
    backbone: str,
    revision: str | None,
    template: str,
    method: str,
    rate: float,
    device: str,
    precision: str,
    progress: bool,
) -> Detector:
    _require_valid(method, rate)
    side, rest = METHODS[method].side, iter(texts)
    steps = 1 if side == "prompt" else Prompting.averaged  # later tokens change no state
    prompting = Prompting(template, steps, steps)
    first = list(islice(rest, _FEWEST_FITTED + 1))
    if len(first) <= _FEWEST_FITTED:
        raise _too_few(len(first))
    spec = replace(hub.pinned(backbone, revision), precision=precision)
    origin = Origin(spec, hub.weights_sha256(hub.locate(spec.model, spec.revision)), prompting)
    prompts = Asking(spec, prompting, side, device)(chain(first, rest), progress=progress)
    return from_states(prompts, method, rate, origin)


def from_states(
    prompts: Iterable[Prompt], method: str, rate: float, origin: Origin | None = None
) -> Detector:
    _require_valid(method, rate)
    distinct: dict[Hashable, Prompt] = {}
    counts = dict.fromkeys(["unusable", "repeated", "truncated"], 0)
    for prompt in prompts:
        if prompt.states is None:
            counts["unusable"] += 1
            if counts["unusable"] <= _SHOWN_REASONS:
                log.warning("left out: %s", prompt.reason)
        elif (key := wording(prompt.source) or prompt.states.tobytes()) in distinct:
            counts["repeated"] += 1  # a copy among the held-out would set the threshold too low
        else:
            distinct[key] = prompt
            counts["truncated"] += prompt.truncated
    if len(distinct) <= _FEWEST_FITTED:
        raise _too_few(len(distinct))
    states = np.array([prompt.states for prompt in distinct.values()])
    if states.shape[1] < METHODS[method].fewest_layers:
        raise InputError(
            f"`method` {method} needs the states of {METHODS[method].fewest_layers} layers, "
            f"and there are {states.shape[1]}"
        )
    held = _held_out([prompt.source.group for prompt in distinct.values()], thresholds.fewest(rate))
    fitted = Fitted.fit(method, states[~held])
    counts |= {"fitted": int((~held).sum()), "held_out": int(held.sum())}
    detector = Detector(fitted, fitted.scores(states[held]), rate, states.shape[1:], origin, counts)
    if np.isinf(detector.threshold):
        log.warning("%s", uncalibrated(detector))
    return detector


def uncalibrated(detector: Detector) -> str:
    rate = detector.false_alarm_rate
    return (
        f"uncalibrated: no flag is given, as a false-alarm rate of {rate:g} needs "
        f"{thresholds.fewest(rate)} held-out prompts, not {len(detector.held)}; fit on "
        f"{max(2 * thresholds.fewest(rate), _FEWEST_FITTED + 1)} or more"
    )


def _held_out(groups: list[str | None], needed: int) -> np.ndarray:
    """A third, or up to half if the rate needs it. Groups stay whole."""
    members: dict[Hashable, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(row if group is None else group, []).append(row)
    wanted = max(len(groups) // 3, min(needed, len(groups) // 2), 1)
    lots = list(members.values())
    rows: list[int] = []
    for at in generator("calibration").permutation(len(lots)):
        if len(rows) < wanted and len(groups) - len(rows) - len(lots[at]) >= _FEWEST_FITTED:
            rows += lots[at]
    if not rows:
        raise InputError(
            f"no group can be held out and leave {_FEWEST_FITTED} prompts to fit on; add more "
            "groups, or give no `group_field`"
        )
    return np.isin(np.arange(len(groups)), rows)


def _require_valid(method: str, rate: float) -> None:
    if method not in METHODS:
        raise InputError(f"`method` is {method!r}, and must be one of {', '.join(METHODS)}")
    if not 1e-9 <= rate < 1:
        raise InputError(f"`false_alarm_rate` is {rate:g}, and must lie between 0 and 1, as 0.05")


def _too_few(count: int) -> InputError:
    return InputError(
        f"fitting needs {_FEWEST_FITTED + 1} or more distinct prompts, and better a few hundred; "
        f"found {count}. A .txt file is one prompt, unless `format` is lines."
    )
