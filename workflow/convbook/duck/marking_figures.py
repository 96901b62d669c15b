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
from convbook.reporting.palette import FAINT, RED

MOST_SIGNED, MOST_RIMMED = 48, 68  # starts whose cells are wide enough for a sign, and for a rim


def _mark_errors(ax: Axes, output: np.ndarray, mask: np.ndarray) -> int:
    wrong = (output > THRESHOLD) != mask
    ax.imshow(np.ma.masked_equal(wrong, 0), cmap=ListedColormap([RED]), interpolation="none")
    return wrong.sum()


def hidden_maps(mask: np.ndarray, outputs: Outputs) -> Figure:
    if style.is_narrow():
        figure, axes = style.canvas(3.7, 3, 4, across=4)
        spare, output, errors, other = axes[2]
        spare.remove()
        other.remove()
    else:
        figure, axes = style.canvas(3.4, 2, 5)
        output, errors = axes[:, -1]
    for layer, number in np.ndindex(outputs.hidden.shape[:2]):
        values = outputs.hidden[layer, number]
        style.signed(axes[layer, number], values, f"map {number + 1}" if values.any() else "dead")
        axes[layer, 0].set_ylabel(f"layer {layer + 1}")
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
    """Step sizes go down and starts across; on a phone, the other way round."""
    grid = runs.pivot(index="step_size", columns="start", values="outcome")
    step_sizes, starts = grid.shape
    names = [f"{step_size:g}" for step_size in grid.index]
    if style.is_narrow():
        grid = grid.T
        figure, ax = style.canvas(1.3 + 0.135 * min(starts, MOST_SIGNED))
        sizes_axis, starts_axis = ax.xaxis, ax.yaxis
    else:
        figure, ax = style.canvas(1.2 + 0.25 * step_sizes)
        sizes_axis, starts_axis = ax.yaxis, ax.xaxis
    ax.grid(False)
    cells = ax.pcolormesh(
        np.arange(grid.shape[1] + 1) - 0.5,
        np.arange(grid.shape[0] + 1) - 0.5,
        grid.map(list(MARKS).index),
        cmap=ListedColormap([mark.background for mark in MARKS.values()]),
        clim=(-0.5, len(MARKS) - 0.5),
    )
    if starts <= MOST_RIMMED:
        cells.set(edgecolor=FAINT, linewidth=1)
    else:
        cells.set(rasterized=True)
    if starts <= MOST_SIGNED:
        for (i, j), outcome in np.ndenumerate(grid.to_numpy()):
            mark = MARKS[outcome]
            ax.text(j, i, mark.sign, ha="center", va="center", size=8.5, color=mark.colour)
    sizes_axis.set_ticks(range(step_sizes), names)
    sizes_axis.set_label_text("step size")
    starts_axis.set_label_text("start")
    starts_axis.get_major_locator().set_params(integer=True)
    ax.invert_yaxis()
    ax.spines[:].set_visible(False)
    keys = [
        Patch(color=mark.background, label=f"{mark.sign} {name}") for name, mark in MARKS.items()
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=2 if style.is_narrow() else 4)
    return figure
