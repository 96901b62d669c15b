"""The three-layer net that marks the duck."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from convbook.duck.marks import MARKS
from convbook.duck.results import THRESHOLD, Outputs
from convbook.reporting import style
from convbook.reporting.palette import RED

MOST_SIGNED, MOST_RIMMED = 48, 68  # starts whose cells are wide enough for a sign, and for a rim


def _mark_errors(ax: Axes, output: np.ndarray, mask: np.ndarray) -> int:
    rows, columns = np.nonzero((output > THRESHOLD) != mask)
    area = 9 * (32 / max(mask.shape)) ** 2  # of one pixel, in square points
    ax.scatter(columns, rows, area, RED, marker="s", linewidths=0)
    return len(rows)


def hidden_maps(mask: np.ndarray, outputs: Outputs) -> Figure:
    figure, axes = style.canvas(3.4, 2, 5)
    for layer, number in np.ndindex(outputs.hidden.shape[:2]):
        values = outputs.hidden[layer, number]
        name = f"layer {layer + 1}, map {number + 1}"
        style.signed(axes[layer, number], values, name if values.any() else f"{name}\ndead")
    output, errors = axes[:, -1]
    style.grey(output, outputs.with_relu, "output")
    style.grey(errors, 0.75 + mask / 4)
    errors.set_title(f"{_mark_errors(errors, outputs.with_relu, mask)} wrong")
    return figure


def controls(mask: np.ndarray, outputs: Outputs) -> Figure:
    figure, axes = style.canvas(2.9, 1, 3)
    panels = {
        "the best single kernel": outputs.best_kernel,
        "three layers, no ReLU": outputs.without_relu,
        "three layers with ReLU": outputs.with_relu,
    }
    for ax, (title, output) in zip(axes, panels.items(), strict=True):
        style.grey(ax, output)
        wrong = _mark_errors(ax, output, mask)
        ax.set_title(f"{title}\n{wrong} wrong, loss {np.mean((output - mask) ** 2):.2g}")
    return figure


def outcomes(runs: pd.DataFrame) -> Figure:
    grid = runs.pivot(index="step_size", columns="start", values="outcome")
    step_sizes, starts = grid.shape
    figure, ax = style.canvas(1.2 + 0.25 * step_sizes)
    ax.grid(False)
    cells = ax.pcolormesh(
        np.arange(starts + 1) - 0.5,
        np.arange(step_sizes + 1) - 0.5,
        grid.map(list(MARKS).index),
        cmap=ListedColormap([mark.background for mark in MARKS.values()]),
        clim=(-0.5, len(MARKS) - 0.5),
    )
    if starts <= MOST_RIMMED:
        cells.set(edgecolor="white", linewidth=1)
    else:
        cells.set(rasterized=True)
    if starts <= MOST_SIGNED:
        for (i, j), outcome in np.ndenumerate(grid.to_numpy()):
            mark = MARKS[outcome]
            ax.text(j, i, mark.sign, ha="center", va="center", size=8, color=mark.colour)
    ax.set_yticks(range(step_sizes), [f"{step_size:g}" for step_size in grid.index])
    ax.set(xlabel="start", ylabel="step size", ylim=(step_sizes - 0.5, -0.5))
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.spines[:].set_visible(False)
    keys = [
        Patch(color=mark.background, label=f"{mark.sign} {name}") for name, mark in MARKS.items()
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys))
    return figure
