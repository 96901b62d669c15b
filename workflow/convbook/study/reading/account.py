"""Say what was understood of a folder, for the terminal and the page."""

from collections.abc import Iterator

import pandas as pd

from convbook.reporting.words import count, some_of
from convbook.study.reading import sifting
from convbook.study.reading.listed import printable
from convbook.study.reading.results import FOLDS, Conflict

SAME_NAMES = (
    " Images in subfolders of one name count as relatives; if such names only repeat by chance, "
    "set study.group_by_subfolder to false."
)
NAMED = 3  # files in a sentence
REASONS = 3  # for not reading a file; images.csv has all


def cautions(sifted: sifting.Sifted) -> Iterator[str]:
    """What a reader must know before they believe the score."""
    files = sifted.files
    used = files[files.note == ""]
    rare = files[files.note == sifting.RARE].groupby("label").group.nunique()
    if len(rare):
        names = some_of(f"'{name}' ({groups})" for name, groups in rare.items())
        yield (
            f"Left out, for having fewer than {sifting.FEWEST} independent images or subfolders "
            f"to learn from: {names}. The model does not know such a class."
        )
    if empty := sorted(set(files.label) - set(used.label) - set(rare.index) - {""}):
        yield f"Not among the classes, for want of a usable image: {some_of(empty)}."
    if masks := files.path[files.note == sifting.MASK].tolist():
        yield f"Left out as masks of other images: {_files(masks)}."
    if leaked := (files.note == sifting.LEAKED).sum():
        yield (
            f"Your split leaks. Left out of training, for having a copy or a relative among your "
            f"val or test images: {count(leaked, 'image')}."
            + (SAME_NAMES if used.subfolder.any() else "")
        )
    if sifted.apart:
        yield (
            f"Subfolders were not kept together in {some_of(sifted.apart)}: there are too few to "
            f"split by. If each is one specimen or occasion, the score is too high for new ones."
        )
    if sifted.loosened:
        yield (
            f"Many images ({sifted.loosened:,}) are so alike that it is unclear which are "
            f"versions of one picture. If they show the same few things, the score is too high."
        )
    unread = files[files.note.str.startswith(sifting.UNREAD) & (files.row < 0)]
    reasons = unread.note.str.removeprefix(sifting.UNREAD).drop_duplicates()
    for reason in reasons[reasons != "not an image"].head(REASONS):
        paths = unread.path[unread.note == sifting.UNREAD + reason]
        yield f"Not read: {_files(paths.tolist())}: {reason}."


def _files(paths: list[str]) -> str:
    return f"{count(len(paths), 'file')} ({some_of(map(printable, paths), NAMED)})"


def remarks(sifted: sifting.Sifted, used: pd.DataFrame) -> Iterator[str]:
    """`used` has been dealt, and `sifted` still has the splits that the user gave."""
    files = sifted.files
    left_out = {
        "spare copies": files.note.str.startswith(sifting.COPY).sum(),
        "in two classes at once": (files.note == sifting.TORN).sum(),
        "without a label": (files.note == sifting.UNLABELLED).sum(),
        "not read as images": (files.row < 0).sum(),
    }
    others = "; ".join(f"{reason}: {n:,}" for reason, n in left_out.items() if n)
    yield f"Of {count(len(files), 'file')}, {len(used):,} are in use" + (
        f" ({others})." if others else "."
    )
    kept = "versions of one picture" + (", or one subfolder" if used.subfolder.any() else "")
    largest = used.group.value_counts().max()
    yield (
        f"They form {count(used.group.nunique(), 'group')} ({kept}), the largest of {largest:,}. "
        f"No group is both trained on and scored."
        if largest > 1
        else "No two of them are versions of one picture."
    )
    sizes = used.split.value_counts()
    if "val" not in sizes:
        yield (
            f"{sizes['train']:,} are dealt into {FOLDS} folds, each of which is held out in turn "
            f"(cross-validation)."
        )
    for split, purpose in (("val", "choosing the model"), ("test", "the final score")):
        if split in sizes:
            given = files[(files.split == split) & (files.note == "")]
            origin = f"{len(given):,} of them set apart by you" if len(given) else "set aside"
            yield f"For {purpose}: {count(sizes[split], 'image')}, {origin}."
            if len(given) and (lacking := sorted(set(used.label) - set(given.label))):
                yield (
                    f"Your {split} images lack {some_of(lacking)}, so some were moved there from "
                    f"the training images."
                )


def conflicts(files: pd.DataFrame) -> Iterator[Conflict]:
    """One pair for each picture whose versions have different labels."""
    related = files[files.family >= 0].drop_duplicates(["family", "label"])
    for _, versions in related[related.duplicated("family", keep=False)].groupby("family"):
        first, second = versions.head(2).itertuples()
        yield Conflict(printable(first.path), first.label, printable(second.path), second.label)
