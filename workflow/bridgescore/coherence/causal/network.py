"""The language model's part: how probable each token is, and each sentence's pooled states."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from bridgescore.backbone import graph, hub, llama, runtime
from bridgescore.backbone.converted import Conversion, converted
from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.backbone.tokens import RunningTokenizer, batches
from bridgescore.coherence.causal.reading import Floats, Pass, Window
from bridgescore.errors import InputError

# Of the two layers whose states are kept. Order and grammar show most plainly near the second.
_DEPTHS = 1 / 2, 2 / 3
_SLACK = 32  # tokens that cost as much as fetching all weights for another batch
_TOKEN_BUDGETS = {"cpu": 1024, "cuda": 4096}


class Network:
    def __init__(self, spec: BackboneSpec, opening: str, device: str) -> None:
        """Every window is read after the text `opening`."""
        self._spec, device = spec, chosen_device(spec.device(device))
        if device == "cpu" and llama.supports(hub.configuration(spec), spec.precision):
            largest = graph.largest_weight() if spec.precision == "int8" else None
            key = spec.revision, opening, _DEPTHS, largest
            conversion = converted("llama", key, partial(_conversion, spec, opening, largest))
            self.tokenize = RunningTokenizer(**conversion.details["tokenizer"])
            self.window = min(spec.max_tokens, conversion.details["room"])
            self._model: Any = llama.Llama(conversion, spec.precision, self.window)
            self._map: Any = self._model.compiled.map
            slack = _SLACK * (spec.precision == "float32")  # where padding does no harm
            self._batches: Any = partial(
                runtime.buckets, token_budget=_TOKEN_BUDGETS[device], slack=slack
            )
            return
        from bridgescore.backbone.padded import PaddedCausal

        self.tokenize, model, prefix, room = _loaded(spec, opening)
        self.window, self._map = min(spec.max_tokens, room), map
        self._model = PaddedCausal(model, prefix, _kept(model), spec, device)
        # Padding changes the last digits, and rounding to int8 would enlarge that.
        equal = spec.precision == "int8"
        self._batches = partial(batches, token_budget=_TOKEN_BUDGETS[device], equal=equal)

    def __call__(self, windows: Sequence[Window]) -> Iterator[tuple[Window, list[Pass]]]:
        """Each window with a pass for each of its sentences, the longest windows first."""
        lengths = [sum(map(len, window)) for window in windows]
        groups = [[windows[row] for row in rows] for rows in self._batches(lengths)]
        for batch, passes in zip(groups, self._map(self._passes, groups), strict=True):
            yield from zip(batch, passes, strict=True)

    def _passes(self, batch: Sequence[Window]) -> list[list[Pass]]:
        read = self._model([list(chain.from_iterable(window)) for window in batch])
        result = []
        for window, (scores, states) in zip(batch, read, strict=True):
            sizes = np.sqrt(np.einsum("tlw,tlw->tl", states, states))
            if not (np.isfinite(scores).all() and np.isfinite(sizes).all()):
                hint = "; try the `precision` bfloat16" * (self._spec.precision == "float16")
                raise InputError(
                    f"model '{self._spec.model}' gave states that are not finite{hint}"
                )
            units = states / sizes.clip(min=1e-12)[..., None]
            edges = pairwise(accumulate(map(len, window), initial=0))
            result.append([Pass(scores[a:b], _pooled(units[a:b])) for a, b in edges])
        return result


def _loaded(spec: BackboneSpec, opening: str) -> tuple[RunningTokenizer, Any, list[int], int]:
    """The tokenizer, transformers' model, the prefix, and the tokens that may follow it."""
    from bridgescore.backbone.pretrained import load_causal

    tokenizer, model, positions = load_causal(spec)
    tokenize = RunningTokenizer.of(tokenizer)
    prefix = tokenize.opening(opening)
    return tokenize, model, prefix, positions - len(prefix)


def _conversion(spec: BackboneSpec, opening: str, largest: int | None) -> Conversion:
    tokenize, model, prefix, room = _loaded(BackboneSpec(spec.model, spec.revision), opening)
    conversion = llama.convert(model, prefix, _kept(model), largest)
    conversion.details.update(tokenizer=tokenize.arguments, room=room)
    return conversion


def _kept(model: Any) -> list[int]:
    depth = model.config.get_text_config().num_hidden_layers
    return [max(round(share * depth), 1) for share in _DEPTHS]


def _pooled(units: Floats) -> Floats:
    """(tokens, 2 layers, width) -> `Pass.states`."""
    return np.concatenate([units.mean(axis=0), units[-1, 1:]])
