"""The digits CNN: the chapter's run, its mistakes, and the spread over seeds."""

import math

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from convbook.cnn.results import VARIANTS, Inside
from convbook.kernels.convolution import EDGE_LIKE, edge_likeness
from convbook.reporting import style
from convbook.reporting.palette import BLUE, GREEN, INK, ORANGE, RED
from convbook.tables import row, where

MISTAKES_SHOWN = 16


def learning_curves(curves: pd.DataFrame, filters: np.ndarray) -> Figure:
    figure = Figure((style.WIDTH, 3.3), layout="constrained")
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(1.4, 1))[0]
    ax = left.subplots()
    ax.plot(curves["epoch"], curves["train_accuracy"], ".-", color=BLUE, label="training")
    ax.plot(curves["epoch"], curves["test_accuracy"], ".--", color=ORANGE, label="test")
    ax.set(xlabel="epoch", ylabel="accuracy")
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    style.percent(ax.yaxis)
    ax.legend(loc="lower right")
    side = math.ceil(len(filters) ** 0.5)
    for n, (weights, likeness) in enumerate(zip(filters, edge_likeness(filters), strict=True)):
        ax = right.add_subplot(side, side, n + 1)
        style.signed(ax, weights)
        if likeness >= EDGE_LIKE:
            ax.spines[:].set(color=GREEN, linewidth=3)
    right.suptitle("first-layer filters", size=10)
    return figure


def confusion_matrix(predictions: pd.DataFrame) -> Figure:
    figure, ax = style.canvas(3.8)
    style.confusion(ax, predictions["label"], predictions["predicted"], list("0123456789"))
    return figure


def mistakes(predictions: pd.DataFrame, images: np.ndarray) -> Figure:
    wrong = predictions.query("label != predicted").sort_values("confidence", ascending=False)
    shown = wrong.head(MISTAKES_SHOWN)
    columns = min(8, max(6, len(shown)))
    rows = max(1, math.ceil(len(shown) / columns))
    figure, axes = style.canvas(rows * (style.WIDTH / columns + 0.4), rows, columns)
    for ax in axes.flat[len(shown) :]:
        ax.set_axis_off()
    for ax, digit in zip(axes.flat, shown.itertuples(), strict=False):
        title = f"{digit.label} read as {digit.predicted}\n{digit.confidence:.0%} sure"
        style.grey(ax, images[digit.image, 0], title.replace("nan% sure", "no score"), ink=True)
    if shown.empty:
        figure.text(0.5, 0.5, "No test digit is wrong.", ha="center")
    return figure


def inside_cnn(inside: Inside) -> Figure:
    figure = Figure((style.WIDTH, 2.5), layout="constrained")
    digit, *panels, scores = figure.subplots(1, 4, width_ratios=(0.7, 1, 1, 1.1))
    style.grey(digit, inside.image[0], "input", ink=True)
    layers = {"layer 1": inside.first, "layer 2": inside.second}
    for ax, name in zip(panels, layers, strict=True):
        maps = np.nan_to_num(layers[name])
        side, size = math.ceil(len(maps) ** 0.5), maps.shape[1] + 1
        tiles = np.full((side * side, size, size), np.nan)
        tiles[: len(maps), :-1, :-1] = maps
        sheet = tiles.reshape(side, side, size, size).swapaxes(1, 2).reshape(side * size, -1)
        style.signed(ax, sheet[:-1, :-1], f"{name}: {len(maps)} maps", maps.max() or 1)
        ax.set_axis_off()
    scores.barh(range(10), inside.probabilities, color=BLUE)
    scores.set(title="class scores", xlim=(0, 1), ylim=(9.6, -0.6), yticks=range(10))
    scores.set(xlabel="probability", ylabel="digit")
    return figure


def variants(runs: pd.DataFrame, summary: pd.DataFrame, single_run: float) -> Figure:
    figure, ax = style.canvas(3.7)
    for y, variant in enumerate(VARIANTS):
        accuracy, mean = where(runs, variant=variant)["accuracy"], row(summary, variant=variant)
        # Equal accuracies are stacked, so that each seed can be seen.
        pile = accuracy.groupby(accuracy).cumcount()
        dots = ax.plot(accuracy, y - 0.05 - 0.45 * pile / max(6, pile.max()), "o", ms=3.5, c=BLUE)
        bar = ax.plot([mean["low"], mean["high"]], [y + 0.16] * 2, color=INK, linewidth=2.5)
        ax.plot(mean["mean"], y + 0.16, "|", color=INK, markersize=9)
    star = ax.plot(single_run, 0.16, "*", color=RED, markersize=12)
    ax.set_yticks(range(len(VARIANTS)), VARIANTS.values(), color=INK)
    ax.set(xlabel="test accuracy", ylim=(len(VARIANTS) - 0.5, -0.7))
    style.percent(ax.xaxis)
    names = ["one seed", "mean and interval", "the chapter's run, replayed"]
    figure.legend(dots + bar + star, names, loc="outside upper right", ncols=3)
    return figure
