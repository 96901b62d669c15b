"""An estimate with its confidence interval."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Interval:
    """Where there is no interval, as with one seed, `low` and `high` are NaN."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, row: pd.Series) -> "Interval":
        return cls(row["mean"], row["low"], row["high"])

    def side(self, of: float = 0) -> int:
        """1 or −1 where the interval lies wholly above or below a value, and otherwise 0."""
        return int(self.low > of) - int(self.high < of)

    def __sub__(self, other: "Interval") -> "Interval":
        """An interval for the difference of two means that errs on the wide side."""
        return Interval(self.mean - other.mean, self.low - other.high, self.high - other.low)
