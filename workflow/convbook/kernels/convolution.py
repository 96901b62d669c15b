"""The sliding window, in plain NumPy. Maps are arrays whose last two axes are rows and columns."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SOBEL = np.array([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]])
BLUR = np.full((3, 3), 1 / 9)
KERNELS = {"vertical edges": SOBEL, "horizontal edges": SOBEL.T, "blur": BLUR}
EDGE_LIKE = 0.8  # the likeness from which a filter counts as an edge detector


def windows(maps: np.ndarray, size: int, stride: int = 1, padding: int = 0) -> np.ndarray:
    """(..., rows, columns) -> (..., window's row, window's column, size, size)"""
    padded = np.pad(maps, [(0, 0)] * (maps.ndim - 2) + [(padding, padding)] * 2)
    return sliding_window_view(padded, (size, size), (-2, -1))[..., ::stride, ::stride, :, :]


def correlate(
    maps: np.ndarray, kernel: np.ndarray, stride: int = 1, padding: int = 0
) -> np.ndarray:
    """S(i, j) = Σu Σv X(i + u, j + v) K(u, v), which deep learning calls convolution."""
    return np.einsum("...uv,uv->...", windows(maps, len(kernel), stride, padding), kernel)


def max_pool(maps: np.ndarray) -> np.ndarray:
    return windows(maps, 2, stride=2).max(axis=(-2, -1))


def output_size(size: int, kernel: int, stride: int, padding: int) -> int:
    return (size + 2 * padding - kernel) // stride + 1


def sobel(rows: int, columns: int) -> np.ndarray:
    """The vertical-edge kernel at any size: smoothing down the rows, times a slope across."""

    def smoothing(size: int) -> list[int]:
        return [math.comb(size - 1, n) for n in range(size)]

    return np.outer(smoothing(rows), np.convolve(smoothing(columns - 1), [-1.0, 1.0]))


def edge_likeness(filters: np.ndarray) -> np.ndarray:
    """Each filter's correlation, 0 to 1, with a Sobel kernel turned to its best angle."""
    *others, rows, columns = filters.shape
    flat = filters.reshape(*others, rows * columns)
    contrast = flat - flat.mean(axis=-1, keepdims=True)
    axes = np.stack([sobel(rows, columns).ravel(), sobel(columns, rows).T.ravel()], axis=1)
    along_axes = contrast @ (axes / np.linalg.norm(axes, axis=0))
    return np.linalg.norm(along_axes, axis=-1) / np.linalg.norm(contrast, axis=-1)
