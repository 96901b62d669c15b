"""Split images into train, val and test, so that no picture or group is on two sides."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from convbook.errors import UserError
from convbook.spreadsheet import as_path, as_text
from convbook.study.folder import Listed, check_classes, printable
from convbook.study.results import Reading, SplitImages, Used
from convbook.study.settings import Splitting

FEWEST = {"train": 2, "val": 1, "test": 1}  # images of each class


def split_images(files: list[Listed], settings: Splitting) -> SplitImages:
    found = pd.DataFrame(map(vars, files), dtype=object)
    unread = found[found.note != ""]
    for file in unread.head(5).itertuples():
        print(f"{as_path(file.path)}: {file.note}")
    print(f"{len(unread):,} of {len(found):,} files could not be read")
    table = assign(found, settings)
    used = table[table.used].sort_values("pixels")
    check_classes("the folder of images", set(used.label))
    print(f"{len(used):,} images are in use; images.csv says why any other is not")
    dropped = sorted(set(found.label) - set(used.label) - {""})
    for name in dropped:
        print(f"the folder {name!r} has no usable image, so it is not a class")

    classes, labels = np.unique(used.label.to_numpy(str), return_inverse=True)
    columns = {name: np.array(used[name].tolist()) for name in ("path", "split", "group", "row")}
    skipped = int((table.split == "").sum())
    reading = Reading(
        files=len(table),
        copies=len(table) - len(used) - skipped,
        skipped=skipped,
        dropped=dropped,
        own_val=bool((found.split[used.index] == "val").any()),
    )
    listing = table.assign(path=table.path.map(as_path), label=table.label.map(as_text))
    shown = listing[["path", "label", "split", "note"]]
    return SplitImages(Used(**columns, label=labels, classes=classes), reading, shown)


def assign(files: pd.DataFrame, settings: Splitting) -> pd.DataFrame:
    """Add `group` and `used` to the files, and fill in `split` and `note`.

    Groups are dealt out in order of their pixels' hash, so that names play no part and a new
    image moves few others.
    """
    files = files.copy()
    files.loc[files.label == "", "note"] = "skipped: not inside a class folder"
    readable = files[files.note == ""]
    torn = readable.groupby("pixels")["label"].transform("nunique") > 1
    files.loc[readable.index[torn], "note"] = "skipped: the same picture is in another class"
    # Of several copies one is used: that in a ready-made test or val folder, if there is one.
    rank = files.split.map({"test": 0, "val": 1}).fillna(2)
    copies = files[files.note == ""].assign(rank=rank).sort_values(["pixels", "rank", "path"])
    copies["group"] = _groups(copies, settings.group_by_subfolder)
    used = copies.drop_duplicates("pixels").copy()
    used["split"] = _deal(used, settings)
    _check_sizes(used, settings.group_by_subfolder)

    original = used.set_index("pixels").loc[copies.pixels].set_axis(copies.index)
    files["split"], files["group"] = original.split, original.group
    files["used"] = files.index.isin(used.index)
    spare = copies.index.difference(used.index)
    files.loc[spare, "note"] = ["a copy of " + printable(path) for path in original.path[spare]]
    return files.fillna({"split": "", "group": -1})


def _groups(files: pd.DataFrame, by_subfolder: bool) -> np.ndarray:
    """Number the sets that must stay together, in the order of the files.

    Subfolders of one name count as one across classes: a patient may be in several.
    """
    pictures = pd.factorize(files.pixels)[0]
    tied = (files.subfolder != "").to_numpy() & by_subfolder
    folders = len(files) + pd.factorize(files.subfolder)[0]
    links = coo_array((np.ones(tied.sum()), (pictures[tied], folders[tied])), [2 * len(files)] * 2)
    return pd.factorize(connected_components(links, directed=False)[1][pictures])[0]


def _deal(used: pd.DataFrame, settings: Splitting) -> pd.Series:
    given = used.groupby("group")["split"].nunique()
    if (given > 1).any():
        torn = used[used.group == given.idxmax()].subfolder.max()
        raise UserError(
            f"the subfolder {torn!r} is in more than one of the ready-made splits; move it to "
            f"one, or set study.group_by_subfolder to false"
        )
    splits = used.split.replace("", "train")
    pool = used[splits == "train"]
    totals = pool.label.value_counts()
    for split, share in {"test": settings.test_share, "val": settings.val_share}.items():
        if (used.split == split).any():
            continue
        quotas = (totals * share).round().clip(lower=1).to_dict()
        splits[used.group.isin(_fill(pool[splits[pool.index] == "train"], quotas))] = split
    return splits


def _second_halves(digests: pd.Series) -> pd.Series:
    """The least digest of a large group begins with zeros, but its end is still random."""
    return digests.map(lambda digest: digest[len(digest) // 2 :])


def _fill(free: pd.DataFrame, room: dict[str, float]) -> set[int]:
    """Take each group that brings the classes nearer their quotas, and one at least of each."""
    groups = free.groupby("group").agg(labels=("label", list), first=("pixels", "first"))
    order = groups.sort_values("first", key=_second_halves).labels
    taken = set()
    missing = set(room)
    for group, labels in order.items():
        counts = Counter(labels).items()
        if sum(abs(room[label] - n) - abs(room[label]) for label, n in counts) < 0:
            taken.add(group)
            missing -= set(labels)
            room.update({label: room[label] - n for label, n in counts})
    for group, labels in sorted(order.items(), key=lambda item: len(item[1])):
        if missing & set(labels):
            taken.add(group)
            missing -= set(labels)
    return taken


def _check_sizes(used: pd.DataFrame, by_subfolder: bool) -> None:
    counts = pd.crosstab(used.label, used.split).reindex(columns=list(FEWEST), fill_value=0)
    for label, found in counts.iterrows():
        if (found < pd.Series(FEWEST)).any():
            raise UserError(
                f"the class {label!r} is too small to split: its distinct images give "
                f"{found.train} to train, {found.val} to val and {found.test} to test, and it "
                f"needs at least {', '.join(map(str, FEWEST.values()))}. Add "
                f"{'subfolders' if by_subfolder else 'images'} to it, or move it out."
            )


def curve_sizes(examples: int, classes: int, most: int) -> list[int]:
    """All the training images, then half as many and so on, down to two for each class."""
    halves = (round(examples / 2**n) for n in range(most))
    return sorted(size for size in halves if size >= 2 * classes)
