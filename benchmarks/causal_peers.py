"""Other ways to the default model's signals: log-probabilities, and two layers' states."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from bridgescore.threads import available_threads

Sequences = Sequence[Sequence[int]]
Signals = Callable[[torch.Tensor], object]  # of a padded batch

os.environ.update(CI="true", NNCF_CI="true")  # OpenVINO's tools then send no usage reports


class Plain(torch.nn.Module):
    """transformers' own model in float32."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model: Any = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32
        )
        self.model.config.use_cache = False
        self.eval()

    @property
    def operations(self) -> int:
        """Multiplications and additions in the linear layers, for one token."""
        layers = (module for module in self.modules() if isinstance(module, torch.nn.Linear))
        return 2 * sum(layer.weight.numel() for layer in layers)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, ...]:
        output = self.model(input_ids=ids, output_hidden_states=True)
        chosen = output.logits.log_softmax(2).gather(2, ids.roll(-1, 1)[..., None])
        return chosen, output.hidden_states[15], output.hidden_states[20]


def openvino_exports(plain: Plain, device: str) -> dict[str, Signals]:
    """By precision: the model as OpenVINO's own converter and compressor give it."""
    if device != "cpu":
        return {}
    import nncf
    import openvino
    from openvino.tools.ovc import convert_model

    with torch.no_grad():
        model = convert_model(
            plain, example_input=torch.ones(2, 9, dtype=torch.long), input=[-1, -1]
        )
    threads = {"INFERENCE_NUM_THREADS": available_threads()}

    def compiled(graph: Any, **settings: object) -> Signals:
        request = openvino.Core().compile_model(graph, "CPU", threads | settings)
        return lambda ids: request(ids.numpy())

    return {
        "float32": compiled(model, INFERENCE_PRECISION_HINT="f32"),
        "bfloat16": compiled(model, INFERENCE_PRECISION_HINT="bf16"),
        "int8": compiled(nncf.compress_weights(model.clone()), DYNAMIC_QUANTIZATION_GROUP_SIZE=32),
    }


@torch.inference_mode()
def in_sorted_batches(signals: Signals, sequences: Sequences, token_budget: int) -> None:
    left = sorted(sequences, key=len, reverse=True)
    while left:
        width = len(left[0])
        count = max(token_budget // width, 1)
        batch, left = left[:count], left[count:]
        signals(torch.tensor([[*ids, *[0] * (width - len(ids))] for ids in batch]))
