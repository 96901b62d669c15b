"""Intervals over seeds, and paired differences."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from convbook.training.interval import Interval

DECIMALS = 7  # tables keep eight digits, so a smaller difference is their rounding


def t_quantile(freedom: float, confidence: float) -> float:
    """The multiple of the standard error that spans half of Student's interval."""
    return float(stdtrit(freedom, (1 + confidence) / 2))


def interval(values: np.ndarray, confidence: float) -> Interval:
    """The mean and Student's interval for it. One value has no interval."""
    count = len(values)
    mean = float(np.mean(values))
    if count == 1:
        return Interval(mean, np.nan, np.nan)
    half = t_quantile(count - 1, confidence) * np.std(values, ddof=1) / count**0.5
    return Interval(mean, mean - half, mean + half)


def summarise(
    runs: pd.DataFrame, by: list[str], confidence: float, value: str = "accuracy"
) -> pd.DataFrame:
    """A row for each group: the columns `by`, then mean, low, high and seeds."""
    rows = []
    for key, group in runs.groupby(by, sort=False):
        found = interval(group[value].to_numpy(), confidence)
        rows.append({**dict(zip(by, key, strict=True)), **asdict(found), "seeds": len(group)})
    return pd.DataFrame(rows)


def accuracies(runs: pd.DataFrame, by: list[str], confidence: float) -> pd.DataFrame:
    """The same, with the intervals cut to what an accuracy can be."""
    summary = summarise(runs, by, confidence)
    return summary.assign(low=summary["low"].clip(lower=0), high=summary["high"].clip(upper=1))


def differences(
    runs: pd.DataFrame, by: list[str], column: str, pairs: Sequence[tuple[str, str]]
) -> pd.DataFrame:
    """Each seed's accuracy under `first` less its accuracy under `second`."""
    wide = runs.pivot(index=[*by, "seed"], columns=column, values="accuracy")
    gaps = {(first, second): wide[first] - wide[second] for first, second in pairs if first in wide}
    joined = pd.concat(gaps, names=["first", "second"]).dropna().round(DECIMALS)
    return joined.rename("accuracy").reset_index()


def first_seeds(blocks: Iterable[pd.DataFrame], seeds: int) -> pd.DataFrame:
    """Join the blocks' runs, less the surplus seeds of the last block."""
    runs = pd.concat(blocks, ignore_index=True)
    return runs[runs["seed"] < seeds]
