"""The digits CNN: the chapter's run, its mistakes, and the spread over seeds."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from convbook.cnn.results import VARIANTS, SingleRun
from convbook.digits.results import Examples
from convbook.kernels.convolution import EDGE_LIKE, edge_likeness
from convbook.reporting import style
from convbook.reporting.palette import BLUE, GREEN, INK, ORANGE, RED
from convbook.tables import row, where

MISTAKES_SHOWN = 16
CLASSES_SHOWN = 10  # bars of probability; with more classes, the likeliest


def learning_curves(curves: pd.DataFrame, filters: np.ndarray) -> Figure:
    stacked = style.is_narrow() and len(filters) > 0
    figure = style.blank(5.4 if stacked else 3.3)
    if len(filters):
        layout: dict[str, Any] = dict(nrows=2) if stacked else dict(ncols=2, width_ratios=(1.4, 1))
        left, right = figure.subfigures(squeeze=False, **layout).flat
        _draw_filters(right, filters)
    ax = (left if len(filters) else figure).subplots()
    ax.plot(curves["epoch"], curves["train_accuracy"], ".-", color=BLUE, label="training")
    ax.plot(curves["epoch"], curves["test_accuracy"], ".--", color=ORANGE, label="test")
    ax.set(xlabel="epoch", ylabel="accuracy")
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    style.percent(ax.yaxis)
    ax.legend(loc="lower right")
    return figure


def _draw_filters(panel: SubFigure, filters: np.ndarray) -> None:
    side = math.ceil(len(filters) ** 0.5)
    for n, (weights, likeness) in enumerate(zip(filters, edge_likeness(filters), strict=True)):
        ax = panel.add_subplot(side, side, n + 1)
        style.signed(ax, weights)
        if likeness >= EDGE_LIKE:
            ax.spines[:].set(color=GREEN, linewidth=3)
    panel.suptitle("first-layer filters", size=10)


def confusion_matrix(predictions: pd.DataFrame, classes: list[str]) -> Figure:
    figure, ax = style.canvas(3.8 if max(map(len, classes)) <= 2 else 4.8)
    style.confusion(ax, predictions["label"], predictions["predicted"], classes)
    return figure


def mistakes(predictions: pd.DataFrame, examples: Examples) -> Figure:
    wrong = predictions.query("label != predicted").sort_values("confidence", ascending=False)
    names = style.shortened(list(examples.classes), longest=14)
    wordy = max(map(len, names)) > 2  # then each name gets a line, and a wider panel
    shown = wrong.head(12 if wordy else MISTAKES_SHOWN)
    columns = 6 if wordy else min(8, max(6, len(shown)))
    rows = max(1, math.ceil(len(shown) / columns))
    reading = "\nread as\n" if wordy else " read as "
    height = style.WIDTH / columns + (0.7 if wordy else 0.4)
    figure, axes = style.canvas(rows * height, rows, columns, across=3)
    for ax in axes.flat[len(shown) :]:
        ax.set_axis_off()
    for ax, one in zip(axes.flat, shown.itertuples(), strict=False):
        sureness = "no score" if pd.isna(one.confidence) else f"{one.confidence:.0%} sure"
        title = f"{names[one.label]}{reading}{names[one.predicted]}\n{sureness}"
        style.grey(ax, examples.images[one.image, 0], title, ink=examples.digits)
    if shown.empty:
        figure.text(0.5, 0.5, "No test image is wrong.", ha="center")
    return figure


def _sheet(maps: np.ndarray) -> np.ndarray:
    """The maps in a square, with a blank line between neighbours."""
    count, rows, columns = maps.shape
    side = math.ceil(count**0.5)
    tiles = np.full((side * side, rows + 1, columns + 1), np.nan)
    tiles[:count, :-1, :-1] = maps
    by_row = tiles.reshape(side, side, rows + 1, columns + 1).swapaxes(1, 2)
    return by_row.reshape(side * (rows + 1), -1)[:-1, :-1]


def inside_cnn(run: SingleRun, examples: Examples) -> Figure:
    inside = run.inside
    figure, (picture, *panels, scores) = style.canvas(2.5, 1, len(inside.maps) + 2)
    image = examples.images[run.predictions["image"][inside.example], 0]
    style.grey(picture, image, "input", ink=examples.digits)
    for number, (ax, maps) in enumerate(zip(panels, inside.maps, strict=True), 1):
        maps = np.nan_to_num(maps, posinf=0, neginf=0)
        style.signed(ax, _sheet(maps), f"block {number}: {len(maps)} maps", np.abs(maps).max() or 1)
    likeliest = np.sort(np.argsort(-inside.probabilities)[:CLASSES_SHOWN])
    names = style.shortened(list(examples.classes[likeliest]), longest=12)
    scores.barh(range(len(names)), inside.probabilities[likeliest], color=BLUE, tick_label=names)
    scores.set(title="class scores", xlabel="probability", ylabel="class")
    scores.set(xlim=(0, 1), ylim=(len(names) - 0.4, -0.6))
    return figure


def variants(runs: pd.DataFrame, summary: pd.DataFrame, single_run: float) -> Figure:
    figure, ax = style.canvas(3.7)
    for y, variant in enumerate(summary["variant"]):
        accuracy = where(runs, variant=variant)["accuracy"]
        mean = row(summary, variant=variant)
        # Equal accuracies are stacked, so that each seed can be seen.
        pile = accuracy.groupby(accuracy).cumcount()
        dots = ax.plot(accuracy, y - 0.05 - 0.45 * pile / max(6, pile.max()), "o", ms=3.5, c=BLUE)
        bar = ax.plot([mean["low"], mean["high"]], [y + 0.16] * 2, color=INK, linewidth=2.5)
        ax.plot(mean["mean"], y + 0.16, "|", color=INK, markersize=9)
    star = ax.plot(single_run, 0.16, "*", color=RED, markersize=12)
    nets = summary["variant"].map(VARIANTS).str.replace(", ", ",\n" if style.is_narrow() else ", ")
    ax.set_yticks(range(len(summary)), nets, color=INK)
    ax.set(xlabel="test accuracy", ylim=(len(summary) - 0.5, -0.7))
    style.percent(ax.xaxis)
    names = ["one seed", "mean and interval", "the single run"]
    figure.legend(
        dots + bar + star, names, loc="outside upper right", ncols=2 if style.is_narrow() else 3
    )
    return figure
