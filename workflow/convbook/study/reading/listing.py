"""List a user's folder: each file's class, subfolder and ready-made split."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from convbook.errors import UserError
from convbook.formats import is_document
from convbook.pipeline.userfiles import UserFolder
from convbook.study.reading import label_table
from convbook.study.reading.listed import SPLITS, Listed, Listing, printable, split_named
from convbook.study.reading.table_file import tables_in

MAX_CLASSES = 1000
UNLABELLED = re.compile("pred|unlabel|unknown|unsorted|infer|new", re.IGNORECASE)
Folders = dict[str, list[str]]  # for each file, the folders above it that are still unexplained


def list_images(
    images: UserFolder, table: Path | None = None, label_column: str | None = None
) -> Listing:
    """Classes come from the table if one is named, else from folders, else from a table found."""
    listing = _by_folders(images)
    has_classes = len({file.label for file in listing.files} - {""}) >= 2
    tables = [table] if table else tables_in(images)
    if tables and (table or label_column or not has_classes):
        listing = label_table.relabel(listing.files, images.root, tables, label_column)
    elif label_column:
        raise UserError(
            f"setting label_column: {images.root} has no table of its files; set labels"
        )
    elif tables and not _agrees(listing, images.root, tables):
        listing.cautions.append(
            f"The folders were taken for the classes. If {printable(tables[0].name)} has the "
            f"labels, set labels to it."
        )
    check_classes(images.root, {file.label for file in listing.files} - {""})
    return listing


def _agrees(listing: Listing, root: Path, tables: list[Path]) -> bool:
    """Whether the tables sort the files as the folders do, under whatever names."""
    with suppress(UserError):
        other = label_table.relabel(listing.files, root, tables, None)
        pairs = {
            (a.label, b.label) for a, b in zip(listing.files, other.files, strict=True) if b.label
        }
        return len(pairs) == len(dict(pairs)) == len({label for _, label in pairs})
    return False


def _by_folders(images: UserFolder) -> Listing:
    above = _unwrapped({name: name.split("/")[:-1] for name in images.files})
    parts: dict[str, Folders] = defaultdict(dict)
    comes_split = _comes_split(images.root, above)
    for name, folders in above.items():
        if comes_split and folders:
            parts[folders[0]][name] = folders[1:] if split_named(folders[0]) else []
        else:
            parts[""][name] = folders
    if comes_split:
        parts = _each_unwrapped(parts)
    files = []
    for top, part in parts.items():
        _refuse_twins(images.root, {folders[0] for folders in part.values() if folders})
        for name, folders in part.items():
            label, *below = map(printable, folders or [""])
            files.append(Listed(name, label, "/".join(below), split_named(top)))
    return _one_spelling(sorted(files, key=lambda file: file.path))


def _unwrapped(above: Folders) -> Folders:
    """Go into a folder for as long as it is the only one with images, and has folders of them."""
    while True:
        chains = [folders for name, folders in above.items() if folders and not is_document(name)]
        tops = {folders[0] for folders in chains}
        if len(tops) != 1 or max(map(len, chains)) == 1:
            return above
        [only] = tops
        above = {name: chain[1:] if chain[:1] == [only] else [] for name, chain in above.items()}


def _each_unwrapped(parts: dict[str, Folders]) -> dict[str, Folders]:
    """A split's only folder is a wrapper, unless the training images have a class of its name."""
    inner = {top: _unwrapped(part) for top, part in parts.items()}
    training = (part for top, part in inner.items() if split_named(top) == "train")
    classes = {chain[0].casefold() for part in training for chain in part.values() if chain}
    for top, part in parts.items():
        if any(chain and chain[0].casefold() in classes for chain in part.values()):
            inner[top] = part
        elif split_named(top) != "train" and not _names_a_class(inner[top], classes):
            inner[top] = {name: [] for name in part}  # such as test/unknown/: no labels
    return inner


def _names_a_class(part: Folders, classes: set[str]) -> bool:
    found = {chain[0].casefold() for chain in part.values() if chain}
    return len(found) > 1 or bool(found & classes)


def _comes_split(root: Path, above: Folders) -> bool:
    """A lone "train" among other classes is a railway train."""
    inside: dict[str, set[str]] = defaultdict(set)
    for name, chain in above.items():
        if chain and not is_document(name):
            inside[chain[0]].update(["/".join(chain[1:])] if chain[1:] else [])
    splits = set(map(split_named, inside)) - {""}
    others = sorted(name for name in inside if not split_named(name))
    if not others:
        return "train" in splits and (len(splits) > 1 or len(inside) == 1)
    holds_classes = any(split_named(top) == "train" and len(inside[top]) > 1 for top in inside)
    unclear = [n for n in others if len(inside[n]) > 1 or not UNLABELLED.search(n)]
    if holds_classes and not unclear:
        return True
    plain_names = {SPLITS.get(name.lower()) for name in inside} - {None}
    if len(plain_names) > 1 or (holds_classes and len(splits) > 1):
        raise UserError(
            f"{root} holds both ready-made splits and the folder {(unclear or others)[0]!r}, so it "
            f"is unclear which are classes; move that folder out"
        )
    return False


def _refuse_twins(root: Path, folders: set[str]) -> None:
    seen: dict[str, str] = {}
    for name in sorted(folders):
        twin = seen.setdefault(" ".join(printable(name).split()), name)
        if twin != name:
            raise UserError(
                f"the folders {twin!a} and {name!a} in {root} look like one class; merge them, "
                f"or rename one"
            )


def _one_spelling(files: list[Listed]) -> Listing:
    """train/Forest and test/forest are one class. train/A and train/a are two."""
    spellings = defaultdict(set)
    for file in files:
        if file.split == "train":
            spellings[file.label.casefold()].add(file.label)
    renamed = {}
    for label in sorted({file.label for file in files}):
        known = spellings[label.casefold()]
        if len(known) == 1 and label not in known:
            [renamed[label]] = known
    return Listing(
        files=[replace(file, label=renamed.get(file.label, file.label)) for file in files],
        remarks=[f"The folder '{old}' is taken for '{new}'." for old, new in renamed.items()],
    )


def check_classes(root: Path | str, classes: set[str]) -> None:
    if not 2 <= len(classes) <= MAX_CLASSES:
        found = (
            f"only the class {min(classes)!r}" if len(classes) == 1 else f"{len(classes)} classes"
        )
        raise UserError(
            f"{root} holds {found}; it needs 2 to {MAX_CLASSES:,} folders of images, one for "
            f"each class, or a table of labels (labels=FILE)"
        )
