"""Load a fetched Hugging Face model whole, or say what it lacks."""

import inspect
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from transformers.activations import NewGELUActivation

from bridgescore.backbone.hub import locate
from bridgescore.backbone.spec import BackboneSpec
from bridgescore.errors import InputError, first_line

_LONGEST_WINDOW = 2048  # the logits or states of a longer one take gigabytes


def load(spec: BackboneSpec, auto_class: Any) -> tuple[Any, Any]:
    """The tokenizer, and the model with the head that `auto_class` gives it."""
    folder = locate(spec.model, spec.revision)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model, report = auto_class.from_pretrained(
            folder,
            dtype=getattr(torch, "float32" if spec.precision == "int8" else spec.precision),
            trust_remote_code=False,
            output_loading_info=True,
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = first_line(error)
        raise InputError(f"model '{spec.model}' cannot be loaded: {cause}") from error
    # transformers fills gaps with random weights or an empty vocabulary, and carries on.
    missing = sorted(key for key in report["missing_keys"] if not key.startswith("pooler."))
    if missing:
        raise InputError(f"model '{spec.model}' lacks {len(missing)} weights, such as {missing[0]}")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"model '{spec.model}' has no tokenizer files")
    model.config.use_cache = False
    for name, module in list(model.named_modules()):
        if isinstance(module, NewGELUActivation):  # the same function in one kernel, not eight
            model.set_submodule(name, torch.nn.GELU(approximate="tanh"))
    return tokenizer, model.eval()


def load_causal(spec: BackboneSpec) -> tuple[Any, Any, int]:
    """The tokenizer, the model with its language head, and the most tokens to give it."""
    tokenizer, model = load(spec, transformers.AutoModelForCausalLM)
    if (
        tokenizer.eos_token_id is None
        or type(model.config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    ):
        raise InputError(f"model '{spec.model}' is not a causal language model, as GPT-2 is")
    positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    return tokenizer, model, min(positions or _LONGEST_WINDOW, _LONGEST_WINDOW)


def cache_name(model: Any, name: str) -> str:
    """Later releases of transformers renamed it, and a model ignores a name that it lacks."""
    takes = inspect.signature(model.forward).parameters
    for candidate in ("cache", "past_key_values"):
        if candidate in takes:
            return candidate
    raise InputError(f"model '{name}' cannot generate with a key-value cache")
