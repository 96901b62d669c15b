"""Tables without seeds, compared cell by cell."""

import json
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from convbook.editing.compare.seeds import row_name
from convbook.tables import TextTable, read_table

CLOCKS = ["seconds"]  # columns that differ between any two builds


class Cell(NamedTuple):
    row: str
    column: str
    first: str
    second: str


class TableChanges(NamedTuple):
    name: str
    cells: list[Cell]
    only_first: int  # rows
    only_second: int

    @property
    def differs(self) -> bool:
        return bool(self.cells or self.only_first or self.only_second)


def read_text(path: Path) -> pd.DataFrame:
    """A CSV file as it is written, or a JSON file as a table of names and values."""
    if path.suffix == ".csv":
        return read_table(path, TextTable).drop(columns=CLOCKS, errors="ignore")
    content = json.loads(path.read_bytes())
    named = content if isinstance(content, dict) and content else {path.stem: content}
    [flat] = pd.json_normalize(named).to_dict("records")
    return pd.DataFrame({"name": flat.keys(), "value": map(str, flat.values())})


def changed_cells(name: str, first: pd.DataFrame, second: pd.DataFrame) -> TableChanges:
    columns = [column for column in first if column in second]
    key = _key(first[columns], second[columns])
    was, now = _by_row(first[columns], key), _by_row(second[columns], key)
    cells = [
        Cell(row, column, was[row][column], now[row][column])
        for row in was
        if row in now
        for column in columns
        if was[row][column] != now[row][column]
    ]
    return TableChanges(name, cells, len(was.keys() - now.keys()), len(now.keys() - was.keys()))


def _key(first: pd.DataFrame, second: pd.DataFrame) -> list[str]:
    """A table begins with the columns that name its rows: take as many as tell them all apart."""
    key: list[str] = []
    for column in first:
        key.append(column)
        if not (first.duplicated(key).any() or second.duplicated(key).any()):
            break
    return key


def _by_row(table: pd.DataFrame, key: list[str]) -> dict[str, dict[str, str]]:
    rows = table.to_dict("records")
    return {row_name(key, tuple(row[column] for column in key)): row for row in rows}
