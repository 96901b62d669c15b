"""The look of every static figure, and the few kinds of panel that they are made of."""

import math
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from convbook.pipeline.widths import drawing_narrow
from convbook.reporting.palette import FAINT, INK, MUTED, ON_PALE, REGIMES, SIGNED

WIDTH = 7.6  # inches: the report's column
NARROW_WIDTH = 3.8  # on a phone of 360 pixels, the smallest text is then 11 pixels high
STACKED, PAIRED = 0.72, 0.85  # of a panel's height there; titles and a legend take less of it
MOST_NAMED = 25  # classes whose names and counts fit in a figure
DIVERGING = LinearSegmentedColormap.from_list("signed", SIGNED)

mpl.rcdefaults()  # a matplotlibrc is in no recipe, so it must not count
mpl.rcParams.update(
    {
        "font.size": 10,
        "text.color": INK,
        "text.parse_math": False,  # a class may be called $5
        "axes.titlesize": 10,
        "axes.titlecolor": INK,
        "axes.labelcolor": INK,
        "axes.edgecolor": MUTED,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "grid.color": FAINT,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "legend.frameon": False,
        "legend.fontsize": 9.5,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.5,
        "lines.markersize": 4.5,
        "savefig.dpi": 200,
        "svg.hashsalt": "convbook",
    }
)


def is_narrow() -> bool:
    """Whether the figure is being drawn for a phone."""
    return drawing_narrow.get()


def blank(height: float) -> Figure:
    return Figure((NARROW_WIDTH if is_narrow() else WIDTH, height), layout="constrained")


def canvas(
    height: float, rows: int = 1, columns: int = 1, across: int = 2, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its panels. On a phone, only `across` of them stand side by side."""
    if not is_narrow() or columns <= across:
        figure = blank(height)
        return figure, figure.subplots(rows, columns, **options)
    down = math.ceil(rows * columns / across)
    figure = blank(down * height / rows * (STACKED if across == 1 else PAIRED))
    squeeze = options.pop("squeeze", True)
    panels = figure.subplots(down, across, squeeze=False, **options).ravel()
    for spare in panels[rows * columns :]:
        spare.set_axis_off()
    axes = panels[: rows * columns].reshape(rows, columns)
    return figure, axes.squeeze() if squeeze else axes


def label_y(axes: Any, label: str) -> None:
    """Once for each row of panels."""
    for ax in np.ravel(axes):
        if ax.get_subplotspec().is_first_col():
            ax.set_ylabel(label)


def _pixels(ax: Axes, values: np.ndarray, title: str, **colours: Any) -> Any:
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="#b9c0c9")
    return ax.imshow(values, interpolation="none", **colours)


def grey(ax: Axes, values: np.ndarray, title: str = "", ink: bool = False) -> Any:
    """Brightness from 0 to 1. With `ink`, 1 is black, as the digits are shown."""
    return _pixels(ax, values, title, cmap="gray_r" if ink else "gray", vmin=0, vmax=1)


def signed(ax: Axes, values: np.ndarray, title: str = "", limit: float = 0) -> Any:
    """Red above zero and blue below, to `limit` or to the map's own largest size."""
    limit = limit or float(np.abs(values).max()) or 1
    return _pixels(ax, values, title, cmap=DIVERGING, vmin=-limit, vmax=limit)


def numbers(ax: Axes, values: np.ndarray, title: str, limit: float = 0, form: str = ".2f") -> None:
    top = signed(ax, values, title, limit).norm.vmax
    for (i, j), value in np.ndenumerate(values):
        text = format(value, f"z{form}").replace("-", "−")
        colour = "white" if abs(value) > 0.55 * top else ON_PALE
        ax.text(j, i, text, ha="center", va="center", size=8.5, color=colour)


def scale(image: Any, axes: Any, label: str = "") -> None:
    image.figure.colorbar(image, ax=axes, shrink=0.75, aspect=14, pad=0.02, label=label)


def percent(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{round(share * 100, 6):g}%")


def size_axis(ax: Axes, sizes: Any, label: str = "training examples") -> None:
    ticks: list[int] = []
    for size in sorted(set(sizes), reverse=True):  # leave out a label that would touch the next
        if not ticks or ticks[-1] / size > (max(sizes) / min(sizes)) ** 0.16:
            ticks.append(size)
    ax.set_xscale("log")
    ax.set_xticks(ticks, [f"{size:,}" for size in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xlabel(label)


def regime_curves(
    ax: Axes, summary: pd.DataFrame, x: str, by: str = "regime", factor: float = 1
) -> None:
    """A line for each regime, with its interval as a band."""
    for regime, line in REGIMES.items():
        rows = summary[summary[by] == regime].sort_values(x)
        if len(rows):
            mean, low, high = (rows[column] * factor for column in ("mean", "low", "high"))
            form = line.marker + line.dashes
            ax.plot(rows[x], mean, form, color=line.colour, label=line.name, linewidth=1.5)
            ax.fill_between(rows[x], low, high, color=line.colour, alpha=0.18, linewidth=0)


def without_interval(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """For `regime_curves`, where each point is a single value."""
    return table.assign(mean=table[column], low=table[column], high=table[column])


def legend(figure: Figure, ax: Axes, columns: int = 5) -> None:
    columns = 2 if is_narrow() else columns
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=columns)


def shortened(names: list[str], longest: int = 22) -> list[str]:
    """Long names lose their middle, and are numbered if that would make two alike."""
    half = longest // 2
    plain = (" ".join(name.split()) for name in names)
    short = [
        name if len(name) <= longest else f"{name[:half]}…{name[1 - half :]}" for name in plain
    ]
    if len(set(short)) == len(short):
        return short
    return [f"{number}. {name}" for number, name in enumerate(short, 1)]


def confusion(ax: Axes, labels: Any, predicted: Any, names: list[str]) -> None:
    """Shaded by each row's share, with the counts written in where they fit."""
    counts = np.zeros((len(names), len(names)), int)
    np.add.at(counts, (labels, predicted), 1)
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    ax.imshow(shares**0.5, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    ax.set(xlabel="predicted", ylabel="true class")
    ax.grid(False)
    if len(names) > (MOST_NAMED // 2 if is_narrow() else MOST_NAMED):
        return
    names = shortened(names, longest=14 if is_narrow() else 22)
    if max(map(len, names)) > 2:
        ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    else:
        ax.set_xticks(range(len(names)), names)
    ax.set_yticks(range(len(names)), names)
    for i, j in np.argwhere(counts):
        colour = "white" if shares[i, j] > 0.4 else ON_PALE
        size = 9 if len(names) <= 12 else 6.5
        ax.text(j, i, str(counts[i, j]), ha="center", va="center", size=size, color=colour)


def plain_log(axis: Any) -> None:
    """Label a log axis with ordinary numbers."""
    axis.set_major_formatter(lambda value, _: f"{value:,g}")
    axis.set_minor_locator(NullLocator())
