"""Decide which files take part in a study, and which of them must stay together.

Each step takes a table with a row for each file, and writes a note on those that it leaves out.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from convbook.pipeline.userfiles import UserFolder
from convbook.study.reading.groups import components, families
from convbook.study.reading.listed import Listed, printable
from convbook.study.reading.masks import masks_among
from convbook.study.reading.results import Contents, Pairs

FEWEST = 4  # groups of a class: two to train on while two are held out
PRECEDENCE = ["test", "val", "train"]  # a group in several ready-made splits stays in the first

DEEPEST = 3  # levels of subfolders that are tried, as in site/patient/visit

UNREAD = "skipped: "
MASK = "skipped: a mask"
COPY = "a copy of "
UNLABELLED = "no label: unlabelled.csv has the model's"
TORN = "skipped: the same picture is in another class"
LEAKED = "skipped: it has a relative in the ready-made val or test images"
RARE = "skipped: its class has too few independent images"


class Sifted(NamedTuple):
    files: pd.DataFrame  # Listed's fields, and row, pixels, family and group; -1 where none
    apart: list[str]  # classes with subfolders, but too few to keep together
    loosened: int  # as in Families


def sift(
    listed: list[Listed],
    images: UserFolder,
    contents: Contents,
    pairs: Pairs,
    by_subfolder: bool | None,
) -> Sifted:
    files = _with_contents(listed, images, contents)
    wanted = np.isin(np.arange(len(contents.images)), files.row[files.note == ""])
    related = families(pairs, wanted)
    files["family"] = np.where(files.note == "", related.number[files.row], -1)
    return _best_grouping(files, by_subfolder)._replace(loosened=related.loosened)


def _with_contents(listed: list[Listed], images: UserFolder, contents: Contents) -> pd.DataFrame:
    rows = {image.digest: row for row, image in enumerate(contents.images)}
    files = pd.DataFrame(map(vars, listed), dtype=object)
    digests = [images.files[path].digest for path in files.path]
    files["row"] = [rows.get(digest, -1) for digest in digests]
    read = {file.path: contents.images[file.row] for file in files[files.row >= 0].itertuples()}
    files["pixels"] = [read[path].pixels if path in read else "" for path in files.path]
    masks = masks_among(read)

    def note(file: Listed, digest: str) -> str:
        if fault := contents.faults.get(digest, file.note):
            return UNREAD + fault
        if file.path in masks:
            return MASK
        return "" if file.label else UNLABELLED

    files["note"] = list(map(note, listed, digests))
    return files


def _best_grouping(files: pd.DataFrame, by_subfolder: bool | None) -> Sifted:
    """Unless told, each class goes by the highest level of subfolders of which it has enough."""

    def down_to(depth: int) -> pd.Series:
        return files.subfolder.map(lambda path: "/".join(path.split("/")[:depth]))

    if by_subfolder is not None or not files.subfolder.any():
        return Sifted(_grouped(files, down_to(1 if by_subfolder else 0)), [], 0)
    without = _grouped(files, down_to(0))
    possible = set(without.label[without.note == ""])
    subfolders = down_to(1)
    for next_depth in (*range(2, DEEPEST + 1), 0):
        grouped = _grouped(files, subfolders)
        lacking = possible - set(grouped.label[grouped.note == ""])
        if not lacking:
            return Sifted(grouped, [], 0)
        subfolders = subfolders.mask(files.label.isin(lacking), down_to(next_depth))
    return Sifted(_grouped(files, subfolders), sorted(lacking), 0)


def _grouped(files: pd.DataFrame, subfolders: pd.Series) -> pd.DataFrame:
    """Number the groups, and leave out the images that would spoil a score."""
    files = files.assign(subfolder=subfolders, group=-1, split=files.split.replace("", "train"))
    ties = ["pixels", "family", "subfolder"]
    files.loc[files.note == "", "group"] = _numbers(files[files.note == ""], ties)
    for rule in (_torn, _leaked, _copies, _rare):
        notes = rule(files[files.note == ""])
        files.loc[notes.index, "note"] = notes
    return files


def _numbers(files: pd.DataFrame, ties: list[str]) -> np.ndarray:
    """Files that share a value in any of these columns are one group.

    Subfolders of one name count as one across classes: a patient may be in several. Groups are
    numbered in the order of their pixels' digests, so that names play no part.
    """
    places = pd.Series(np.arange(len(files)), files.index)
    links = [
        np.c_[places, places.groupby(files[tie]).transform("first")][files[tie] != ""]
        for tie in ties
    ]
    least = files.pixels.groupby(components(len(files), np.concatenate(links))).transform("min")
    # The least digest of a large group begins with zeros, but its end is still random.
    return pd.factorize(least.map(lambda digest: digest[::-1]), sort=True)[0]


def _torn(files: pd.DataFrame) -> pd.Series:
    return pd.Series(TORN, files.index[files.groupby("pixels").label.transform("nunique") > 1])


def _leaked(files: pd.DataFrame) -> pd.Series:
    rank = files.split.map(PRECEDENCE.index)
    return pd.Series(LEAKED, files.index[rank > rank.groupby(files.group).transform("min")])


def _copies(files: pd.DataFrame) -> pd.Series:
    original = files.sort_values("path").groupby("pixels").path.transform("first")[files.index]
    return original[original != files.path].map(lambda path: COPY + printable(path))


def _rare(files: pd.DataFrame) -> pd.Series:
    """A ready-made val or test folder with the class in it spares the training images one."""
    to_train = files[files.split == "train"].groupby("label").group.nunique()
    given = files[files.split != "train"].groupby("label").split.nunique()
    enough = to_train.add(given, fill_value=0) >= FEWEST
    return pd.Series(RARE, files.index[~files.label.isin(enough.index[enough])])
