"""Transfer: the chapter's run, the fair comparison, and how transfer fades."""

import math

import pandas as pd
from matplotlib.figure import Figure

from convbook.reporting import style
from convbook.reporting.palette import INK
from convbook.tables import row, where
from convbook.transfer.results import PROTOCOLS, Answer


def single_runs(runs: pd.DataFrame) -> Figure:
    figure, ax = style.canvas(2.9)
    runs = where(runs, claim="D14")
    style.regime_curves(ax, style.without_interval(runs, "accuracy"), "n_train")
    style.size_axis(ax, runs["n_train"])
    style.percent(ax.yaxis)
    ax.set_ylabel("test accuracy")
    ax.legend(loc="lower right")
    return figure


def by_size(summary: pd.DataFrame) -> Figure:
    figure, axes = style.canvas(3.7, 1, 3, across=1, sharey=True)
    for ax, (protocol, title) in zip(axes, PROTOCOLS.items(), strict=True):
        style.regime_curves(ax, where(summary, protocol=protocol), "n_train")
        style.size_axis(ax, summary["n_train"])
        ax.set_title(title)
    style.percent(axes[0].yaxis)
    style.label_y(axes, "test accuracy")
    style.legend(figure, axes[-1])
    return figure


def leads(gaps: pd.DataFrame, crossings: pd.DataFrame) -> Figure:
    figure, axes = style.canvas(3.2, 1, 3, across=1, sharey=True)
    for ax, (protocol, title) in zip(axes, PROTOCOLS.items(), strict=True):
        ax.axhline(0, color=INK, linewidth=1)
        rows = where(gaps, protocol=protocol, second="scratch")
        style.regime_curves(ax, rows, "n_train", by="first", factor=100)
        style.size_axis(ax, gaps["n_train"])
        found = row(crossings, protocol=protocol)
        ax.set_title(f"{title}\n{found['answer']}")
        if found["answer"] == Answer.CROSSES:
            ax.axvspan(found["low"], found["high"], color=INK, alpha=0.12, linewidth=0)
    style.label_y(axes, "lead over scratch, points")
    style.legend(figure, axes[-1])
    return figure


def by_steps(curve: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    figure, axes = style.canvas(3.3, 1, 2, across=1, sharey=True)
    size = curve["n_train"].iloc[0]
    stop = row(summary, protocol="epochs", regime="scratch", n_train=size)["steps"]
    titles = {"unbalanced": "subsets as the chapter draws them", "balanced": "balanced subsets"}
    for ax, (subsets, title) in zip(axes, titles.items(), strict=True):
        style.regime_curves(ax, where(curve, subsets=subsets), "steps")
        ax.axvline(stop, color=INK, linestyle=":", label="equal epochs stop here")
        ax.set(title=title, xlabel=f"steps on {size} examples")
    style.label_y(axes, "test accuracy")
    style.percent(axes[0].yaxis)
    style.legend(figure, axes[1])
    return figure


def fading(summary: pd.DataFrame) -> Figure:
    sizes = summary["n_train"].unique()
    columns = min(len(sizes), 3)
    rows = math.ceil(len(sizes) / columns)
    figure, axes = style.canvas(
        0.4 + 2.9 * rows, rows, columns, across=1, sharey=True, squeeze=False
    )
    for ax, size in zip(axes.flat, sizes, strict=False):
        style.regime_curves(ax, where(summary, n_train=size), "shuffled")
        ax.set(title=f"{size} target examples", xlabel="pixels shuffled")
        style.percent(ax.xaxis)
        style.percent(ax.yaxis)
    for ax in axes.flat[len(sizes) :]:
        ax.set_axis_off()
    style.label_y(axes, "test accuracy")
    style.legend(figure, axes[0, 0])
    return figure
