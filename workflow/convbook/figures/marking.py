"""The three-layer net that marks the duck."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from convbook.basics import Arrays
from convbook.figures import style
from convbook.palette import INK, OUTCOMES, RED


def _errors(ax: Axes, output: np.ndarray, mask: np.ndarray) -> int:
    rows, columns = np.nonzero((output > 0.5) != mask)
    ax.scatter(columns, rows, 9 * (32 / max(mask.shape)) ** 2, RED, marker="s", linewidths=0)
    return len(rows)


def hidden_maps(scene: Arrays, maps: Arrays) -> Figure:
    figure, axes = style.canvas(3.4, 2, 5)
    for n, (ax, values) in enumerate(zip(axes[:, :4].flat, maps["hidden"], strict=True)):
        name = f"layer {n // 4 + 1}, map {n % 4 + 1}"
        style.signed(ax, values, name if values.any() else f"{name}\ndead")
    style.grey(axes[0, 4], maps["with ReLU"], "output")
    style.grey(axes[1, 4], 0.75 + scene["mask"] / 4)
    axes[1, 4].set_title(f"{_errors(axes[1, 4], maps['with ReLU'], scene['mask'])} wrong")
    return figure


def controls(scene: Arrays, maps: Arrays) -> Figure:
    figure, axes = style.canvas(2.9, 1, 3)
    titles = {
        "best kernel": "the best single kernel",
        "no ReLU": "three layers, no ReLU",
        "with ReLU": "three layers with ReLU",
    }
    for ax, (name, title) in zip(axes, titles.items(), strict=True):
        style.grey(ax, maps[name])
        wrong, loss = _errors(ax, maps[name], scene["mask"]), (maps[name] - scene["mask"]) ** 2
        ax.set_title(f"{title}\n{wrong} wrong, loss {loss.mean():.2g}")
    return figure


def outcomes(runs: pd.DataFrame) -> Figure:
    grid = runs.pivot(index="step_size", columns="start", values="outcome")
    figure, ax = style.canvas(1.2 + 0.25 * len(grid))
    colours = [colour for colour, _ in OUTCOMES.values()]
    codes = grid.map(list(OUTCOMES).index)
    x, y = (np.arange(n + 1) - 0.5 for n in reversed(grid.shape))
    rim: dict = dict(edgecolor="white", linewidth=1) if len(x) < 70 else dict(rasterized=True)
    ax.grid(False)
    ax.pcolormesh(x, y, codes, cmap=ListedColormap(colours), vmin=-0.5, vmax=3.5, **rim)
    for (i, j), outcome in np.ndenumerate(grid.to_numpy() if len(x) < 50 else []):
        colour = INK if outcome in ("learned", "stalled") else "white"
        ax.text(j, i, OUTCOMES[outcome][1], ha="center", va="center", size=8, color=colour)
    ax.set_yticks(range(len(grid)), [f"{step_size:g}" for step_size in grid.index])
    ax.set(xlabel="start", ylabel="step size", ylim=(len(grid) - 0.5, -0.5))
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.spines[:].set_visible(False)
    keys = [Patch(color=c, label=f"{sign} {name}") for name, (c, sign) in OUTCOMES.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=4)
    return figure
