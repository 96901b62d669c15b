"""A results folder: copies of the store's current files, and the recipe of each.

Nothing is ever read back from it, and it is compared with the store by content.
"""

import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline import disk
from convbook.pipeline.places import STORE
from convbook.pipeline.recipe import RECORD, Recipe, Record, step_of

PAGE = "report.html"
LOG = "job.log"
PRIVATE = "private/"  # files that only later jobs need are not copied


def record_path(folder: Path, step: str) -> Path:
    return folder / "recipes" / f"{step}.json"


def log_path(folder: Path, step: str) -> Path:
    return folder / "logs" / f"{step}.log"


def record(folder: Path, step: str) -> Record | None:
    return Record.read(record_path(folder, step))


def records(folder: Path) -> dict[str, Record]:
    found = {path.stem: Record.read(path) for path in (folder / "recipes").glob("[!.]*.json")}
    return {step: record for step, record in found.items() if record}


def records_or_refuse(folder: Path) -> dict[str, Record]:
    """For a folder that a user has named as one of results."""
    if found := records(folder):
        return found
    if any(folder.glob("recipes/*.json")):
        advice = "its recipes/ cannot be read; build it again"
    elif below := [*folder.glob("*/recipes"), *folder.glob("*/*/recipes")]:
        advice = f"did you mean {min(below).parent}?"
    else:
        advice = "it has no recipes/"
    raise UserError(f"{folder} is not a results folder: {advice}")


def public(record: Record) -> list[str]:
    return [path for path in record.digests if not path.startswith(PRIVATE)]


def files_shown(record: Record) -> dict[str, str]:
    """The digests of a job's files, by their paths in a results folder."""
    return {record.recipe.shown_as(path): record.digests[path] for path in public(record)}


def outdated(folder: Path, entry: str) -> list[Path]:
    """The files of an entry that are missing from a results folder, or different there."""
    stored, copy = STORE / entry / RECORD, record_path(folder, step_of(entry))
    made = Record.read(stored)
    if made is None:
        return [copy]
    wanted = {folder / path: digest for path, digest in files_shown(made).items()}
    wanted[copy] = disk.file_digest(stored)
    return [path for path, digest in wanted.items() if disk.file_digest(path) != digest]


def behind(recipes: Collection[Recipe]) -> set[str]:
    """The steps that were made from other results than those now beside them."""
    shown = {recipe.step for recipe in recipes}
    absent = (entry for recipe in recipes for entry in recipe.reads if step_of(entry) not in shown)
    return _resting_on_others(recipes, absent)


def _resting_on_others(recipes: Iterable[Recipe], entries: Iterable[str]) -> set[str]:
    """The steps that rest, directly or not, on anything but these entries and one another."""
    waiting, sound = list(recipes), set(entries)
    while found := [recipe for recipe in waiting if sound.issuperset(recipe.reads)]:
        sound.update(recipe.entry for recipe in found)
        waiting = [recipe for recipe in waiting if recipe.entry not in sound]
    return {recipe.step for recipe in waiting}


def leftovers(folder: Path, entries: list[str]) -> set[str]:
    """The steps that a folder shows, and that are not among these.

    What another shelf has made of these very entries, such as slides, is still current, and stays.
    """
    shown = {path.stem for path in (folder / "recipes").glob("[!.]*.json")}
    others = shown - set(map(step_of, entries))
    shelves = {Path(entry).parts[0] for entry in entries}
    found = filter(None, (record(folder, step) for step in others))
    guests = [one.recipe for one in found if one.recipe.shelf not in shelves]
    current = {guest.step for guest in guests} - _resting_on_others(guests, entries)
    return others - current


def warn_if_behind(folder: Path) -> None:
    """Say so if the folder's page was not made from the results that now lie beside it."""
    if not (folder / PAGE).exists():
        return
    made = records(folder)
    page = disk.file_digest(folder / PAGE)
    makers = {step for step, record in made.items() if record.digests.get(PAGE) == page}
    if not makers - behind([record.recipe for record in made.values()]):
        renewal = "a build of everything renews it"
        print(f"convbook: {folder / PAGE} is now behind its tables; {renewal}", file=sys.stderr)
