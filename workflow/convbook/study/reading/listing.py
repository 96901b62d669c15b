"""List a user's folder: each file's class, subfolder and ready-made split."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from convbook.errors import UserError
from convbook.formats import is_document
from convbook.pipeline.userfiles import UserFolder
from convbook.study.reading import label_table
from convbook.study.reading.listed import SPLITS, Listed, Listing, printable, split_named

MAX_CLASSES = 1000
Folders = dict[str, list[str]]  # for each file, the folders above it that are still unexplained


def list_images(
    images: UserFolder, table: Path | None = None, label_column: str | None = None
) -> Listing:
    """Classes come from the table if one is named, else from folders, else from a table found."""
    listing = _by_folders(images)
    has_classes = len({file.label for file in listing.files} - {""}) >= 2
    tables = [table] if table else label_table.tables_in(images)
    if tables and (table or label_column or not has_classes):
        listing = label_table.relabel(listing.files, images.root, tables, label_column)
    elif label_column:
        raise UserError(
            f"setting label_column: {images.root} has no table of its files; set labels"
        )
    elif tables:
        listing.remarks.append(
            f"The classes are the folders. To take them from {tables[0].name}, set labels to it."
        )
    check_classes(images.root, {file.label for file in listing.files} - {""})
    return listing


def _by_folders(images: UserFolder) -> Listing:
    above = _unwrapped({name: name.split("/")[:-1] for name in images.files})
    tops = {folders[0] for name, folders in above.items() if folders and not is_document(name)}
    parts: dict[str, Folders] = defaultdict(dict)
    comes_split = _comes_split(images.root, tops)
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
            label, subfolder, *_ = [*map(printable, folders), "", ""]
            files.append(Listed(name, label, subfolder, split_named(top)))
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


def _comes_split(root: Path, folders: set[str]) -> bool:
    """A lone "train" among other classes is a railway train."""
    splits = set(map(split_named, folders))
    others = sorted(name for name in folders if not split_named(name))
    if others and len({SPLITS.get(name.lower()) for name in folders} - {None}) > 1:
        raise UserError(
            f"{root} holds both ready-made splits and the folder {others[0]!r}, so it is unclear "
            f"which are classes; move that folder out"
        )
    return "train" in splits and not others and (len(splits) > 1 or len(folders) == 1)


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
