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
    whole, sums = _whole_product(
        _levels(tokens, -128 / _LEVELS, 127 / _LEVELS), weight / _LEVELS, largest
    )
    return whole + floats(-128 * sums)


def centred_int8(tokens: Node, weight: Weight, largest: int) -> Node:
    """For tokens whose features lie evenly around 0. Each token has a scale of its own."""
    scale = ops.maximum(_extreme(ops.reduce_max, ops.absolute(tokens)), floats(1e-30))
    whole, sums = _whole_product(_levels(tokens / scale, -128 / 127, 1), weight / 127, largest)
    return (whole + floats(-128 * sums)) * scale


def int8(tokens: Node, weight: Weight, largest: int) -> Node:
    """For any tokens. Each is step * (level - zero), with a step and a zero of its own."""
    least = ops.minimum(_extreme(ops.reduce_min, tokens), floats(0))
    step = (ops.maximum(_extreme(ops.reduce_max, tokens), floats(1e-30)) - least) / floats(254)
    minus_zero = ops.floor(least / step)
    whole, sums = _whole_product(_levels(tokens / step - minus_zero, 0, 255), weight, largest)
    return (whole + minus_zero * floats(sums)) * step


@functools.cache
def largest_weight() -> int:
    """Without VNNI, a processor adds pairs of products in 16 bits, where they overflow silently."""
    tokens = ops.parameter([-1, -1, 64], np.float32)
    weight = ops.convert(ops.constant(np.full((64, 64), EIGHT_BITS, np.int8)), np.float32)
    result = ops.matmul(_levels(tokens, 0, 255), weight * floats(0.5), False, True)
    (sums,) = Compiled(openvino.Model([result], [tokens]), "int8")(np.full((1, 64, 64), 255.0))
    return EIGHT_BITS if np.allclose(sums, 32 * 255 * EIGHT_BITS) else SEVEN_BITS


def _extreme(reduce: Any, tokens: Node) -> Node:
    return reduce(tokens, integers([-1]), keep_dims=True)


def _levels(tokens: Node, low: float, high: float) -> Node:
    """Rounded to whole numbers from 0 to 255."""
    return ops.fake_quantize(tokens, *map(floats, (low, high, 0, 255)), levels=256)


def _whole_product(levels: Node, weight: Weight, largest: int) -> tuple[Node, Weight]:
    """With rounded weights. Also each row's sum of those."""
    scales = np.abs(weight).max(axis=1, keepdims=True).clip(min=1e-30) / largest
    whole = np.rint(weight / scales).astype(np.int8, order="C")
    sums = whole.sum(axis=1) * scales[:, 0]

    def rounded(*more: int) -> Node:
        numbers = ops.convert(ops.constant(whole.reshape(*whole.shape, *more)), np.float32)
        return numbers * floats(scales.reshape(*scales.shape, *more))

    if largest_weight() == EIGHT_BITS:
        return ops.matmul(levels, rounded(), transpose_a=False, transpose_b=True), sums
    # Without VNNI, OpenVINO is twice as fast at the same product as a convolution.
    image = ops.transpose(reshaped(levels, 0, 0, 1, whole.shape[1]), integers([0, 3, 1, 2]))
    convolved = ops.convolution(image, rounded(1, 1), [1, 1], [0, 0], [0, 0], [1, 1])
    return reshaped(ops.transpose(convolved, integers([0, 2, 3, 1])), 0, 0, len(whole)), sums
