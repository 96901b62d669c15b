"""Pick rows from a table of results."""

import pandas as pd


class NoSuchRow(LookupError):
    pass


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
