"""Forward and backward through each kind of layer.

All arrays are flat, and hold a few examples as (example, row, column, channel). Channels are
filled up with zeros to whole vectors. In each function

    x is the layer's input, and y its output;
    dy is the gradient of the loss at the output, and dx at the input (empty if nobody needs it);
    dw and db are the gradients of the weights and biases, summed over the examples of a batch.

A window's place in x is its corner, and `taps` lead from there to each value that it covers.
Kernel size, stride and dilation are all in those two tables.
"""

from typing import TypeAlias

import numpy as np

from convbook.training.lanes.compiled import inner, merged
from convbook.training.lanes.slices import stretch
from convbook.training.lanes.sums import MOST_SLOPES, add_products, add_sparse_products
from convbook.training.lanes.vector import (
    LANES,
    add_to,
    load,
    spread,
    store,
    total,
    where,
    zeros,
)

Floats: TypeAlias = np.ndarray
Places: TypeAlias = np.ndarray


@inner
def clear(array: Floats) -> None:
    for at in range(0, len(array), LANES):
        store(array, at, zeros())


@inner
def copy(source: Floats, target: Floats) -> None:
    for at in range(len(source)):
        target[at] = source[at]


@inner
def padding_forward(x: Floats, y: Floats, inside: Places) -> None:
    """Put each vector of x at its place inside the border, which stays zero."""
    for n in range(len(inside)):
        store(y, inside[n], load(x, n * LANES))


@inner
def padding_backward(dx: Floats, dy: Floats, inside: Places) -> None:
    for n in range(len(inside)):
        store(dx, n * LANES, load(dy, inside[n]))


@merged
def convolution_forward(
    x: Floats, y: Floats, corners: Places, taps: Places, by_tap: Floats, biases: Floats
) -> None:
    """Each value under the window, times its weight in every filter. `by_tap` is (tap, filter)."""
    filters = len(biases)
    for first in range(0, filters, LANES):
        for window in range(len(corners)):
            store(y, window * filters + first, load(biases, first))
    add_products(y, filters, x, corners, taps, by_tap)


@inner
def bias_backward(dy: Floats, db: Floats) -> None:
    """A bias is part of every output of its filter, so its gradient is the sum of theirs."""
    for first in range(0, len(db), LANES):
        slopes = zeros()
        for at in range(first, len(dy), len(db)):
            slopes = slopes + load(dy, at)
        add_to(db, first, slopes)


@merged
def convolution_backward_to_weights(
    x: Floats, dy: Floats, corners: Places, taps: Places, dw_by_tap: Floats
) -> None:
    """A weight's gradient sums, over the windows, the value that it met times dy there.

    That is the forward pass again, with the corners and the taps in each other's roles.
    """
    add_products(dw_by_tap, len(dy) // len(corners), x, taps, corners, dy)


@merged
def convolution_backward_to_input(
    dx: Floats,
    dy: Floats,
    corners: Places,
    taps: Places,
    weights: Floats,
    rows: Places,
    columns: Places,
    spare: Floats,
) -> None:
    """Each window sends dy back through the weights, and what falls on one value adds up.

    `weights` is (filter, tap). `rows` and `columns` lead to each window and filter in dy.
    """
    clear(spare)
    add_products(spare, len(taps), dy, rows, columns, weights)
    clear(dx)
    for window in range(len(corners)):
        for tap in range(0, len(taps), LANES):
            add_to(dx, corners[window] + taps[tap], load(spare, window * len(taps) + tap))


@inner
def sparse_convolution_backward(
    x: Floats, dx: Floats, dy: Floats, corners: Places, taps: Places, weights: Floats, dw: Floats
) -> None:
    """Both of the above, for a convolution before max pooling. `weights` is (filter, tap).

    Pooling, ReLU and dropout leave most of dy zero there, so only the other outputs are visited.
    """
    filters = len(weights) // len(taps)
    clear(dx)
    for window in range(len(corners)):
        for first in range(0, filters, MOST_SLOPES):
            count = min(MOST_SLOPES, filters - first)
            slopes = stretch(dy, window * filters + first, count)
            their_weights = stretch(weights, first * len(taps), count * len(taps))
            their_dw = stretch(dw, first * len(taps), count * len(taps))
            add_sparse_products(x, dx, corners[window], taps, slopes, their_weights, their_dw)


@inner
def relu_forward(x: Floats, y: Floats) -> None:
    for at in range(0, len(y), LANES):
        value = load(x, at)
        store(y, at, where(zeros() > value, zeros(), value))


@inner
def relu_backward(y: Floats, dx: Floats, dy: Floats) -> None:
    """The gradient passes where the value did."""
    for at in range(0, len(y), LANES):
        store(dx, at, where(load(y, at) > zeros(), load(dy, at), zeros()))


@inner
def pooling_forward(x: Floats, y: Floats, corners: Places, taps: Places) -> None:
    """Channels do not mix here, so each vector of them counts as a window of its own."""
    for window in range(len(corners)):
        largest = load(x, corners[window])
        for tap in range(1, len(taps)):
            value = load(x, corners[window] + taps[tap])
            largest = where(value > largest, value, largest)
        store(y, window * LANES, largest)


@inner
def pooling_backward(
    x: Floats, y: Floats, dx: Floats, dy: Floats, corners: Places, taps: Places
) -> None:
    """The winner takes all of the gradient. Of equal values the first wins, as in torch."""
    clear(dx)
    for window in range(len(corners)):
        largest = load(y, window * LANES)
        unclaimed = load(dy, window * LANES)
        for tap in range(len(taps)):
            at = corners[window] + taps[tap]
            won = load(x, at) == largest
            add_to(dx, at, where(won, unclaimed, zeros()))
            unclaimed = where(won, zeros(), unclaimed)


@inner
def draw_dropout(factors: Floats, seeds: Places, seen: int, share: float) -> None:
    """Fill in 0 for each value that is dropped, and 1 / (1 − share) for the rest.

    Each unit has a stream of its own, in which `seen` examples have gone before. A draw is that
    count scrambled by MurmurHash3's last step, which needs no state and so fills a vector at once.
    """
    threshold = np.uint32(share * 2**32)
    scale = np.float32(1 / (1 - share))
    for example in range(len(factors) // len(seeds)):
        count = np.uint32((seen + example) * 0x9E3779B9)
        row = stretch(factors, example * len(seeds), len(seeds))
        for unit in range(len(seeds)):
            draw = np.uint32(seeds[unit] + count)
            draw = np.uint32((draw ^ (draw >> 16)) * 0x85EBCA6B)
            draw = np.uint32((draw ^ (draw >> 13)) * 0xC2B2AE35)
            row[unit] = scale if draw >= threshold else np.float32(0)


@inner
def dropout_forward(x: Floats, y: Floats, factors: Floats) -> None:
    for at in range(0, len(y), LANES):
        store(y, at, load(x, at) * load(factors, at))


@merged
def dropout_backward(dx: Floats, dy: Floats, factors: Floats) -> None:
    dropout_forward(dy, dx, factors)


@inner
def linear_forward(x: Floats, y: Floats, examples: int, weights: Floats, biases: Floats) -> None:
    """`weights` is (unit, input)."""
    inputs = len(x) // examples
    outputs = len(y) // examples
    for example in range(examples):
        for unit in range(len(biases)):
            products = zeros()
            for at in range(0, inputs, LANES):
                value = load(x, example * inputs + at)
                products = products + value * load(weights, unit * inputs + at)
            y[example * outputs + unit] = total(products) + biases[unit]


@inner
def linear_backward(
    x: Floats, dx: Floats, dy: Floats, examples: int, weights: Floats, dw: Floats, db: Floats
) -> None:
    inputs = len(x) // examples
    outputs = len(dy) // examples
    clear(dx)
    for example in range(examples):
        for unit in range(len(db)):
            db[unit] += dy[example * outputs + unit]
            slope = spread(dy, example * outputs + unit)
            for at in range(0, inputs, LANES):
                value = example * inputs + at
                weight = unit * inputs + at
                add_to(dw, weight, slope * load(x, value))
                if len(dx):
                    add_to(dx, value, slope * load(weights, weight))


@inner
def cross_entropy_backward(scores: Floats, slopes: Floats, label: int, batch: int) -> None:
    """For one example of a batch: each class's probability, less 1 for the true class."""
    top = scores[0]
    for k in range(len(scores)):
        top = max(top, scores[k])  # taken off, so that exp cannot overflow
    powers = np.float32(0)
    for k in range(len(scores)):
        slopes[k] = np.exp(scores[k] - top)
        powers += slopes[k]
    for k in range(len(scores)):
        slopes[k] = (slopes[k] / powers - np.float32(k == label)) / np.float32(batch)
