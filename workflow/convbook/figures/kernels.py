"""Fixed kernels and pooling. With `ink`, the input is a digit, shown dark on light."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from convbook.basics import Arrays
from convbook.convolution import SOBEL
from convbook.figures import style
from convbook.palette import GREEN

EDGES = "vertical edges"


def _sized(title: str, values: np.ndarray) -> str:
    return f"{title}, {values.shape[0]}×{values.shape[1]}"


def sliding_window(maps: Arrays, ink: bool) -> Figure:
    figure, (picture, window, kernel, output) = style.canvas(2.2, 1, 4)
    inner = np.abs(maps[EDGES][1:-1, 1:-1])
    i, j = np.array(np.unravel_index(inner.argmax(), inner.shape)) + 1
    style.grey(picture, maps["input"], "input", ink)
    style.numbers(window, maps["input"][i - 1 : i + 2, j - 1 : j + 2], "the window", limit=2)
    style.numbers(kernel, SOBEL, "× the kernel", form=".0f")
    style.signed(output, maps[EDGES], f"sums to {maps[EDGES][i, j]:.2f}".replace("-", "−"))
    for ax, side in ((picture, 3), (output, 1)):
        corner = (j - side / 2, i - side / 2)
        ax.add_patch(Rectangle(corner, side, side, fill=False, color=GREEN, linewidth=2))
    return figure


def fixed_kernels(maps: Arrays, ink: bool) -> Figure:
    figure, axes = style.canvas(2.1, 1, 4)
    edges = [EDGES, "horizontal edges"]
    style.grey(axes[0], maps["input"], "input", ink)
    style.grey(axes[1], maps["blur"], "blur", ink)
    for ax, name in zip(axes[2:], edges, strict=True):
        image = style.signed(ax, maps[name], name, max(np.abs(maps[n]).max() for n in edges))
    style.scale(image, axes)
    return figure


def pooling(maps: Arrays, ink: bool) -> Figure:
    figure, axes = style.canvas(2.6, 1, 3)
    limit = np.abs(maps[EDGES]).max()
    style.grey(axes[0], maps["input"], _sized("input", maps["input"]), ink)
    style.signed(axes[1], maps[EDGES], _sized(EDGES, maps[EDGES]), limit)
    style.scale(
        style.signed(axes[2], maps["pooled"], _sized("pooled", maps["pooled"]), limit), axes
    )
    return figure


def flipped_kernel(maps: Arrays) -> Figure:
    figure, axes = style.canvas(2.1, 1, 4)
    titles = {
        EDGES: "kernel as written",
        "pooled": "then pooled",
        "flipped": "kernel flipped",
        "flipped pooled": "then pooled",
    }
    for ax, (name, title) in zip(axes, titles.items(), strict=True):
        image = style.signed(ax, maps[name], title, np.abs(maps[EDGES]).max())
    style.scale(image, axes)
    return figure
