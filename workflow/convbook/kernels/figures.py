"""Fixed kernels and pooling. With `ink`, the input is shown dark on light."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from convbook.kernels.convolution import SOBEL
from convbook.kernels.results import Maps
from convbook.reporting import style
from convbook.reporting.palette import GREEN

DECIMALS = 4  # the digits are in sixteenths, which take four


def _sized(title: str, values: np.ndarray) -> str:
    return f"{title}, {values.shape[0]}×{values.shape[1]}"


def sliding_window(maps: Maps, ink: bool) -> Figure:
    figure, (picture, window, kernel, output) = style.canvas(2.2, 1, 4)
    inner = np.abs(maps.vertical[1:-1, 1:-1])
    i, j = np.array(np.unravel_index(inner.argmax(), inner.shape)) + 1  # the strongest edge
    style.grey(picture, maps.picture, "input", ink)
    shown = maps.picture[i - 1 : i + 2, j - 1 : j + 2].round(DECIMALS)
    total = f"sums to {(shown * SOBEL).sum():.{DECIMALS}f}".rstrip("0").rstrip(".")
    style.numbers(window, shown, "the window", limit=2, form="g")
    style.numbers(kernel, SOBEL, "× the kernel", form=".0f")
    style.signed(output, maps.vertical, total.replace("-", "−"))
    for ax, side in ((picture, 3), (output, 1)):
        corner = (j - side / 2, i - side / 2)
        ax.add_patch(Rectangle(corner, side, side, fill=False, color=GREEN, linewidth=2))
    return figure


def fixed_kernels(maps: Maps, ink: bool) -> Figure:
    figure, axes = style.canvas(2.1, 1, 4)
    limit = np.abs([maps.vertical, maps.horizontal]).max()
    style.grey(axes[0], maps.picture, "input", ink)
    style.grey(axes[1], maps.blurred, "blur", ink)
    style.signed(axes[2], maps.vertical, "vertical edges", limit)
    image = style.signed(axes[3], maps.horizontal, "horizontal edges", limit)
    style.scale(image, axes)
    return figure


def pooling(maps: Maps, ink: bool) -> Figure:
    figure, axes = style.canvas(2.6, 1, 3)
    limit = np.abs(maps.vertical).max()
    style.grey(axes[0], maps.picture, _sized("input", maps.picture), ink)
    style.signed(axes[1], maps.vertical, _sized("vertical edges", maps.vertical), limit)
    image = style.signed(axes[2], maps.pooled, _sized("pooled", maps.pooled), limit)
    style.scale(image, axes)
    return figure


def flipped_kernel(maps: Maps) -> Figure:
    figure, axes = style.canvas(2.1, 1, 4)
    limit = np.abs(maps.vertical).max()
    style.signed(axes[0], maps.vertical, "kernel as written", limit)
    style.signed(axes[1], maps.pooled, "then pooled", limit)
    style.signed(axes[2], maps.flipped, "kernel flipped", limit)
    image = style.signed(axes[3], maps.flipped_pooled, "then pooled", limit)
    style.scale(image, axes)
    return figure
