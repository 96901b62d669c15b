"""A results folder: copies of the store's current files, and the recipe of each.

Nothing is ever read back from it, and it is compared with the store by content.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline import disk
from convbook.pipeline.places import STORE
from convbook.pipeline.recipe import RECORD, Record, step_of

PAGE = "report.html"
LOG = "job.log"
PRIVATE = "private/"  # files that only later jobs need are not copied


def _record_path(folder: Path, step: str) -> Path:
    return folder / "recipes" / f"{step}.json"


def log_path(folder: Path, step: str) -> Path:
    return folder / "logs" / f"{step}.log"


def record(folder: Path, step: str) -> Record | None:
    return Record.read(_record_path(folder, step))


def records(folder: Path) -> dict[str, Record]:
    found = {path.stem: Record.read(path) for path in (folder / "recipes").glob("[!.]*.json")}
    return {step: record for step, record in found.items() if record}


def _public(record: Record) -> list[str]:
    return [path for path in record.digests if not path.startswith(PRIVATE)]


def files_shown(record: Record) -> dict[str, str]:
    """The digests of a job's files, by their paths in a results folder."""
    return {record.recipe.shown_as(path): record.digests[path] for path in _public(record)}


def outdated(folder: Path, entry: str) -> list[Path]:
    """The files of an entry that are missing from a results folder, or different there."""
    stored, copy = STORE / entry / RECORD, _record_path(folder, step_of(entry))
    made = Record.read(stored)
    if made is None:
        return [copy]
    wanted = {folder / path: digest for path, digest in files_shown(made).items()}
    wanted[copy] = disk.file_digest(stored)
    return [path for path, digest in wanted.items() if disk.file_digest(path) != digest]


def leftovers(folder: Path, entries: list[str]) -> set[str]:
    """The steps that a folder shows, and that are not among these.

    What another shelf has made of these very entries, such as slides, is still current, and stays.
    """
    shown = {path.stem for path in (folder / "recipes").glob("[!.]*.json")}
    others = shown - set(map(step_of, entries))
    shelves = {Path(entry).parts[0] for entry in entries}
    found = filter(None, (record(folder, step) for step in others))
    guests = [one.recipe for one in found if one.recipe.shelf not in shelves]
    while True:
        current = {*entries, *(guest.entry for guest in guests)}
        fresh = [guest for guest in guests if current.issuperset(guest.reads)]
        if fresh == guests:
            return others - {guest.step for guest in guests}
        guests = fresh


def publish(folder: Path, entries: list[str], whole: bool) -> None:
    """Bring a folder up to date with these entries. If they are its `whole`, remove the rest."""
    made = [_checked(entry) for entry in entries]
    spare = leftovers(folder, entries) if whole else set()
    renewed = spare | set(map(step_of, entries))
    replaced = [old for step, old in records(folder).items() if step in renewed]
    copies = {path: source for one in made for path, source in _copies(folder, one).items()}
    keep_edits(folder, copies)
    _copy_all(copies)
    still_made = {path for one in made for path in files_shown(one)}
    for old in replaced:
        _remove(folder, old, but=still_made)
    for step in spare:
        _record_path(folder, step).unlink()


def keep_edits(folder: Path, replaced: Iterable[Path]) -> None:
    """A notebook is there to be written in, so copy one that was changed before replacing it."""
    for path in (path for path in replaced if path.suffix == ".ipynb" and path.exists()):
        built = [digest for made in records(folder).values() for digest in made.digests.values()]
        kept = map(disk.file_digest, folder.glob(f"{path.stem}.edited-*.ipynb"))
        if disk.file_digest(path) not in {*built, *kept}:
            names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            copy = shutil.copyfile(path, next(name for name in names if not name.exists()))
            print(f"convbook: {path} was changed; your work is kept in {copy}", file=sys.stderr)


def _checked(entry: str) -> Record:
    made = Record.read(STORE / entry / RECORD)
    if made and all(disk.file_digest(STORE / entry / p) == made.digests[p] for p in _public(made)):
        return made
    shutil.rmtree(STORE / entry)
    raise UserError(f"{STORE / entry} was damaged, and has been dropped; run again to remake it")


def _copies(folder: Path, made: Record) -> dict[Path, Path]:
    """Each file that the folder needs of a job, and where it lies in the store."""
    recipe = made.recipe
    stored = STORE / recipe.entry
    sources = {folder / recipe.shown_as(path): stored / path for path in _public(made)}
    sources[_record_path(folder, recipe.step)] = stored / RECORD
    copies = {path: sources[path] for path in outdated(folder, recipe.entry)}
    if copies and (stored / LOG).exists():
        copies[log_path(folder, recipe.step)] = stored / LOG
    return copies


def _remove(folder: Path, old: Record, but: set[str]) -> None:
    """A file that someone has changed is theirs, and stays."""
    for path, digest in files_shown(old).items():
        if path in but or not (folder / path).resolve().is_relative_to(folder.resolve()):
            continue
        if disk.file_digest(folder / path) == digest:
            (folder / path).unlink()


def _copy_all(copies: dict[Path, Path]) -> None:
    """Copy everything before anything is replaced, so that a full disk changes nothing."""
    try:
        for path, source in copies.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, disk.partial_name(path))
        for path in copies:
            disk.partial_name(path).replace(path)
    finally:
        for path in copies:
            disk.partial_name(path).unlink(missing_ok=True)


def warn_if_behind(folder: Path) -> None:
    """Say so if the folder's page was not made from the results that now lie beside it."""
    if not (folder / PAGE).exists():
        return
    made = records(folder).values()
    entries = {record.recipe.entry for record in made}
    page = disk.file_digest(folder / PAGE)
    known = any(record.digests.get(PAGE) == page for record in made)
    if not (known and all(entries.issuperset(record.recipe.reads) for record in made)):
        renewal = "a build of everything renews it"
        print(f"convbook: {folder / PAGE} is now behind its tables; {renewal}", file=sys.stderr)


def wait_for_turn(folder: Path) -> None:
    """Two targets of one build may publish to one folder. Hold it until this process ends."""
    import fcntl  # here, so that a notebook can read results on a system without it

    folder.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # some clusters' file systems have no flock
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)


if __name__ == "__main__":
    order = json.loads(Path(sys.argv[1]).read_bytes())
    try:
        wait_for_turn(Path(order["folder"]))
        publish(Path(order["folder"]), order["entries"], order["whole"])
    except (UserError, OSError) as error:
        sys.exit(f"convbook: {error}")
    if order["warn"]:
        warn_if_behind(Path(order["folder"]))
