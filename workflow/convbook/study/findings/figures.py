"""A study of a user's images."""

import pandas as pd
from matplotlib.figure import Figure

from convbook.reporting import style
from convbook.reporting.palette import INK, REGIMES
from convbook.study.findings.results import Advice, Outcome
from convbook.tables import row


def curves(summary: pd.DataFrame, advice: Advice, classes: int) -> Figure:
    figure, ax = style.canvas(3.8)
    style.regime_curves(ax, summary, "n_train")
    ax.axhline(1 / classes, color=INK, linestyle=":", label="guessing")
    dropped = [row(summary, regime=lead.other) for lead in advice.leads if lead.dropped]
    for last in dropped:
        ax.plot(last.n_train, last["mean"], "X", color=REGIMES[last.regime].colour, markersize=11)
    if dropped:
        ax.plot([], [], "X", color=INK, markersize=9, label="dropped from the race")
    ax.set_ylabel("score on images not trained on")
    style.percent(ax.yaxis)
    style.size_axis(ax, summary["n_train"], "training images")
    style.legend(figure, ax)
    return figure


def confusion_matrix(outcome: Outcome) -> Figure:
    figure, ax = style.canvas(min(7, 2.8 + 0.27 * len(outcome.classes)))
    style.confusion(ax, outcome.labels, outcome.predicted, outcome.classes)
    return figure
