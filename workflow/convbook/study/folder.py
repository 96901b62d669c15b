"""List a user's folder: each file's class, subfolder and ready-made split."""

import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline.userfiles import UserFolder, user_folder

MAX_CLASSES = 1000
SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev", "eval"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}


@dataclass
class Listed:
    """One file of the user's folder."""

    path: str  # below the folder
    label: str  # empty for a file outside every class
    subfolder: str
    split: str  # empty unless the folder comes split
    row: int = -1  # in the arrays of Encoded, if it is an image
    pixels: str = ""  # their digest, which copies share
    note: str = ""  # why it is not used


def printable(name: str) -> str:
    """One spelling for accents, however the file system stores them."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def read_folder(root: str, results: str) -> UserFolder:
    """Stops a study of a folder that cannot be studied, before its first job."""
    if Path(results).resolve().is_relative_to(Path(root).resolve()):
        raise UserError(
            f"the results would lie inside {root}, which is only read; run from another folder"
        )
    images = user_folder("images", root)
    list_images(images)
    return images


def list_images(images: UserFolder) -> list[Listed]:
    tops = {name.partition("/")[0] for name in images.files if "/" in name}
    comes_split = _comes_split(images.root, tops)
    files = []
    for name in images.files:
        folders = printable(name).split("/")[:-1]
        split = _split_named(folders.pop(0)) if comes_split and folders else ""
        label, subfolder, *_ = [*folders, "", ""]
        files.append(Listed(name, label, subfolder, split))
    check_classes(images.root, {file.label for file in files} - {""})
    return files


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
            f"{root} holds {found}; it needs 2 to {MAX_CLASSES:,} folders of images, "
            f"one for each class"
        )
