"""A frozen model's matrix products on the CPU, which are nearly all of its cost."""

import functools
import logging
import os
import platform
from collections.abc import Callable
from typing import Any

import torch
from torch.nn.functional import linear
from transformers.pytorch_utils import Conv1D

_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
_ROWS = 512  # the number that oneDNN lays a weight out for; any other works too
_ROUNDER = 2.0**23  # adding it rounds a float, and leaves the result in its lowest byte
_MIDDLE = torch.tensor(_ROUNDER + 128)
_LEVELS = 28  # of int8 to a standard deviation, so that 4.5 of those fit

# oneDNN and torch keep a kernel for each number of tokens in a batch: 400 MB, if left alone.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")

log = logging.getLogger(__name__)


class Float32(torch.nn.Module):
    """By oneDNN where there is one: torch's default library runs at half speed on AMD's chips."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, activation: str | None = None):
        """`weight` is (out, in). `activation` is a GELU's approximation: "none" or "tanh"."""
        super().__init__()
        self._weight, self._bias, self._activation = weight, bias, activation

    def laid_out(self) -> "Float32":
        """A tenth faster, with a copy of the weight in oneDNN's own layout."""
        if _ONEDNN:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight.contiguous(), _ROWS)
        return self

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if not _ONEDNN:
            return _activated(linear(inputs, self._weight, self._bias), self._activation)
        fused: Any = ("gelu", [], self._activation) if self._activation else ("none", [], "")
        result: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self._weight, self._bias, *fused
        )
        return result


class Int8(torch.nn.Module):
    """Each row of the weight, and each token, has a scale of its own: a batch changes nothing."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor, activation: str | None = None):
        super().__init__()
        scales = weight.abs().amax(dim=1).clamp(min=1e-30) / 127
        whole = (weight / scales[:, None]).round()
        self._product = (_integer_product if _has_integers() else _float_product)(whole, scales)
        self._sums, self._bias, self._activation = whole.sum(dim=1) * scales, bias, activation

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        least = rows.amin(dim=1, keepdim=True).clamp_(max=0)
        step = ((rows.amax(dim=1, keepdim=True).clamp_(min=1e-30)) - least) / 254
        zero = (-least / step).ceil_()  # a token is step * (level - zero)
        levels = (rows / step).add_(zero + _ROUNDER).view(torch.int32).to(torch.uint8)
        outputs = self._product(levels).addcmul_(-zero, self._sums).mul_(step).add_(self._bias)
        return _activated(outputs, self._activation).reshape(*inputs.shape[:-1], -1)


def unit_int8(weight: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    """For tokens whose features are about standard normal, so that one scale serves all."""
    product = _signed_product(weight / _LEVELS)
    return lambda rows: product(
        torch.add(_MIDDLE, rows, alpha=_LEVELS).clamp_(_ROUNDER, _ROUNDER + 255)
    )


def centred_int8(weight: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    """For tokens whose features lie evenly around 0. Each token has a scale of its own."""
    product = _signed_product(weight)

    def multiplied(rows: torch.Tensor) -> torch.Tensor:
        largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
        step = largest.clamp_(min=1e-30).div_(127)
        return product(torch.addcdiv(_MIDDLE, rows, step)).mul_(step)

    return multiplied


PRODUCTS: dict[str, Callable[..., torch.nn.Module]] = {
    "float32": lambda *layer: Float32(*layer).laid_out(),
    "int8": Int8,
}


def parts(layer: Any) -> tuple[torch.Tensor, torch.Tensor]:
    """The weight, as (out, in), and the bias of a linear layer of transformers."""
    weight = layer.weight.detach().T if isinstance(layer, Conv1D) else layer.weight.detach()
    return weight, weight.new_zeros(len(weight)) if layer.bias is None else layer.bias.detach()


def keep_freed_memory() -> None:
    """glibc gives large blocks back to the system, which must then clear them for every layer.

    Once a block of this size has been freed, it keeps smaller ones.
    """
    torch.empty(31 << 20, dtype=torch.uint8)


def _activated(outputs: torch.Tensor, activation: str | None) -> torch.Tensor:
    return torch.ops.aten.gelu_(outputs, approximate=activation) if activation else outputs


def _signed_product(weight: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    """Of tokens that `_MIDDLE` has been added to. Without VNNI, the weights get seven bits."""
    largest = next((level for level in (127, 63) if _is_exact(level)), None)
    scales = weight.abs().amax(dim=1).clamp(min=1e-30) / (largest or 127)
    whole = (weight / scales[:, None]).round()
    product = (_integer_product if largest else _float_product)(whole, scales, 128)
    return lambda shifted: product(shifted.view(torch.int32).to(torch.uint8))


def _integer_product(whole: torch.Tensor, scales: torch.Tensor, zero: int = 0) -> Any:
    integers = whole.to(torch.int8).contiguous()
    packed = torch.ops.onednn.qlinear_prepack(integers, [_ROWS, whole.shape[1]])
    zeros = torch.zeros(len(whole), dtype=torch.int64)
    return lambda levels: torch.ops.onednn.qlinear_pointwise(
        levels, 1.0, zero, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _float_product(whole: torch.Tensor, scales: torch.Tensor, zero: int = 0) -> Any:
    product = Float32(whole, torch.zeros(len(whole))).laid_out()
    return lambda levels: product(levels.float().sub_(zero)).mul_(scales)


@functools.cache
def _is_exact(level: int) -> bool:
    """Without VNNI, oneDNN adds pairs of products in 16 bits, where they overflow in silence."""
    if not _ONEDNN:
        return False
    product = _integer_product(torch.full((64, 64), level), torch.ones(64))
    return bool((product(torch.full((64, 64), 255, dtype=torch.uint8)) == 64 * level * 255).all())


@functools.cache
def _has_integers() -> bool:
    if not _is_exact(127):
        log.warning(
            "this processor lacks int8 products (VNNI), so int8 is slower than float32 here"
        )
    return _is_exact(127)
