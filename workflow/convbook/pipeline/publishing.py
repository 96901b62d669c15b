"""Bring a results folder up to date with the store. A build's last job runs this."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline import disk, store, view
from convbook.pipeline.places import STORE
from convbook.pipeline.recipe import RECORD, Record, step_of


def publish(folder: Path, entries: list[str], whole: bool) -> None:
    """Bring a folder up to date with these entries. If they are its `whole`, remove the rest."""
    made = [_checked(entry) for entry in entries]
    spare = view.leftovers(folder, entries) if whole else set()
    renewed = spare | set(map(step_of, entries))
    replaced = [old for step, old in view.records(folder).items() if step in renewed]
    copies = {path: source for one in made for path, source in _copies(folder, one).items()}
    keep_edits(folder, copies)
    _copy_all(copies)
    still_made = {path for one in made for path in view.files_shown(one)}
    for old in replaced:
        _remove(folder, old, but=still_made)
    for step in spare:
        view.record_path(folder, step).unlink()


def keep_edits(folder: Path, replaced: Iterable[Path]) -> None:
    """A notebook is there to be written in, so copy one that was changed before replacing it."""
    for path in (path for path in replaced if path.suffix == ".ipynb" and path.exists()):
        built = [
            digest for made in view.records(folder).values() for digest in made.digests.values()
        ]
        kept = map(disk.file_digest, folder.glob(f"{path.stem}.edited-*.ipynb"))
        if disk.file_digest(path) not in {*built, *kept}:
            names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            copy = shutil.copyfile(path, next(name for name in names if not name.exists()))
            print(f"convbook: {path} was changed; your work is kept in {copy}", file=sys.stderr)


def _checked(entry: str) -> Record:
    made = Record.read(STORE / entry / RECORD)
    if made and all(
        disk.file_digest(STORE / entry / path) == made.digests[path] for path in view.public(made)
    ):
        return made
    shutil.rmtree(STORE / entry)
    raise UserError(f"{STORE / entry} was damaged, and has been dropped; run again to remake it")


def _copies(folder: Path, made: Record) -> dict[Path, Path]:
    """Each file that the folder needs of a job, and where it lies in the store."""
    recipe = made.recipe
    stored = STORE / recipe.entry
    sources = {folder / recipe.shown_as(path): stored / path for path in view.public(made)}
    sources[view.record_path(folder, recipe.step)] = stored / RECORD
    copies = {path: sources[path] for path in view.outdated(folder, recipe.entry)}
    if copies and (stored / view.LOG).exists():
        copies[view.log_path(folder, recipe.step)] = stored / view.LOG
    return copies


def _remove(folder: Path, old: Record, but: set[str]) -> None:
    """A file that someone has changed is theirs, and stays."""
    for path, digest in view.files_shown(old).items():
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


if __name__ == "__main__":
    order = json.loads(Path(sys.argv[1]).read_bytes())
    results = Path(order["folder"])
    try:
        results.mkdir(parents=True, exist_ok=True)
        store.lock(os.open(results, os.O_RDONLY))  # two targets of one build may publish here
        publish(results, order["entries"], order["whole"])
    except (UserError, OSError) as error:
        sys.exit(f"convbook: {error}")
    if order["warn"]:
        view.warn_if_behind(results)
