"""The pieces of a transformer as OpenVINO nodes. A weight is (out, in)."""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bridgescore.backbone.runtime import Compiled, openvino, ops

Node = Any
Weight = NDArray[np.floating]

MASKED = np.float32(-30_000)  # added to the attention to a token that must not be seen
SEVEN_BITS, EIGHT_BITS = 63, 127  # the largest whole number of an int8 weight
_LEVELS = 28  # of int8 to a standard deviation, so that 4.5 of those fit


def floats(values: ArrayLike) -> Node:
    return ops.constant(np.array(values, np.float32, order="C"))


def integers(values: ArrayLike) -> Node:
    return ops.constant(np.array(values, np.int64))


def reshaped(node: Node, *shape: int) -> Node:
    """A 0 keeps the size of that axis."""
    return ops.reshape(node, integers(shape), special_zero=True)


def looked_up(table: Weight, ids: Node) -> Node:
    return ops.gather(floats(table), ids, integers(0))


def heads_first(node: Node, heads: int, width: int) -> Node:
    """(batch, tokens, heads * width) -> (batch, heads, tokens, width)."""
    return ops.transpose(reshaped(node, 0, 0, heads, width), integers([0, 2, 1, 3]))


def heads_joined(node: Node, width: int) -> Node:
    return reshaped(ops.transpose(node, integers([0, 2, 1, 3])), 0, 0, width)


def product(tokens: Node, weight: Weight) -> Node:
    return ops.matmul(tokens, floats(weight), transpose_a=False, transpose_b=True)


def unit_int8(tokens: Node, weight: Weight, largest: int) -> Node:
    """For tokens whose features are about standard normal, so that one scale serves all."""
    return _whole_product(tokens, -128 / _LEVELS, 127 / _LEVELS, weight, largest)[0]


def centred_int8(tokens: Node, weight: Weight, largest: int) -> Node:
    """For tokens whose features lie evenly around 0. Each token has a scale of its own."""
    scale = ops.maximum(_extreme(ops.reduce_max, ops.absolute(tokens)), floats(1e-30))
    return _whole_product(tokens / scale, -128 / 127, 1, weight, largest)[0] * scale


def int8(tokens: Node, weight: Weight, largest: int) -> Node:
    """For any tokens. Each is step * (level - zero), with a step and a zero of its own."""
    least = ops.minimum(_extreme(ops.reduce_min, tokens), floats(0))
    step = (ops.maximum(_extreme(ops.reduce_max, tokens), floats(1e-30)) - least) / floats(254)
    minus_zero = ops.floor(least / step)
    levels, sums = _whole_product(tokens / step - minus_zero, 0, 255, weight, largest)
    return (levels + minus_zero * floats(sums)) * step


@functools.cache
def largest_weight() -> int:
    """Without VNNI, a processor adds pairs of products in 16 bits, where they overflow silently."""
    tokens = ops.parameter([-1, -1, 64], np.float32)
    result = _whole_product(tokens, 0, 255, np.ones((64, 64)), EIGHT_BITS)[0]
    (sums,) = Compiled(openvino.Model([result], [tokens]), "int8")(np.full((1, 64, 64), 255.0))
    return EIGHT_BITS if np.allclose(sums, 64 * 255) else SEVEN_BITS


def _extreme(reduce: Any, tokens: Node) -> Node:
    return reduce(tokens, integers([-1]), keep_dims=True)


def _whole_product(
    tokens: Node, low: float, high: float, weight: Weight, largest: int
) -> tuple[Node, Weight]:
    """Of tokens rounded to 256 levels, and of rounded weights. Also each row's sum of those."""
    scales = np.abs(weight).max(axis=1, keepdims=True).clip(min=1e-30) / largest
    whole = np.rint(weight / scales).astype(np.int8, order="C")
    rounded = ops.convert(ops.constant(whole), np.float32) * floats(scales)
    levels = ops.fake_quantize(tokens, *map(floats, (low, high, low, high)), levels=256)
    result = ops.matmul(levels, rounded, transpose_a=False, transpose_b=True)
    return result, whole.sum(axis=1) * scales[:, 0]
