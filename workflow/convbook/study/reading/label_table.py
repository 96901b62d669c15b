"""Take each file's label, and perhaps its split, from tables."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from convbook.errors import UserError
from convbook.study.reading.listed import Listed, Listing, printable, split_named
from convbook.study.reading.table_file import Finder, Table, read_table

NO_VALUE = ("na", "n/a", "#n/a", "nan", "null", "?", "-")
SPLIT_HEADINGS = ("split", "set", "subset", "partition")
LABEL_HEADINGS = {"label", "labels", "class", "class name", "class_name", "category", "target"}


def _others(table: Table) -> list[int]:
    """The columns that could hold labels."""
    return [
        column
        for column, heading in enumerate(table.headings)
        if column != table.file_column and heading.casefold() not in SPLIT_HEADINGS
    ]


def _label_column(table: Table, wanted: str | None) -> int | None:
    headings = [heading.casefold() for heading in table.headings]
    others = _others(table)
    if wanted:
        chosen = [n for n in others if headings[n] == wanted.strip().casefold()]
        chosen = chosen or [n for n in others if str(n + 1) == wanted]
    else:
        chosen = (
            others if len(others) == 1 else [n for n in others if headings[n] in LABEL_HEADINGS]
        )
    return chosen[0] if len(chosen) == 1 else None


def _labels(table: Table, wanted: str | None) -> list[list[str]]:
    """For each row, the classes that it is marked with."""
    column = _label_column(table, wanted)
    if column is not None:
        return [[row[column]] if row[column] else [] for row in table.rows]
    others = _others(table)
    marks = {row[n] for row in table.rows for n in others}
    one_hot = marks <= {"0", "1", "0.0", "1.0", ""} and all(table.headings[n] for n in others)
    if others and one_hot and not wanted:
        return [[table.headings[n] for n in others if row[n][:1] == "1"] for row in table.rows]
    columns = [
        f"{n + 1} ({table.headings[n] or 'no heading'}, such as {table.rows[0][n]!r})"
        for n in others
    ]
    fault = f"has no column {wanted!r} of labels" if wanted else "does not say which is the label"
    raise UserError(
        f"{table.path} {fault}; set label_column to one of its columns: "
        f"{', '.join(columns) or 'it has none but the files'}"
    )


def _with_labels(tables: list[Table], wanted: str | None) -> list[Table]:
    """The widest names the column of labels. One that lacks it describes unlabelled images."""
    widest = max(tables, key=lambda table: len(table.headings))
    column = _label_column(widest, wanted)
    if column is None or not widest.headings[column]:
        return tables
    return [table for table in tables if widest.headings[column] in table.headings]


def _doubts(labels: set[str]) -> list[str]:
    spellings = Counter(label.casefold() for label in labels)
    odd = sorted(n for n in labels if spellings[n.casefold()] > 1 or n.casefold() in NO_VALUE)
    if not odd:
        return []
    return [
        f"Each of these labels was taken for a class of its own: {', '.join(odd[:10])}. If that "
        f"is not meant, correct them in the table, or empty their cells."
    ]


def relabel(files: list[Listed], root: Path, paths: list[Path], column: str | None) -> Listing:
    find = Finder(root, (file.path for file in files))
    labels: dict[str, set[str]] = defaultdict(set)
    splits = {}
    remarks = []
    tables = _with_labels([read_table(path, find) for path in paths], column)
    one_for_each_split = len({split_named(table.path.stem) for table in tables} - {""}) > 1
    for table in tables:
        absent = 0
        for row, marked in zip(table.rows, _labels(table, column), strict=True):
            names = find(row[table.file_column], table.path)
            if len(names) > 1:
                raise UserError(
                    f"{table.path}: {row[table.file_column]!r} could be {names[0]} or {names[1]}; "
                    f"give its folder and suffix too"
                )
            absent += not names
            cells = dict(zip(map(str.casefold, table.headings), row, strict=True))
            said = [cells.get(heading, "") for heading in SPLIT_HEADINGS]
            said.append(table.path.stem if one_for_each_split else "")
            for name in names:
                labels[name].update(map(printable, marked))
                splits[name] = split_named(" ".join(said))
        rest = f" Rows that name no file: {absent:,}." if absent else ""
        where = table.path.relative_to(root) if table.path.is_relative_to(root) else table.path.name
        remarks.append(f"The labels are from {printable(str(where))}.{rest}")

    # What was taken for a class folder is now a subfolder, unless it only repeats the label.
    folders = {file.label for file in files if labels[file.path]}

    def relabelled(file: Listed) -> Listed:
        marked = sorted(labels[file.path])
        folder = "/".join(filter(None, [file.label, file.subfolder]))
        return replace(
            file,
            label=marked[0] if len(marked) == 1 else "",
            subfolder=folder if len(folders) > 1 and file.label not in marked else file.subfolder,
            split=splits.get(file.path) or file.split,
            note=f"it has several labels: {', '.join(marked)}" if len(marked) > 1 else "",
        )

    return Listing(list(map(relabelled, files)), remarks, _doubts(set().union(*labels.values())))
