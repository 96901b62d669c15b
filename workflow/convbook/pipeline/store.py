"""The store: a folder for each recipe that was ever run, up to a limit of size."""

import fcntl
import math
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from convbook.pipeline import disk, view
from convbook.pipeline.places import HOME, STORE
from convbook.pipeline.recipe import RECORD, Recipe, Record, step_of

SOURCES = STORE / "sources"  # each running build's copy of the code, and any killed one's
FOLDERS = HOME / "folders"  # a file for each results folder that was built from here
IN_USE = "in-use"  # a file in such a copy, which its build holds until it ends, however it ends


def files_of(recipe: Recipe) -> list[str]:
    return [f"{STORE}/{recipe.entry}/{path}" for path in recipe.writes]


def holds(recipe: Recipe) -> bool:
    return all(Path(path).exists() for path in files_of(recipe))


def earlier(recipe: Recipe) -> Iterator[Recipe]:
    """The other recipes of this step that the store holds, the last used first."""
    folders = sorted(_by_step(recipe.shelf)[recipe.step], key=_last_used, reverse=True)
    records = filter(None, (Record.read(folder / RECORD) for folder in folders))
    recipes = (record.recipe for record in records)
    return (other for other in recipes if other.entry != recipe.entry and holds(other))


@cache
def _by_step(shelf: str) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for folder in (STORE / shelf).glob("*"):
        found[step_of(folder.name)].append(folder)
    return found


def _last_used(folder: Path) -> int:
    with suppress(FileNotFoundError):  # another build may have just removed it
        return folder.stat().st_mtime_ns
    return 0


def mark_used(recipe: Recipe) -> None:
    (STORE / recipe.entry).mkdir(parents=True, exist_ok=True)
    os.utime(STORE / recipe.entry)


def register(folder: Path) -> None:
    """Note a results folder, so that what it shows is never dropped."""
    here, path = Path.cwd(), folder.resolve()
    name = str(path.relative_to(here) if path.is_relative_to(here) else path)  # it may move with us
    if not (FOLDERS / disk.digest(name)).exists():
        disk.write(FOLDERS / disk.digest(name), name)
        disk.write(HOME / ".gitignore", "*\n")


def _current() -> set[Path]:
    folders = (Path(os.fsdecode(note.read_bytes())) for note in FOLDERS.glob("[!.]*"))
    records = (record for folder in folders for record in view.records(folder).values())
    return {STORE / record.recipe.entry for record in records}


def lock(descriptor: int) -> None:
    """Wait for an open file or folder, and hold it until this process ends."""
    with suppress(OSError):  # some clusters' file systems have no flock
        fcntl.flock(descriptor, fcntl.LOCK_EX)


def hold(sources: Path) -> None:
    lock(os.open(sources / IN_USE, os.O_RDWR | os.O_CREAT))


def running_builds() -> list[Path]:
    """Their copies of the code. Snakemake's lock cannot tell: any build's end clears it."""
    held = []
    for path in SOURCES.glob(f"*/{IN_USE}"):
        with suppress(FileNotFoundError), path.open("r+") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                held += [path.parent] if isinstance(error, BlockingIOError) else []
    return held


def prune(limit: float, keep_current: bool = True) -> tuple[int, int]:
    """Drop the longest unused entries until `limit` bytes are left, or only those still needed.

    Returns the bytes dropped and the bytes left.
    """
    sizes = {folder: _size(folder) for folder in STORE.glob("*/*")}
    before = left = sum(sizes.values())
    if left > limit:
        # A running build has marked all that it needs as used, just after copying its code.
        since = min(map(_last_used, running_builds()), default=math.inf)
        needed = {folder for folder in sizes if _last_used(folder) >= since}
        needed |= _current() if keep_current else set()
        for folder in sorted(sizes.keys() - needed, key=_last_used):
            if left <= limit:
                break
            shutil.rmtree(folder, ignore_errors=True)  # a late job may still be writing there
            left -= sizes[folder]
    return before - left, left


def _size(folder: Path) -> int:
    with suppress(FileNotFoundError):  # another build may be removing it
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return 0
