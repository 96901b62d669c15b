"""Read a table of results, and pick rows from it."""

from pathlib import Path
from typing import Annotated, TypeAlias

import pandas as pd

TextTable: TypeAlias = Annotated[pd.DataFrame, "every cell as it is written"]


class NoSuchRow(LookupError):
    pass


def read_table(path: Path, kind: object) -> pd.DataFrame:
    if kind == TextTable:
        return pd.read_csv(path, dtype=str, keep_default_na=False)
    return pd.read_csv(path)


def where(table: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def row(table: pd.DataFrame, **wanted: object) -> pd.Series:
    """The last row that matches."""
    found = where(table, **wanted)
    if found.empty:
        raise NoSuchRow(f"no row has {wanted}")
    return found.iloc[-1]


def rows(table: pd.DataFrame, **wanted: object) -> list[pd.Series]:
    return [found for _, found in where(table, **wanted).iterrows()]


def nearest(table: pd.DataFrame, column: str, value: float) -> pd.DataFrame:
    """The rows at a value, or at the nearest one where the user's settings leave it out."""
    closest = min(table[column], key=lambda other: abs(other - value))
    return table[table[column] == closest]
