"""A study of a user's images."""

import pandas as pd
from matplotlib.figure import Figure

from convbook.figures import style
from convbook.palette import INK


def curves(summary: pd.DataFrame, classes: int) -> Figure:
    figure, (accuracy, cost) = style.canvas(3.6, 1, 2, width_ratios=(1.5, 1))
    style.regime_curves(accuracy, summary, "n_train")
    accuracy.axhline(1 / classes, color=INK, linestyle=":", label="chance")
    accuracy.set_ylabel("balanced accuracy on validation")
    style.percent(accuracy.yaxis)
    seconds = dict.fromkeys(("mean", "low", "high"), summary["seconds"])
    style.regime_curves(cost, summary.assign(**seconds), "n_train")
    cost.set(ylabel="seconds for one run", ylim=(0, None))
    for ax in (accuracy, cost):
        style.size_axis(ax, summary["n_train"], "training images")
    style.legend(figure, accuracy)
    return figure


def confusion_matrix(labels: list[int], predicted: list[int], names: list[str]) -> Figure:
    figure, ax = style.canvas(min(7, 2.8 + 0.27 * len(names)))
    short = [" ".join(name.split()) for name in names]
    style.confusion(ax, labels, predicted, [n if len(n) <= 22 else f"{n[:21]}…" for n in short])
    return figure
