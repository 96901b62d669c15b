"""Find and read a table that has a column of file names, however it was saved."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from convbook.errors import UserError
from convbook.formats import is_document
from convbook.pipeline.userfiles import UserFolder
from convbook.study.reading.listed import printable, split_named

SUFFIXES = (".csv", ".tsv", ".txt")
ROW_NUMBER_HEADINGS = ("", "index", "unnamed: 0")
SEPARATORS = ",;\t "
NOT_LABELS = re.compile("submission|licen[cs]e|readme|credits", re.IGNORECASE)
MOST_TABLES = 20  # with more text files than this, each describes one image
MOST_BYTES = 100 * 10**6  # a kilobyte for each of the most files that a folder may hold
FEWEST_FOUND = 0.02  # of a column's names; a table may describe far more images than are here
SAMPLE = 200  # rows from which the separator and the column of files are told


class Table(NamedTuple):
    path: Path
    headings: list[str]  # empty strings where it has none
    rows: list[list[str]]
    file_column: int


class Finder:
    """Files by any ending of their path, with or without the suffix, in any letter case."""

    def __init__(self, root: Path, names: Iterable[str]) -> None:
        self.root = root.absolute()
        self.by_ending = defaultdict(list)
        self.folders: set[str] = set()
        for name in names:
            if not is_document(name):
                path = PurePosixPath(printable(name).casefold())
                self.folders.add(path.parent.name)
                for ending in {*_endings(path), *_endings(path.with_name(path.stem))}:
                    self.by_ending[ending].append(name)

    def __call__(self, cell: str, table: Path) -> list[str]:
        """Of several files that fit, those beside the table, or in the split it is named after."""
        path = PurePosixPath(printable(cell).replace("\\", "/").casefold())
        endings = list(_endings(path))
        if len(endings) > 1 and path.parent.name in self.folders:
            endings.pop()  # a file of that name in another folder is another file
        found = next(filter(None, map(self.by_ending.get, endings)), [])
        if len(found) > 1:
            beside = table.absolute().parent
            found = [n for n in found if (self.root / n).is_relative_to(beside)] or found
        if len(found) > 1 and (split := split_named(table.stem)):
            found = [name for name in found if split_named(name) == split] or found
        return found


def _endings(path: PurePosixPath) -> Iterator[str]:
    """The longest first."""
    return ("/".join(path.parts[start:]) for start in range(len(path.parts)))


def tables_in(images: UserFolder) -> list[Path]:
    """The folder's own tables that name its files."""
    texts = [images.root / name for name in images.files if name.lower().endswith(SUFFIXES)]
    if len(texts) > MOST_TABLES:
        texts = [path for path in texts if path.suffix.lower() != ".txt"][:MOST_TABLES]
    texts = [path for path in texts if not NOT_LABELS.search(path.name) and path.is_file()]
    if not texts:
        return []
    find = Finder(images.root, images.files)
    # Decoded leniently, so that a table in another encoding is found and then explained.
    found = (_parse(_bytes(path).decode(errors="ignore"), path, find) for path in texts)
    return [table.path for table in found if table and len(table.headings) > 1]


def _bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def read_table(path: Path, find: Finder) -> Table:
    content = _bytes(path)
    if len(content) > MOST_BYTES:
        raise UserError(f"{path} is larger than {MOST_BYTES // 10**6} MB; keep only two columns")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from None
    if table := _parse(text, path, find):
        return table
    raise UserError(f"no column of {path} names files in {find.root}")


def _parse(text: str, path: Path, find: Finder) -> Table | None:
    """With the separator under which one column names the most files, if it names enough."""
    best = None
    most: tuple[int, ...] = ()
    for separator in SEPARATORS:
        rows = _rows(text.replace("\0", ""), separator)
        sample = rows[:: max(1, len(rows) // SAMPLE)]
        for column in range(max(map(len, sample), default=0)):
            cells = {row[column] for row in sample if column < len(row)}
            named = [cell for cell in cells if find(cell, path)]
            # Row numbers can match files too. Full names, or any other heading, go before them.
            heading = "".join(rows[0][column : column + 1]).casefold()
            merit = (
                len(sample[-1]) > 1,
                any("." in cell for cell in named),
                heading not in ROW_NUMBER_HEADINGS,
                len(named),
            )
            if merit > most and len(named) > max(1, len(cells) * FEWEST_FOUND):
                most = merit
                best = Table(path, [], rows, column)
    return best and _with_headings(best, find)


def _rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error:  # such as a quote that another separator would have closed
        return []
    return [row for row in rows if any(row) and not row[0].startswith("sep=")]


def _with_headings(table: Table, find: Finder) -> Table:
    """Of one width, without empty columns. The last row before the files is the headings."""
    width = max(map(len, table.rows))
    rows = [row + [""] * (width - len(row)) for row in table.rows]
    start = next(n for n, row in enumerate(rows) if find(row[table.file_column], table.path))
    # A name with a suffix is that of a missing file.
    before = [row for row in rows[:start] if not PurePosixPath(row[table.file_column]).suffix]
    headings = max(before, key=lambda row: sum(map(bool, row)), default=[""] * width)
    body = rows[rows.index(headings) + 1 :] if before else rows
    while not headings[width - 1] and not any(row[width - 1] for row in body):
        width -= 1
    return table._replace(headings=headings[:width], rows=[row[:width] for row in body])
