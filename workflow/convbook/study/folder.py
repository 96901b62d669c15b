"""List a user's folder: each file's class, subfolder and ready-made split."""

import hashlib
import os
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from convbook.basics import UserError

MAX_FILES, MAX_CLASSES = 100_000, 1000
SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev", "eval"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}


class Entry(NamedTuple):
    path: str  # below the folder
    label: str  # empty for a file outside every class
    subfolder: str
    split: str  # empty unless the folder comes split


def printable(name: str) -> str:
    """One spelling for accents, however the file system stores them."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def visible_files(root: Path) -> list[Path]:
    """Every file below `root`, in order, but for hidden ones and macOS's archive folder."""

    def fail(error: OSError) -> None:
        raise error

    found: list[Path] = []
    for parent, folders, names in os.walk(root, onerror=fail, followlinks=True):
        here = Path(parent)
        above = {path.resolve() for path in (here, *here.parents)}  # a link back up is a loop
        folders[:] = [
            name
            for name in folders
            if name[0] != "." and name != "__MACOSX" and (here / name).resolve() not in above
        ]
        files = (here / name for name in names if name[0] != ".")
        found += (file for file in files if file.is_file() or not file.exists())
        if len(found) > MAX_FILES:
            raise UserError(f"{root} holds more than {MAX_FILES:,} files; use a sample of them")
    return sorted(found)


def list_images(root: Path) -> list[Entry]:
    if not root.is_dir():
        raise UserError(f"setting images: there is no folder {root}; check the path")
    paths = [path.relative_to(root) for path in visible_files(root)]
    split_up = _comes_split(root, {path.parts[0] for path in paths if len(path.parts) > 1})
    entries = []
    for path in paths:
        folders = [printable(name) for name in path.parts[:-1]]
        split = _split_named(folders.pop(0)) if split_up and folders else ""
        label, subfolder, *_ = [*folders, "", ""]
        entries.append(Entry(path.as_posix(), label, subfolder, split))
    check_classes(root, {entry.label for entry in entries} - {""})
    return entries


def _split_named(name: str) -> str:
    """The split that a name like "Train", "seg_test" or "val2017" stands for, if any."""
    return next((SPLITS[w] for w in re.findall("[a-z]+", name.lower()) if w in SPLITS), "")


def _comes_split(root: Path, folders: set[str]) -> bool:
    """A lone "train" among other classes is a railway train."""
    splits = set(map(_split_named, folders))
    others = sorted(name for name in folders if not _split_named(name))
    if others and len({SPLITS.get(name.lower()) for name in folders} - {None}) > 1:
        raise UserError(
            f"{root} holds both ready-made splits and the folder {others[0]!r}, so it is unclear "
            f"which are classes; move that folder out"
        )
    return "train" in splits and not others and (len(splits) > 1 or len(folders) == 1)


def check_classes(root: Path | str, classes: set[str]) -> None:
    if not 2 <= len(classes) <= MAX_CLASSES:
        found = (
            f"only the class {min(classes)!r}" if len(classes) == 1 else f"{len(classes)} classes"
        )
        raise UserError(
            f"{root} holds {found}; a study needs 2 to {MAX_CLASSES:,} folders of images, "
            f"one for each class"
        )


def content_hashes(root: Path, entries: list[Entry]) -> list[bytes]:
    def one(entry: Entry) -> bytes:
        try:
            with (root / entry.path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
        except OSError:  # the image reader will say why
            return bytes(32)

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(one, entries))


def manifest_hash(root: Path) -> str:
    """Changes when a file is added, removed, moved or replaced, whatever its date."""
    entries = list_images(root)
    return hashlib.sha256(repr((entries, content_hashes(root, entries))).encode()).hexdigest()[:12]
