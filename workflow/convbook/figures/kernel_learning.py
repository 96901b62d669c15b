"""Learning the edge kernel."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from convbook.basics import Arrays, Record
from convbook.convolution import SOBEL, correlate
from convbook.figures import style
from convbook.palette import INK, SERIES
from convbook.tables import opening_run


def scene(scene: Arrays) -> Figure:
    figure, axes = style.canvas(2.5, 1, 2 + ("mask" in scene))
    style.grey(axes[0], scene["picture"], "the picture")
    style.scale(style.signed(axes[1], correlate(scene["picture"], SOBEL), "its edge map"), axes[1])
    if "mask" in scene:
        style.grey(axes[2], scene["mask"], "its mask")
    return figure


def snapshots(picture: np.ndarray, runs: pd.DataFrame, replays: list[Record]) -> Figure:
    figure, axes = style.canvas(5.3, 3, 4)
    run, limit = replays[opening_run(runs)], np.abs(correlate(picture, SOBEL)).max()
    frames = np.round(np.array([0, 0.3, 0.6, 1]) * (len(run["steps"]) - 1)).astype(int)
    for (output, weights, gradients), frame in zip(axes.T, frames, strict=True):
        kernel, slope = (np.reshape(run[key][frame], (3, 3)) for key in ("weights", "gradients"))
        title = f"step {run['steps'][frame]:,}\nloss {run['loss'][frame]:.2g}"
        style.signed(output, correlate(picture, kernel), title, limit)
        style.numbers(weights, kernel, "", 2, ".2f" if np.abs(kernel).max() < 100 else ".0e")
        form = ".3f" if np.abs(slope).max() < 10 else ".0e"
        style.numbers(gradients, slope, "", np.abs(run["gradients"][0]).max(), form)
    for ax, name in zip(axes[:, 0], ("output", "weights", "gradients"), strict=True):
        ax.set_ylabel(name)
    return figure


def losses(replays: list[Record], goal: float) -> Figure:
    figure, ax = style.canvas(3.7)
    for run, colour in zip(replays, cycle(SERIES)):
        steps = np.array(run["steps"]) + 1
        ax.loglog(steps, run["loss"], c=colour, lw=3, alpha=0.8, label=f"{run['step_size']:g}")
        predicted = ax.loglog(steps, run["predicted"], ":", color=INK, linewidth=1)
    predicted[0].set_label("predicted")
    ax.axhline(goal, color=INK, linewidth=0.8, label="loss goal")
    first = replays[0]["loss"][0]
    ax.set(xlabel="step + 1", ylabel="loss", ylim=(min(goal, first) / 1000, first * 1e4))
    style.plain_log(ax.xaxis)
    style.plain_log(ax.yaxis)
    figure.legend(loc="outside right upper", title="step size", ncols=1 + len(replays) // 13)
    return figure
