"""Embedding against its peers: every method embeds the same distinct sentences, in turns.

It needs the extra `benchmark`. CSV in the long form goes to standard output.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from bridgescore.arrays import Array
from bridgescore.backbone import hub
from bridgescore.backbone.model import Backbone
from bridgescore.backbone.spec import BackboneSpec
from limits import seconds
from peers import Embed, Peers
from runs import HEADER, ROOT, row
from scaling import distinct_sentences

ROUNDS = 3
_SENTENCES = {"cpu": 300, "cuda": 8192}
_PEER, _OURS = "sentence-transformers/float32", "bridgescore"
_PRECISIONS = {"cpu": ("float32", "bfloat16", "int8"), "cuda": ("float32", "float16", "bfloat16")}
_BATCH_SIZES = {"cpu": (8, 32), "cuda": (64, 128, 256, 512, 1024)}
_ALONE = 20  # sentences that are embedded again, one at a time


def rows(
    corpus: str, name: str, spec: BackboneSpec, pooling: str, sentences: Sequence[str], device: str
) -> Iterator[str]:
    """A value is the median of the rounds, and `low` and `high` are their extremes."""
    reference = Backbone(spec, device="cpu").embed(sentences)
    vectors, tokens = reference.pooled[pooling], int(reference.tokens.sum())
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
        peers = Peers(hub.locate(spec.model, spec.revision), pooling, device, Path(scratch))
        embedders = {_PEER: peers.sentence_transformers("float32")}
        embedders["sentence-transformers/bfloat16"] = peers.sentence_transformers("bfloat16")
        if device == "cpu":
            embedders |= {f"onnxruntime/{p}": peers.onnxruntime(p) for p in ("float32", "int8")}
            embedders |= {f"openvino/{p}": peers.openvino(p) for p in _PRECISIONS[device]}
    sizes = {method: _best_size(embed, sentences, device) for method, embed in embedders.items()}
    backbones = {
        p: Backbone(replace(spec, precision=p), device=device) for p in _PRECISIONS[device]
    }
    for precision, backbone in backbones.items():
        embedders[f"{_OURS}/{precision}"] = partial(_ours, backbone, pooling)
        backbone.embed(sentences[:_ALONE])
    outputs = {}
    rates: dict[str, list[float]] = {method: [] for method in embedders}
    for _ in range(ROUNDS):
        for method, embed in embedders.items():
            start = time.perf_counter()
            outputs[method] = embed(sentences, sizes.get(method, 0))
            rates[method].append(tokens / (time.perf_counter() - start))

    def line(method: str, metric: str, *values: float) -> str:
        span = (min(values), max(values)) if values[1:] else None
        names = corpus, f"embed/{name}", method, metric
        return row(*names, value=statistics.median(values), n=len(sentences), span=span)

    for method, measured in rates.items():
        yield line(method, "tokens_per_second", *measured)
        yield line(method, "sentences_per_second", *np.multiply(measured, len(sentences) / tokens))
        yield line(method, "ratio_to_peer", *np.divide(measured, rates[_PEER]))
        if method.startswith(_OURS):
            precision = method.removeprefix(_OURS)
            others = [rates[m] for m in rates if m.endswith(precision) and m != method]
            fastest = max(others, key=statistics.median, default=rates[_PEER])
            yield line(method, "ratio_to_fastest_peer", *np.divide(measured, fastest))
        yield line(method, "vector_error", _error(outputs[method], vectors, vectors))
        alone = np.concatenate([embedders[method]([one], 1) for one in sentences[:_ALONE]])
        yield line(method, "batch_error", _error(alone, outputs[method][:_ALONE], vectors))
        if method in sizes:
            yield line(method, "batch_size", sizes[method])


def _ours(backbone: Backbone, pooling: str, sentences: Sequence[str], size: int) -> Array:
    return backbone.embed(sentences).pooled[pooling]


def _best_size(embed: Embed, sentences: Sequence[str], device: str) -> int:
    embed(sentences[:_ALONE], 8)
    return min(_BATCH_SIZES[device], key=lambda size: seconds(partial(embed, sentences[::2], size)))


def _error(actual: Array, expected: Array, every: Array) -> float:
    """The root mean square difference, in units of each dimension's spread over the sentences."""
    spread = every.std(axis=0)
    spread += 0.01 * np.median(spread)  # MiniLM has constant dimensions
    return float(np.sqrt(np.square((actual - expected) / spread).mean()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=list(_PRECISIONS), default="cpu")
    device = parser.parse_args().device
    backbones = yaml.safe_load((ROOT / "workflow/presets/local.yaml").read_bytes())["backbones"]
    sentences = distinct_sentences()[: _SENTENCES[device]]
    print(HEADER)
    for name in ("minilm", "e5", "gpt2"):
        spec = hub.pinned(backbones[name]["model"], backbones[name]["revision"])
        pooling = backbones[name].get("pooling", "mean")
        print(*rows("sotu", name, spec, pooling, sentences, device), sep="\n", flush=True)


if __name__ == "__main__":
    main()
