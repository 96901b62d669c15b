"""Repeated runs, compared seed by seed. What a seed does to both folders cancels out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from convbook.training.interval import Interval
from convbook.training.statistics import differences, interval

CONFIDENCE = 0.95  # the two folders may have been built with different levels
# These stand before `seed`, but follow from the settings: runs pair up even where they differ.
CONSEQUENCES = {"parameters"}


class Shift(NamedTuple):
    """How one condition's score moved, over the seeds that both folders have."""

    table: str
    condition: str
    first: float
    second: float
    gap: Interval
    seeds: int
    moved: bool  # for any one seed

    @property
    def clear(self) -> bool:
        return self.gap.side() != 0


def as_runs(table: pd.DataFrame) -> pd.DataFrame | None:
    """The conditions, then `seed` and `accuracy`; None for a table without seeds."""
    if {"start", "outcome"} <= set(table):  # the three-layer net scores 1 if it learned the mask
        table = table.rename(columns={"start": "seed"}).assign(accuracy=table.outcome == "learned")
    if not {"seed", "accuracy"} <= set(table.columns[1:]):
        return None
    named = [column for column in table.loc[:, :"seed"] if column not in CONSEQUENCES]
    return table[named].assign(accuracy=table.accuracy.replace("", "nan").astype(float))


def shifts(name: str, first: pd.DataFrame, second: pd.DataFrame) -> Iterator[Shift]:
    by = [column for column in first.loc[:, :"seed"] if column != "seed" and column in second]
    runs = pd.concat([first.assign(folder="first"), second.assign(folder="second")])
    gaps = differences(runs, by, "folder", [("second", "first")])
    paired = first.merge(gaps, on=[*by, "seed"], suffixes=("", "_gap"))
    for values, group in paired.groupby(by, sort=False):
        gap = interval(group.accuracy_gap.to_numpy(), CONFIDENCE)
        gap = Interval(gap.mean, *np.clip([gap.low, gap.high], -1, 1))  # no share moves by more
        before = group.accuracy.mean()
        moved = bool(group.accuracy_gap.any())
        yield Shift(name, row_name(by, values), before, before + gap.mean, gap, len(group), moved)


def row_name(columns: list[str], values: tuple[str, ...]) -> str:
    """Such as "frozen, n_train 10": a word says what it is, and a number does not."""
    pairs = zip(columns, values, strict=True)
    return ", ".join(f"{name} {value}" if value[:1].isdigit() else value for name, value in pairs)
