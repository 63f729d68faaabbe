"""Other ways to the same vectors. Each takes sentences and a batch size."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from bridgescore.arrays import Array

Embed = Callable[[Sequence[str], int], Array]

os.environ.update(CI="true", NNCF_CI="true")  # OpenVINO's tools then send no usage reports


class Peers:
    def __init__(self, folder: Path, pooling: str, device: str, scratch: Path) -> None:
        self._folder, self._pooling, self._device = str(folder), pooling, device
        self._onnx = scratch / "model.onnx"
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._end = self._tokenizer.eos_token if pooling == "eot" else ""
        self._model = transformers.AutoModel.from_pretrained(folder).to(device).eval()
        self._model.config.use_cache = False

    def sentence_transformers(self, precision: str) -> Embed:
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

        body = Transformer(self._folder)
        body.tokenizer.pad_token, body.tokenizer.padding_side = self._tokenizer.pad_token, "right"
        mode = "lasttoken" if self._pooling == "eot" else "mean"
        pool = Pooling(self._model.config.hidden_size, pooling_mode=mode)
        model = SentenceTransformer(modules=[body, pool], device=self._device)
        model.to(getattr(torch, precision))
        return lambda sentences, size: np.asarray(
            model.encode([sentence + self._end for sentence in sentences], batch_size=size)
        )

    def plain_loop(self) -> Embed:
        """In the order given, with no sorting."""

        @torch.no_grad()
        def states(ids: Any, mask: Any) -> Any:
            ids, mask = (torch.from_numpy(array).to(self._device) for array in (ids, mask))
            return self._model(input_ids=ids, attention_mask=mask).last_hidden_state.cpu().numpy()

        return self._batched(states, sort=False)

    def onnxruntime(self, precision: str) -> Embed:
        """Its int8 is dynamic quantisation, which has one scale for a whole batch."""
        import onnxruntime
        from onnxruntime.quantization import quantize_dynamic

        onnxruntime.disable_telemetry_events()
        file = self._exported()
        if precision == "int8":
            file = file.with_name("int8.onnx")
            quantize_dynamic(self._onnx, file, ["MatMul"], per_channel=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        session = onnxruntime.InferenceSession(file, options)
        return self._batched(lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0])

    def openvino(self, precision: str) -> Embed:
        """Its int8 has compressed weights, and quantises activations in groups within a token."""
        import nncf
        import openvino

        core = openvino.Core()
        model = core.read_model(self._exported())
        settings = {
            "INFERENCE_NUM_THREADS": torch.get_num_threads(),
            "INFERENCE_PRECISION_HINT": "bf16" if precision == "bfloat16" else "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128,
        }
        model = nncf.compress_weights(model) if precision == "int8" else model
        compiled = core.compile_model(model, "CPU", settings)
        return self._batched(lambda ids, mask: compiled([ids, mask])[0])

    def _exported(self) -> Path:
        if not self._onnx.exists():
            example = self._tokenizer(
                ["It rained all day.", "Go."], padding=True, return_tensors="pt"
            )
            torch.onnx.export(
                _States(self._model).eval(),
                (example["input_ids"], example["attention_mask"]),
                self._onnx,
                input_names=["ids", "mask"],
                dynamic_axes={name: {0: "batch", 1: "tokens"} for name in ("ids", "mask")},
                dynamo=False,
            )
        return self._onnx

    def _batched(self, states: Callable[[Any, Any], Any], *, sort: bool = True) -> Embed:
        def embed(sentences: Sequence[str], size: int) -> Array:
            ids = self._tokenizer(
                [sentence + self._end for sentence in sentences], truncation=True
            ).input_ids
            order = np.argsort([len(tokens) * sort for tokens in ids], kind="stable")
            parts = []
            for rows in np.split(order, range(size, len(order), size)):
                batch = self._tokenizer.pad(
                    {"input_ids": [ids[r] for r in rows]}, return_tensors="np"
                )
                mask = batch["attention_mask"]
                hidden, lengths = states(batch["input_ids"], mask), mask.sum(axis=1)
                mean = (hidden * mask[..., None]).sum(axis=1) / lengths[:, None]
                parts.append(hidden[np.arange(len(rows)), lengths - 1] if self._end else mean)
            return np.concatenate(parts)[np.argsort(order)]

        return embed


class _States(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state
