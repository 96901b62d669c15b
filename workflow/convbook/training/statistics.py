"""Intervals over seeds, paired differences, and where two learning curves cross."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from convbook.basics import Record, Settings


def interval(values: np.ndarray, confidence: float) -> Record:
    """The mean and Student's interval for it. One value has no interval."""
    count, mean = len(values), float(np.mean(values))
    half = np.nan
    if count > 1:
        half = stdtrit(count - 1, (1 + confidence) / 2) * np.std(values, ddof=1) / count**0.5
    return {"mean": mean, "low": mean - half, "high": mean + half, "seeds": count}


def summarise(
    runs: pd.DataFrame, by: list[str], confidence: float, value: str = "accuracy"
) -> pd.DataFrame:
    return pd.DataFrame(
        dict(zip(by, key, strict=True)) | interval(group[value].to_numpy(), confidence)
        for key, group in runs.groupby(by, sort=False)
    )


def differences(
    runs: pd.DataFrame, by: list[str], column: str, pairs: Sequence[tuple[str, str]]
) -> pd.DataFrame:
    """Each seed's accuracy under `first` less its accuracy under `second`."""
    wide = runs.pivot(index=[*by, "seed"], columns=column, values="accuracy")
    gaps = {(first, second): (wide[first] - wide[second]).round(7) for first, second in pairs}
    return pd.concat(gaps, names=["first", "second"]).dropna().rename("accuracy").reset_index()


def sign(row: Record) -> int:
    """1 or −1 where an interval lies wholly above or below zero, and otherwise 0."""
    return int(row["low"] > 0) - int(row["high"] < 0)


def crossing(gaps: pd.DataFrame, statistics: Settings) -> Record:
    """Where frozen stops beating scratch. `gaps` is seed by size, and holds frozen − scratch."""
    sizes, values = gaps.columns.to_numpy(float), gaps.to_numpy()
    signs = np.array([sign(interval(column, statistics["confidence"])) for column in values.T])
    ahead, behind = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
    found: Record = {
        "frozen_ahead_at": len(ahead),
        "scratch_ahead_at": len(behind),
        "sizes": len(sizes),
    }
    found |= dict.fromkeys(("n_train", "low", "high"), np.nan)
    if len(sizes) in (len(ahead), len(behind)):
        return {"answer": "no crossing", **found}
    if not (len(ahead) and len(behind)):
        return {"answer": "too close to call", **found}
    if ahead[0] > behind[-1]:
        return {"answer": "crosses the other way", **found}

    def zero(means: np.ndarray) -> float:
        """The first fall through zero, on a log scale of sizes."""
        below = ahead[0] + np.flatnonzero(means[ahead[0] :] <= 0)
        if not len(below) or below[0] == ahead[0]:
            return sizes[ahead[0] if len(below) else -1]
        pair = [below[0], below[0] - 1]
        return float(np.exp(np.interp(0, means[pair], np.log(sizes[pair]))))

    rng = np.random.default_rng(0)
    again = [zero(rng.choice(values, len(values)).mean(0)) for _ in range(statistics["resamples"])]
    low, high = percentile_interval(np.array(again), statistics["confidence"])
    return {"answer": "crosses", **found, "n_train": zero(values.mean(0)), "low": low, "high": high}


def percentile_interval(resampled: np.ndarray, confidence: float) -> np.ndarray:
    return np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2])


def first_seeds(blocks: list[pd.DataFrame], seeds: int) -> pd.DataFrame:
    """Join the blocks' runs, less the surplus seeds of the last block."""
    runs = pd.concat(blocks, ignore_index=True)
    return runs[runs["seed"] < seeds]
