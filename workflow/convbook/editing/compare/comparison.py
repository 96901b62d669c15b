"""All that differs between two results folders."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd

from convbook.editing.compare.causes import Causes, causes
from convbook.editing.compare.cells import TableChanges, changed_cells, read_text
from convbook.editing.compare.folders import Folder
from convbook.editing.compare.seeds import Shift, as_runs, shifts
from convbook.editing.headlines import headlines
from convbook.errors import UserError
from convbook.pipeline import view
from convbook.pipeline.changes import ABSENT, Change
from convbook.reporting.words import some_of

LEDGER = "tables/claims.csv"


class Claim(NamedTuple):
    name: str
    verdict: Change
    measured: Change


@dataclass
class Comparison:
    first: Folder
    second: Folder
    causes: Causes
    notes: list[str]  # on what could not be compared
    headlines: list[Change]  # those that moved
    figures: list[str]  # likewise
    claims: list[Claim] = field(default_factory=list)  # whose verdict or measurement moved
    shifts: list[Shift] = field(default_factory=list)  # every condition, moved or not
    tables: list[TableChanges] = field(default_factory=list)  # the other tables that differ

    @property
    def verdicts(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict.before != claim.verdict.after]

    @property
    def moved(self) -> list[Shift]:
        """The clear shifts first, and the largest of those."""
        found = (shift for shift in self.shifts if shift.moved)
        return sorted(found, key=lambda shift: (not shift.clear, -abs(shift.gap.mean)))

    @property
    def same_results(self) -> bool:
        return not (self.headlines or self.figures or self.claims or self.moved or self.tables)


def compare(first_path: Path, second_path: Path) -> Comparison:
    first, second = Folder.read(first_path), Folder.read(second_path)
    if first.kind != second.kind:
        raise UserError(f"{first_path} holds {first.kind}, but {second_path} holds {second.kind}")
    shared = [name for name in first.files if name in second.files]
    if not shared:
        raise UserError(f"{first_path} and {second_path} share no result; build one stage in both")
    was = headlines(first.files[name] for name in shared)
    now = headlines(second.files[name] for name in shared)
    lines = [Change(label, was[label], now[label]) for label in was if label in now]
    found = Comparison(
        first,
        second,
        causes(first, second),
        notes=[*_notes(first, second), *_notes(second, first)],
        headlines=[line for line in lines if line.before != line.after],
        figures=[name for name in shared if _is_changed_figure(name, first, second)],
    )
    for name in filter(_is_table, shared):
        try:
            _add_table(found, name)
        except (ValueError, LookupError, AttributeError):
            files = f"{first.files[name]} and {second.files[name]}"
            raise UserError(f"{files} are not both as a build writes them; build again") from None
    return found


def _notes(folder: Folder, other: Folder) -> Iterator[str]:
    if alone := sorted(folder.rules - other.rules):
        yield f"Only {folder.path} has the results of {some_of(alone, 4)}."
    made_by_both = (recipe for step, recipe in folder.recipes.items() if step in other.recipes)
    names = [recipe.shown_as(path) for recipe in made_by_both for path in recipe.writes]
    if lost := [name for name in names if name in other.files and name not in folder.files]:
        yield f"{folder.path} has lost {some_of(lost, 4)}."
    if folder.edited:
        yield f"In {folder.path}, someone has changed {some_of(folder.edited, 4)} since the build."
    if behind := sorted(view.behind(folder.recipes.values())):
        yield (
            f"In {folder.path}, the results of {some_of(behind, 4)} are behind the others; "
            "a build of everything renews them."
        )


def _is_changed_figure(name: str, first: Folder, second: Folder) -> bool:
    is_figure = PurePosixPath(name).match("figures/*.png")
    return is_figure and first.files[name].read_bytes() != second.files[name].read_bytes()


def _is_table(name: str) -> bool:
    """The chapters keep theirs in tables/, and a picture or a study beside its page."""
    path = PurePosixPath(name)
    return path.suffix in (".csv", ".json") and path.parent.name in ("", "tables")


def _add_table(found: Comparison, name: str) -> None:
    first = read_text(found.first.files[name])
    second = read_text(found.second.files[name])
    if name == LEDGER:
        found.claims += _changed_claims(first, second)
        return
    first_runs, second_runs = as_runs(first), as_runs(second)
    if first_runs is not None and second_runs is not None:
        found.shifts += shifts(PurePosixPath(name).stem, first_runs, second_runs)
    elif (changes := changed_cells(name, first, second)).differs:
        found.tables.append(changes)


def _changed_claims(first: pd.DataFrame, second: pd.DataFrame) -> Iterator[Claim]:
    both = first.merge(second, on=["id", "claim"], how="outer", suffixes=("_was", "_now"))
    for row in both.fillna(ABSENT).itertuples():
        verdict = Change("verdict", row.verdict_was, row.verdict_now)
        measured = Change("measured", row.measured_was, row.measured_now)
        if verdict.before != verdict.after or measured.before != measured.after:
            yield Claim(f"{row.id}: {row.claim}", verdict, measured)
