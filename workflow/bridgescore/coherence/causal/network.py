"""The language model's part: how probable each token is, and each sentence's pooled states."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
import torch

from bridgescore.backbone import llama
from bridgescore.backbone.matmul import keep_freed_memory
from bridgescore.backbone.padded import PaddedCausal
from bridgescore.backbone.pretrained import chosen_device, load_causal
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.backbone.tokens import RunningTokenizer, batches
from bridgescore.coherence.causal.reading import Floats, Pass, Window
from bridgescore.errors import InputError

# Of the two layers whose states are kept. Order and grammar show most plainly near the second.
_DEPTHS = 1 / 2, 2 / 3
_TOKEN_BUDGETS = {"cpu": 1024, "cuda": 4096}
_LOGIT_ROWS, _CACHED_ROWS = 128, 4  # at a time: in memory, and in a processor's cache


class Network:
    def __init__(self, spec: BackboneSpec, opening: str, device: str) -> None:
        """Every window is read after the text `opening`."""
        self._spec, self._device = spec, chosen_device(spec.device(device))
        tokenizer, model, positions = load_causal(spec)
        self.tokenize = RunningTokenizer(tokenizer)
        prefix = self.tokenize.opening(opening)
        self.window = min(spec.max_tokens, positions - len(prefix))
        depth = model.config.get_text_config().num_hidden_layers
        self._layers = [max(round(share * depth), 1) for share in _DEPTHS]
        keep_freed_memory()
        packs = self._device == "cpu" and llama.supports(model.config, spec.precision)
        self._model = (
            llama.PackedLlama(model, prefix, spec.precision, self.window)
            if packs
            else PaddedCausal(model, prefix, spec.precision, self._device)
        )
        # Padding changes the last digits, and rounding to int8 would enlarge that.
        self._unpadded = spec.precision == "int8" and not packs

    def __call__(self, windows: Sequence[Window]) -> Iterator[tuple[Window, list[Pass]]]:
        """Each window with a pass for each of its sentences, the longest window first."""
        lengths = [sum(map(len, window)) for window in windows]
        for rows in batches(lengths, _TOKEN_BUDGETS[self._device], equal=self._unpadded):
            batch = [windows[row] for row in rows]
            try:
                passes = iter(self._passes(batch))
            except torch.OutOfMemoryError as error:
                raise InputError(
                    f"model '{self._spec.model}' ran out of memory: use the `precision` float16, "
                    "a larger GPU, or the `device` cpu"
                ) from error
            for window in batch:
                yield window, [next(passes) for _ in window]

    @torch.inference_mode()
    def _passes(self, batch: Sequence[Window]) -> list[Pass]:
        sequences = [list(chain.from_iterable(window)) for window in batch]
        kept, predicting = self._model(sequences, self._layers)
        ids = torch.tensor(list(chain.from_iterable(sequences)), device=predicting.device)
        pieces = zip(predicting.split(_LOGIT_ROWS), ids.split(_LOGIT_ROWS), strict=True)
        scores = torch.cat([self._log_probabilities(*piece) for piece in pieces]).cpu().numpy()
        units = torch.nn.functional.normalize(torch.stack(kept, dim=1), dim=2).cpu().numpy()
        if not (np.isfinite(scores).all() and np.isfinite(units).all()):
            hint = "; try the `precision` bfloat16" * (self._spec.precision == "float16")
            raise InputError(f"model '{self._spec.model}' gave states that are not finite{hint}")
        edges = accumulate((len(ids) for window in batch for ids in window), initial=0)
        return [
            Pass(scores[start:end], _pooled(units[start:end])) for start, end in pairwise(edges)
        ]

    def _log_probabilities(self, predicting: torch.Tensor, ids: torch.Tensor) -> torch.Tensor:
        logits = self._model.logits(predicting)
        pieces = logits.split(_CACHED_ROWS if self._device == "cpu" else _LOGIT_ROWS)
        totals = torch.cat([piece.logsumexp(dim=1) for piece in pieces])
        return logits.gather(1, ids[:, None])[:, 0] - totals


def _pooled(units: Floats) -> Floats:
    """(tokens, 2 layers, width) -> `Pass.states`."""
    return np.concatenate([units.mean(axis=0), units[-1, 1:]])
