"""Balanced accuracy with an honest interval, and the advice that follows from validation alone."""

import numpy as np
from scipy.special import stdtrit

from convbook.basics import Arrays, Record
from convbook.training.statistics import sign

BY_COST = ("frozen", "fine_tuned", "scratch")  # a tie goes to the earlier
WORTH_HAVING = 0.01  # a smaller gain from doubling the labels counts as none


def class_weights(labels: np.ndarray) -> np.ndarray:
    """Each image's weight in a mean over which all classes count alike."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return 1 / counts[classes] / len(counts)


def estimate(values: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float) -> Record:
    """The balanced mean of (repeat, image) values, with an interval over images and repeats.

    The images of a group count as one draw. The interval is never narrower than a perfect score
    deserves, which is about three errors' worth.
    """
    weights, group = class_weights(labels), np.unique(groups, return_inverse=True)[1]
    by_repeat, count = values @ weights, group.max() + 1
    mean = by_repeat.mean()
    pulls = np.bincount(group, weights * (values.mean(0) - mean))
    variance = (pulls**2).sum() * count / max(count - 1, 1)
    variance += by_repeat.var(ddof=1) / len(values) if len(values) > 1 else 0
    floor = 1.5 * (np.bincount(group, weights) ** 2).sum()
    half = stdtrit(max(count - 1, 1), (1 + level) / 2) * np.sqrt(variance + floor**2)
    return {"mean": mean, "low": mean - half, "high": mean + half}


def accuracy(right: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float) -> Record:
    found = estimate(np.atleast_2d(right).astype(float), labels, groups, level)
    return {name: float(np.clip(value, 0, 1)) for name, value in found.items()}


def join(repeats: list[Arrays]) -> Arrays:
    return {name: np.concatenate([part[name] for part in repeats]) for name in repeats[0]}


def right_at(runs: Arrays, regime: str, size: int) -> np.ndarray:
    """For each repeat, which validation images it got right."""
    return runs["val"][(runs["regime"] == regime) & (runs["n_train"] == size)].astype(float)


def best_regime(runs: Arrays, labels: np.ndarray) -> str:
    def score(regime: str) -> float:
        right = right_at(runs, regime, runs["n_train"].max())
        return round(right.mean(0) @ class_weights(labels), 9)

    return max(BY_COST, key=score)


def advise(runs: Arrays, labels: np.ndarray, groups: np.ndarray, level: float) -> Record:
    def lead(first: tuple[str, int], second: tuple[str, int]) -> Record:
        return estimate(right_at(runs, *first) - right_at(runs, *second), labels, groups, level)

    *smaller, full = np.unique(runs["n_train"]).tolist()
    best = best_regime(runs, labels)
    gain = lead((best, full), (best, smaller[-1])) if smaller else None
    if gain is None:
        more_labels = "unknown"
    elif sign(gain) > 0:
        more_labels = "paying"
    else:
        more_labels = "levelled" if gain["high"] < WORTH_HAVING else "unclear"
    return {
        "regime": best,
        "n_train": full,
        "validation": accuracy(right_at(runs, best, full), labels, groups, level),
        "leads": {other: lead((best, full), (other, full)) for other in BY_COST if other != best},
        "more_labels": more_labels,
        "gain": gain,
        "gain_from": smaller[-1] if smaller else None,
    }
