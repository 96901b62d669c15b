"""The loops in which a convolution spends its time."""

from collections.abc import Callable

import numpy as np

from convbook.training.lanes.compiled import inner, merged
from convbook.training.lanes.vector import (
    LANES,
    add_to,
    load,
    lowest_bit,
    nonzero_bits,
    registers,
    spread,
    store,
    zeros,
)

# A processor starts two products a cycle and each takes four, so it needs eight sums or more in
# hand. Nine rows suit a 3×3 kernel. With 16 lanes there are 32 registers, and otherwise 16.
NARROW_ROWS = 9
WIDE_ROWS = 8 if LANES == 16 else 4
# Vectors of x, and as many of dx, that fit the registers and divide a 3×3 window of 16 channels.
HELD = 9 if LANES == 16 else 6
MOST_SLOPES = 64  # the bits of one integer
OVERRUN = max(NARROW_ROWS, WIDE_ROWS, HELD)  # the rows by which these loops may pass an array's end


def _in_tiles(rows: int, columns: int) -> Callable:
    """`add_products`, holding rows × columns vectors of `out` in registers at a time."""
    count = rows * columns

    @inner
    def tiled(
        out: np.ndarray,
        width: int,
        x: np.ndarray,
        starts: np.ndarray,
        steps: np.ndarray,
        vectors: np.ndarray,
    ) -> None:
        sums = registers(count)
        for i in range(0, len(starts), rows):
            for channel in range(0, width, columns * LANES):
                for n in range(count):
                    at = (i + n // columns) * width + channel + n % columns * LANES
                    store(sums, n * LANES, load(out, at))
                for j in range(len(steps)):
                    for n in range(count):
                        value = spread(x, starts[i + n // columns] + steps[j])
                        weight = load(vectors, j * width + channel + n % columns * LANES)
                        add_to(sums, n * LANES, value * weight)
                for n in range(count):
                    at = (i + n // columns) * width + channel + n % columns * LANES
                    store(out, at, load(sums, n * LANES))

    return tiled


_narrow = _in_tiles(NARROW_ROWS, 1)
_wide = _in_tiles(WIDE_ROWS, 2)  # each value of x serves two vectors, which halves the loads


@merged
def add_products(
    out: np.ndarray,
    width: int,
    x: np.ndarray,
    starts: np.ndarray,
    steps: np.ndarray,
    vectors: np.ndarray,
) -> None:
    """out[i] += Σj x[starts[i] + steps[j]] × vectors[j], where each row is `width` long.

    That is a product of matrices, of which the first is read in place, through two tables.
    """
    if width % (2 * LANES):
        _narrow(out, width, x, starts, steps, vectors)
    else:
        _wide(out, width, x, starts, steps, vectors)


@merged
def add_sparse_products(
    x: np.ndarray,
    dx: np.ndarray,
    corner: int,
    taps: np.ndarray,
    slopes: np.ndarray,
    weights: np.ndarray,
    dw: np.ndarray,
) -> None:
    """For one window, and each filter f whose slope is not zero:

        dw[f] += slopes[f] × the window in x
        the window in dx += slopes[f] × weights[f]

    A part of the window stays in registers while the filters go by. Past the window's end that
    part is filled with zeros, which add nothing to the weights that follow.
    """
    active = 0
    for first in range(0, len(slopes), LANES):
        active |= nonzero_bits(load(slopes, first)) << first
    values = registers(HELD)
    sums = registers(HELD)
    for start in range(0, len(taps), HELD * LANES):
        for n in range(HELD):
            tap = start + n * LANES
            store(values, n * LANES, load(x, corner + taps[tap]) if tap < len(taps) else zeros())
            store(sums, n * LANES, zeros())
        waiting = active
        while waiting:
            f = lowest_bit(waiting)
            waiting &= waiting - 1  # clears the lowest bit
            slope = spread(slopes, f)
            for n in range(HELD):
                weight = f * len(taps) + start + n * LANES
                add_to(dw, weight, slope * load(values, n * LANES))
                if len(dx):
                    add_to(sums, n * LANES, slope * load(weights, weight))
        for n in range(HELD):
            tap = start + n * LANES
            if len(dx) and tap < len(taps):
                add_to(dx, corner + taps[tap], load(sums, n * LANES))
