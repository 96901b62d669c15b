"""A user's files and folders as settings. They count by content, whatever their name or date."""

import os
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline import disk
from convbook.pipeline.places import HOME

MAX_FILES = 100_000
SETTLED = 2 * 10**9  # nanoseconds; on some disks, two writes this close get the same date


@dataclass(frozen=True)
class Seen:
    """A file as it was when the build began."""

    digest: str  # empty if it could not be read
    stamp: str  # any write changes it, even one that is undone or given an old date


@dataclass(frozen=True)
class UserFile:
    path: Path
    seen: Seen


@dataclass(frozen=True)
class UserFolder:
    root: Path
    files: dict[str, Seen]  # by their paths below the root, in order

    @property
    def digest(self) -> str:
        return disk.digest(repr([(name, seen.digest) for name, seen in self.files.items()]))


def user_file(key: str, path: str | Path) -> UserFile:
    if not Path(path).is_file():
        raise UserError(f"setting {key}: there is no file {path}; check the path")
    stamp = stamp_of(str(path))
    return UserFile(Path(path), Seen(disk.file_digest(path), stamp))


def user_folder(key: str, root: str | Path) -> UserFolder:
    """Only the files that were written since the last look are read."""
    if not Path(root).is_dir():
        raise UserError(f"setting {key}: there is no folder {root}; check the path")
    names = visible_files(Path(root))
    notes = HOME / "notes" / f"{disk.digest(str(Path(root).resolve()))}.json"
    digests = disk.recall(notes)  # by stamp
    began = time.time_ns()
    stamps = {name: stamp_of(f"{root}/{name}") for name in names}
    new = [name for name in names if stamps[name] not in digests]
    with ThreadPoolExecutor(4) as pool:
        read = dict(zip(new, pool.map(disk.file_digest, (f"{root}/{n}" for n in new)), strict=True))
    files = {
        name: Seen(read.get(name, digests.get(stamps[name], "")), stamps[name]) for name in names
    }
    if new:
        settled = (s for s in files.values() if s.digest and _changed_at(s.stamp) < began - SETTLED)
        disk.note(notes, {seen.stamp: seen.digest for seen in settled})
    return UserFolder(Path(root), files)


def stamp_of(path: str) -> str:
    try:
        stat = os.stat(path)  # noqa: PTH116 (twice as fast as pathlib, over 100,000 files)
    except OSError:
        return ""
    return f"{stat.st_ctime_ns} {stat.st_mtime_ns} {stat.st_size} {stat.st_ino} {disk.digest(path)}"


def _changed_at(stamp: str) -> int:
    return int(stamp.partition(" ")[0] or 0)


def visible_files(root: Path) -> list[str]:
    """Every file below `root`, in order, but for hidden ones and macOS's archive folder."""
    found: list[str] = []

    def walk(folder: Path, prefix: str) -> None:
        above = {path.resolve() for path in (folder, *folder.parents)}
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.startswith(".") or entry.name == "__MACOSX":
                continue
            if entry.is_dir():
                if Path(entry).resolve() not in above:  # a link back up is a loop
                    walk(Path(entry), f"{prefix}{entry.name}/")
            elif entry.is_file() or not Path(entry).exists():  # a broken link is worth a note
                found.append(prefix + entry.name)
            if len(found) > MAX_FILES:
                raise UserError(f"{root} holds more than {MAX_FILES:,} files; use a sample of them")

    walk(root, "")
    return found


def paths_in(values: Iterable[object]) -> dict[str, Seen]:
    """The users' files among some settings."""
    found = {}
    for value in values:
        if isinstance(value, UserFile):
            found[str(value.path)] = value.seen
        elif isinstance(value, UserFolder):
            found |= {f"{value.root}/{name}": seen for name, seen in value.files.items()}
    return found


@contextmanager
def unchanged(values: Iterable[object]) -> Iterator[None]:
    """Fail unless the users' files among these values are what the recipe says, throughout."""
    expected = paths_in(values)
    before = {path: stamp_of(path) for path in expected}
    for path, seen in expected.items():
        if before[path] != seen.stamp and disk.file_digest(path) != seen.digest:
            raise UserError(f"{path} changed during the build; run again")
    yield
    for path in expected:
        if stamp_of(path) != before[path]:
            raise UserError(f"{path} changed during the build; run again")
