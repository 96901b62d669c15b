"""Learning the edge kernel."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from convbook.duck.results import KernelReplay, Scene
from convbook.kernels.convolution import SOBEL, correlate
from convbook.reporting import style
from convbook.reporting.palette import INK, SERIES

MOMENTS = np.array([0, 0.3, 0.6, 1])  # of a replay, whose frames are spaced on a log scale


def picture(scene: Scene) -> Figure:
    figure, axes = style.canvas(2.5, 1, 3 if scene.mask.any() else 2)
    style.grey(axes[0], scene.picture, "the picture")
    edges = style.signed(axes[1], correlate(scene.picture, SOBEL), "its edge map")
    style.scale(edges, axes[1])
    if scene.mask.any():
        style.grey(axes[2], scene.mask, "its mask")
    return figure


def snapshots(picture: np.ndarray, run: KernelReplay) -> Figure:
    moments = MOMENTS[[0, -1]] if style.is_narrow() else MOMENTS
    figure, axes = style.canvas(5.3, 3, len(moments))
    limit = np.abs(correlate(picture, SOBEL)).max()
    frames = np.round(moments * (len(run.steps) - 1)).astype(int)
    for (output, weights, gradients), frame in zip(axes.T, frames, strict=True):
        kernel = run.weights[frame].reshape(3, 3)
        slope = run.gradients[frame].reshape(3, 3)
        title = f"step {run.steps[frame]:,}\nloss {run.loss[frame]:.2g}"
        style.signed(output, correlate(picture, kernel), title, limit)
        style.numbers(weights, kernel, "", 2, ".2f" if np.abs(kernel).max() < 100 else ".0e")
        form = ".3f" if np.abs(slope).max() < 10 else ".0e"
        style.numbers(gradients, slope, "", np.abs(run.gradients[0]).max(), form)
    for ax, name in zip(axes[:, 0], ("output", "weights", "gradients"), strict=True):
        ax.set_ylabel(name)
    return figure


def losses(replays: list[KernelReplay], goal: float) -> Figure:
    figure, ax = style.canvas(3.7)
    for run, colour in zip(replays, cycle(SERIES)):
        ax.loglog(run.steps + 1, run.loss, c=colour, lw=3, alpha=0.8, label=f"{run.step_size:g}")
        [predicted] = ax.loglog(run.steps + 1, run.predicted, ":", color=INK, linewidth=1)
    predicted.set_label("predicted")
    ax.axhline(goal, color=INK, linewidth=0.8, label="loss goal")
    first = replays[0].loss[0]
    ax.set(xlabel="step + 1", ylabel="loss", ylim=(min(goal, first) / 1000, first * 1e4))
    style.plain_log(ax.xaxis)
    style.plain_log(ax.yaxis)
    if style.is_narrow():
        figure.legend(loc="outside upper center", title="step size", ncols=3)
    else:
        figure.legend(loc="outside right upper", title="step size", ncols=1 + len(replays) // 13)
    return figure
