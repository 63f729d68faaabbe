"""Continue prompts with a causal model, well and badly, to get generated text of every quality."""

from collections.abc import Iterator, Sequence
from functools import partial

import torch

from bridgescore.backbone.devices import chosen_device
from bridgescore.backbone.memory import Batching, moved
from bridgescore.backbone.pretrained import cache_name, load_causal
from bridgescore.backbone.spec import BackboneSpec

_BATCH = 48
# Batches take these in turn. The temperature and the top k run from loops to nonsense.
_DECODINGS = (0.7, 40), (1.0, 40), (0.5, 10), (0.85, 20), (1.0, 400), (0.8, 100), (1.2, 60)
_NEW_TOKENS = 64, 96, 160


def continued(spec: BackboneSpec, prompts: Sequence[str], device: str) -> Iterator[str]:
    """Each prompt with its continuation, which may end within a sentence."""
    device = chosen_device(device)
    tokenizer, model, _ = load_causal(spec)
    tokenizer.pad_token, tokenizer.padding_side = tokenizer.eos_token, "left"
    cached, batching = cache_name(moved(model, device), spec.model), Batching(spec.model)

    @torch.inference_mode()
    def sampled(number: int, part: Sequence[str]) -> list[str]:
        batch = tokenizer(list(part), padding=True, return_tensors="pt")
        temperature, top_k = _DECODINGS[number % len(_DECODINGS)]
        ids, mask, cache = batch.input_ids.to(device), batch.attention_mask.to(device), None
        for _ in range(_NEW_TOKENS[number % len(_NEW_TOKENS)]):
            new = slice(None if cache is None else -1, None)
            output = model(
                input_ids=ids[:, new],
                attention_mask=mask,
                position_ids=(mask.cumsum(dim=1) - 1).clamp(min=0)[:, new],
                use_cache=True,
                logits_to_keep=1,
                **{cached: cache},
            )
            logits, cache = output.logits[:, -1].float(), output[cached]
            logits[:, tokenizer.eos_token_id] = -torch.inf
            # `generate` draws from the whole vocabulary, which costs more than the model.
            best = logits.topk(top_k)
            drawn = torch.multinomial((best.values / temperature).softmax(dim=1), 1)
            ids = torch.cat([ids, best.indices.gather(1, drawn)], dim=1)
            mask = torch.nn.functional.pad(mask, (0, 1), value=1)
        return list(tokenizer.batch_decode(ids, skip_special_tokens=True))

    torch.manual_seed(0)
    for number, start in enumerate(range(0, len(prompts), _BATCH)):
        yield from batching.map(partial(sampled, number), prompts[start : start + _BATCH])
