"""The advice that follows from validation alone. Test scores are written down, never consulted."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from convbook.study.results import Advice, MoreLabels, Repeat, Runs, Used
from convbook.study.scores import accuracy, class_weights, difference
from convbook.training.interval import Interval

BY_COST = ("frozen", "fine_tuned", "scratch")  # a tie goes to the earlier
WORTH_HAVING = 0.01  # a smaller gain from doubling the labels counts as none


def join(repeats: Iterable[Repeat]) -> Runs:
    columns = zip(*(vars(repeat.runs).values() for repeat in repeats), strict=True)
    return Runs(*map(np.concatenate, columns))


def right_at(runs: Runs, regime: str, size: int) -> np.ndarray:
    """For each repeat, which validation images it got right."""
    return runs.val[(runs.regime == regime) & (runs.n_train == size)].astype(float)


def best_regime(runs: Runs, labels: np.ndarray) -> str:
    def score(regime: str) -> float:
        right = right_at(runs, regime, runs.n_train.max())
        return round(right.mean(0) @ class_weights(labels), 9)  # so that rounding breaks no tie

    return max(BY_COST, key=score)


def advise(runs: Runs, labels: np.ndarray, groups: np.ndarray, level: float) -> Advice:
    *smaller, full = np.unique(runs.n_train).tolist()
    best = best_regime(runs, labels)
    right = right_at(runs, best, full)

    def lead_over(regime: str, size: int) -> Interval:
        return difference(right - right_at(runs, regime, size), labels, groups, level)

    gain = lead_over(best, smaller[-1]) if smaller else None
    return Advice(
        regime=best,
        n_train=full,
        independent=len(set(groups)),
        validation=accuracy(right, labels, groups, level),
        leads={other: lead_over(other, full) for other in BY_COST if other != best},
        more_labels=_more_labels(gain),
        gain=gain,
        gain_from=smaller[-1] if smaller else None,
    )


def _more_labels(gain: Interval | None) -> MoreLabels:
    if gain is None:
        return MoreLabels.UNKNOWN
    if gain.side() > 0:
        return MoreLabels.PAYING
    return MoreLabels.LEVELLED if gain.high < WORTH_HAVING else MoreLabels.UNCLEAR


def table_of(runs: Runs, used: Used) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "protocol": "epochs",
            "regime": runs.regime,
            "n_train": runs.n_train,
            "seed": runs.seed,
            "steps": runs.steps,
            "accuracy": runs.test @ class_weights(used.part("test").label),
            "val_accuracy": runs.val @ class_weights(used.part("val").label),
            "seconds": runs.seconds,
        }
    )


def curves(runs: Runs, val: Used, level: float) -> pd.DataFrame:
    points = []
    for (regime, size), seconds in pd.Series(runs.seconds).groupby([runs.regime, runs.n_train]):
        score = accuracy(right_at(runs, regime, size), val.label, val.group, level)
        points.append(dict(regime=regime, n_train=size, seconds=seconds.median(), **vars(score)))
    return pd.DataFrame(points)
