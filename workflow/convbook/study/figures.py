"""A study of a user's images."""

import pandas as pd
from matplotlib.figure import Figure

from convbook.reporting import style
from convbook.reporting.palette import INK
from convbook.study.results import Outcome


def curves(summary: pd.DataFrame, classes: int) -> Figure:
    figure, (accuracy, cost) = style.canvas(3.6, 1, 2, width_ratios=(1.5, 1))
    style.regime_curves(accuracy, summary, "n_train")
    accuracy.axhline(1 / classes, color=INK, linestyle=":", label="chance")
    accuracy.set_ylabel("balanced accuracy on validation")
    style.percent(accuracy.yaxis)
    style.regime_curves(cost, style.without_interval(summary, "seconds"), "n_train")
    cost.set(ylabel="seconds for one run", ylim=(0, None))
    for ax in (accuracy, cost):
        style.size_axis(ax, summary["n_train"], "training images")
    style.legend(figure, accuracy)
    return figure


def confusion_matrix(outcome: Outcome) -> Figure:
    figure, ax = style.canvas(min(7, 2.8 + 0.27 * len(outcome.classes)))
    style.confusion(ax, outcome.labels, outcome.predicted, outcome.classes)
    return figure
