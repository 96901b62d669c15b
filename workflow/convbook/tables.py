"""Pick rows from a results table, and put its numbers into words."""

from typing import Any

import pandas as pd


def where(table: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def row(table: pd.DataFrame, **wanted: Any) -> pd.Series:
    """The last row that matches."""
    return where(table, **wanted).iloc[-1]


def nearest(table: pd.DataFrame, column: str, value: float) -> pd.DataFrame:
    """The rows at a value, or at the nearest one where the user's settings leave it out."""
    return where(table, **{column: min(table[column], key=lambda other: abs(other - value))})


def whole(value: float, missing: str = "not reached") -> str:
    return missing if pd.isna(value) else f"{value:,.0f}"


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def signed(value: float) -> str:
    return f"{value:+.1f}".replace("-", "−")


def points(gap: Any) -> str:
    """A difference of accuracies with its interval: +1.2 points (+0.4 to +2.0)."""
    mean, low, high = (signed(100 * gap[key]) for key in ("mean", "low", "high"))
    return f"{mean} points ({'no interval' if pd.isna(gap['low']) else f'{low} to {high}'})"


def listing(items: Any) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def opening_run(kernel_runs: pd.DataFrame) -> int:
    """The run that the text follows: the largest step size safely under the cutoff."""
    safe = kernel_runs[kernel_runs["step_size"] < 0.9 * kernel_runs["cutoff"]]
    return int(safe.index[-1]) if len(safe) else 0
