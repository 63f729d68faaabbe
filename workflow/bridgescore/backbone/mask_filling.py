"""Variants of a text: a few of its words masked, and written anew by a T5 model."""

import re
from collections.abc import Sequence

import numpy as np
import torch
import transformers

from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.memory import Batching, moved
from bridgescore.backbone.pretrained import load
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.errors import InputError
from bridgescore.store.seeding import generator

SPAN, SHARE = 2, 0.15  # words in a mask, and the share of the words that is masked
_PIECE = 120  # words; T5 loses count of the masks in a longer input
_BATCH = 40
_SENTINEL = re.compile(r"<extra_id_(\d+)>")


def mask_starts(words: int, random: np.random.Generator) -> list[int]:
    """Uniformly placed masks, with at least a word between each two."""
    if words < SPAN:
        return []
    count = max(round(SHARE * words / SPAN), 1)
    slots = np.sort(random.choice(words + 1 - SPAN * count, count, replace=False))
    return [int(start) for start in slots + SPAN * np.arange(count)]


def substituted(words: list[str], starts: list[int], fills: dict[int, str]) -> str:
    """The words with mask k replaced by `fills[k]`. A mask with no fill keeps its words."""
    result = list(words)
    for number, start in reversed(list(enumerate(starts))):
        if fills.get(number):
            result[start : start + SPAN] = [fills[number]]
    return " ".join(result)


class MaskFiller:
    def __init__(self, spec: BackboneSpec, device: str = "auto") -> None:
        self._tokenizer, model = load(spec, transformers.AutoModelForSeq2SeqLM)
        self._model, self._batching = moved(model, chosen_device(device)), Batching(spec.model)
        if "<extra_id_0>" not in self._tokenizer.get_vocab():
            raise InputError(f"model '{spec.model}' cannot fill masks, as T5 can")

    def variants(self, text: str, count: int) -> list[str]:
        """The same for the same text and count, whatever was asked before."""
        random, words = generator("refill", text), text.split()
        parts = np.array_split(np.arange(len(words)), 1 + len(words) // _PIECE)
        pieces = [[words[index] for index in part] for part in parts] * count
        masked = [(piece, mask_starts(len(piece), random)) for piece in pieces]
        torch.manual_seed(int(random.integers(2**31)))
        filled = [
            piece
            for start in range(0, len(masked), _BATCH)
            for piece in self._batching.map(self._filled, masked[start : start + _BATCH])
        ]
        return [" ".join(filled[at : at + len(parts)]) for at in range(0, len(filled), len(parts))]

    @torch.inference_mode()
    def _filled(self, masked: Sequence[tuple[list[str], list[int]]]) -> list[str]:
        most = max(len(starts) for _, starts in masked)
        sentinels = {number: f"<extra_id_{number}>" for number in range(most + 1)}
        prompts = [
            # T5 has no "<" of its own, and would read a text's "</s>" as the end.
            substituted([word.replace("<", "") for word in words], starts, sentinels)
            for words, starts in masked
        ]
        inputs = self._tokenizer(prompts, return_tensors="pt", padding=True, truncation=True)
        outputs = self._model.generate(
            **inputs.to(self._model.device),
            do_sample=True,
            top_k=0,
            use_cache=True,
            max_new_tokens=8 * most + 2,
            eos_token_id=[
                self._tokenizer.eos_token_id,
                self._tokenizer.convert_tokens_to_ids(sentinels[most]),
            ],
        )
        result = []
        for (words, starts), output in zip(masked, outputs, strict=True):
            written = re.sub(r"<pad>|<unk>|</s>", "", self._tokenizer.decode(output))
            _, *parts = _SENTINEL.split(written)
            fills = zip(map(int, parts[::2]), map(str.strip, parts[1::2]), strict=True)
            result.append(substituted(words, starts, dict(fills)))
        return result
