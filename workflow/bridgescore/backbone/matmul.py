"""Matrix products on the CPU, for the architectures that are left to transformers."""

import functools
import logging
import os
import platform
from typing import Any

import torch
from torch.nn.functional import linear
from transformers.pytorch_utils import Conv1D

_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
_ROWS = 512  # the number that oneDNN lays a weight out for; any other works too
_ROUNDER = 2.0**23  # adding it rounds a float, and leaves the result in its lowest byte

# oneDNN and torch keep a kernel for each number of tokens in a batch: 400 MB, if left alone.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")

log = logging.getLogger(__name__)


class Float32(torch.nn.Module):
    """By oneDNN where there is one: torch's default library runs at half speed on AMD's chips."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        """`weight` is (out, in)."""
        super().__init__()
        self._weight, self._bias = weight, bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if not _ONEDNN:
            return linear(inputs, self._weight, self._bias)
        result: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self._weight, self._bias, "none", [], ""
        )
        return result


class Int8(torch.nn.Module):
    """Each row of the weight, and each token, has a scale of its own: a batch changes nothing."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        super().__init__()
        scales = weight.abs().amax(dim=1).clamp(min=1e-30) / 127
        whole = (weight / scales[:, None]).round()
        self._product = (_integer_product if _has_integers() else _float_product)(whole, scales)
        self._sums, self._bias = whole.sum(dim=1) * scales, bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        least = rows.amin(dim=1, keepdim=True).clamp_(max=0)
        step = ((rows.amax(dim=1, keepdim=True).clamp_(min=1e-30)) - least) / 254
        zero = (-least / step).ceil_()  # a token is step * (level - zero)
        levels = (rows / step).add_(zero + _ROUNDER).view(torch.int32).to(torch.uint8)
        outputs = self._product(levels).addcmul_(-zero, self._sums).mul_(step).add_(self._bias)
        result: torch.Tensor = outputs.reshape(*inputs.shape[:-1], -1)
        return result


def parts(layer: Any) -> tuple[torch.Tensor, torch.Tensor]:
    """The weight, as (out, in), and the bias of a linear layer of transformers."""
    weight = layer.weight.detach().T if isinstance(layer, Conv1D) else layer.weight.detach()
    return weight, weight.new_zeros(len(weight)) if layer.bias is None else layer.bias.detach()


def keep_freed_memory() -> None:
    """glibc gives large blocks back to the system, which must then clear them for every layer.

    Once a block of this size has been freed, it keeps smaller ones.
    """
    torch.empty(31 << 20, dtype=torch.uint8)


def _integer_product(whole: torch.Tensor, scales: torch.Tensor) -> Any:
    integers = whole.to(torch.int8).contiguous()
    packed = torch.ops.onednn.qlinear_prepack(integers, [_ROWS, whole.shape[1]])
    zeros = torch.zeros(len(whole), dtype=torch.int64)
    return lambda levels: torch.ops.onednn.qlinear_pointwise(
        levels, 1.0, 0, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _float_product(whole: torch.Tensor, scales: torch.Tensor) -> Any:
    product = Float32(whole, torch.zeros(len(whole)))
    return lambda levels: product(levels.float()).mul_(scales)


@functools.cache
def _has_integers() -> bool:
    """Without VNNI, oneDNN adds pairs of products in 16 bits, where they overflow in silence."""
    if _ONEDNN:
        product = _integer_product(torch.full((64, 64), 127), torch.ones(64))
        if (product(torch.full((64, 64), 255, dtype=torch.uint8)) == 64 * 127 * 255).all():
            return True
    log.warning("this processor lacks int8 products (VNNI), so int8 is slower than float32 here")
    return False
