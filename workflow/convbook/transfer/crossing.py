"""Where the learning curve of frozen crosses that of scratch."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from convbook.training.settings import Statistics
from convbook.training.statistics import interval
from convbook.transfer.results import Answer


class Crossing(NamedTuple):
    answer: Answer
    frozen_ahead_at: int  # of the sizes, by their intervals
    scratch_ahead_at: int
    sizes: int
    n_train: float = np.nan  # where they cross
    low: float = np.nan
    high: float = np.nan


def crossing(leads: pd.DataFrame, statistics: Statistics) -> Crossing:
    """`leads` has a row for each seed and a column for each size, and holds frozen − scratch."""
    sizes = leads.columns.to_numpy(float)
    values = leads.to_numpy()
    sides = np.array([interval(column, statistics.confidence).side() for column in values.T])
    ahead = np.flatnonzero(sides > 0)
    behind = np.flatnonzero(sides < 0)
    counts = (len(ahead), len(behind), len(sizes))
    if len(sizes) in (len(ahead), len(behind)):
        return Crossing(Answer.NONE, *counts)
    if not (len(ahead) and len(behind)):
        return Crossing(Answer.UNCLEAR, *counts)
    if ahead[0] > behind[-1]:
        return Crossing(Answer.OTHER_WAY, *counts)

    def zero_of(seeds: np.ndarray) -> float:
        return _first_zero(sizes[ahead[0] :], seeds.mean(0)[ahead[0] :])

    # The percentile bootstrap, over seeds.
    rng = np.random.default_rng(0)
    resampled = [zero_of(rng.choice(values, len(values))) for _ in range(statistics.resamples)]
    tails = [(1 - statistics.confidence) / 2, (1 + statistics.confidence) / 2]
    return Crossing(Answer.CROSSES, *counts, zero_of(values), *np.quantile(resampled, tails))


def _first_zero(sizes: np.ndarray, leads: np.ndarray) -> float:
    """Where the lead first falls through zero, on a log scale of sizes; or else at either end."""
    if leads[0] <= 0:
        return sizes[0]
    if (leads > 0).all():
        return sizes[-1]
    after = int(np.argmax(leads <= 0))
    around = [after, after - 1]
    return float(np.exp(np.interp(0, leads[around], np.log(sizes[around]))))
