"""Numbers and lists, put into words."""

from collections.abc import Iterable

import pandas as pd

from convbook.training.interval import Interval


def whole(value: float, missing: str = "not reached") -> str:
    return missing if pd.isna(value) else f"{value:,.0f}"


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _in_points(share: float) -> str:
    return f"{100 * share:+.1f}".replace("-", "−")


def points(gap: Interval) -> str:
    """A difference of accuracies with its interval: +1.2 points (+0.4 to +2.0)."""
    spread = (
        "no interval" if pd.isna(gap.low) else f"{_in_points(gap.low)} to {_in_points(gap.high)}"
    )
    return f"{_in_points(gap.mean)} points ({spread})"


def with_interval(value: Interval) -> str:
    """4.8 (4.1 to 5.5)"""
    spread = "no interval" if pd.isna(value.low) else f"{value.low:.1f} to {value.high:.1f}"
    return f"{value.mean:.1f} ({spread})".replace("-", "−")


def listing(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def some_of(items: Iterable[object], most: int = 8) -> str:
    """A listing that ends with "and 3 more" where it would be long."""
    every = list(items)
    return listing(every if len(every) <= most else [*every[:most], f"{len(every) - most:,} more"])
