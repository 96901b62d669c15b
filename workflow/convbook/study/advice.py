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


def _spread(
    values: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float
) -> tuple[float, float, float, float]:
    """Of (repeat, image) values: the balanced mean, its variance over images and repeats, the
    number of equal draws that the images are worth, and the interval's multiplier.

    The images of a group count as one draw.
    """
    weights, group = class_weights(labels), np.unique(groups, return_inverse=True)[1]
    by_repeat, freedom = values @ weights, max(group.max(), 1)
    pulls = np.bincount(group, weights * (values.mean(0) - by_repeat.mean()))
    variance = (pulls**2).sum() * (freedom + 1) / freedom
    variance += by_repeat.var(ddof=1) / len(values) if len(values) > 1 else 0
    draws = 1 / (np.bincount(group, weights) ** 2).sum()
    return by_repeat.mean(), variance, draws, stdtrit(freedom, (1 + level) / 2)


def difference(gaps: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float) -> Record:
    """Two models that agree on n images may still differ on about 3 in n: hence the floor."""
    mean, variance, draws, t = _spread(gaps, labels, groups, level)
    half = t * np.sqrt(variance + (1.5 / draws) ** 2)
    return {"mean": mean, "low": max(mean - half, -1), "high": min(mean + half, 1)}


def accuracy(right: np.ndarray, labels: np.ndarray, groups: np.ndarray, level: float) -> Record:
    """Wilson's interval, which stays honest near 100%, at the number of draws that fits."""
    mean, variance, draws, t = _spread(np.atleast_2d(right).astype(float), labels, groups, level)
    mean = float(np.clip(mean, 0, 1))
    if variance > 1e-12:
        draws = min(draws, mean * (1 - mean) / variance)
    pull = t**2 / draws
    half = np.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
    low, high = (mean + pull / 2 + np.array([-half, half])) / (1 + pull)
    return {"mean": mean, "low": low, "high": high}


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
        return difference(right_at(runs, *first) - right_at(runs, *second), labels, groups, level)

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
        "independent": len(set(groups)),
        "validation": accuracy(right_at(runs, best, full), labels, groups, level),
        "leads": {other: lead((best, full), (other, full)) for other in BY_COST if other != best},
        "more_labels": more_labels,
        "gain": gain,
        "gain_from": smaller[-1] if smaller else None,
    }
