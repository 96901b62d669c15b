"""The loop in which a convolution spends its time."""

from collections.abc import Callable

import numpy as np

from convbook.training.lanes.compiled import inner, merged
from convbook.training.lanes.vector import LANES, add_to, load, registers, spread, store

# A processor starts two products a cycle and each takes four, so it needs eight sums or more in
# hand. Nine rows suit a 3×3 kernel. With 16 lanes there are 32 registers, and otherwise 16.
NARROW_ROWS = 9
WIDE_ROWS = 8 if LANES == 16 else 4
OVERRUN = max(NARROW_ROWS, WIDE_ROWS)  # the rows by which `starts` and `out` may be overrun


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
