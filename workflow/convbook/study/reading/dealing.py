"""Deal whole groups out to the test and validation images, and to folds."""

from collections import Counter

import numpy as np
import pandas as pd

from convbook.study.reading.results import FOLDS, NO_FOLD
from convbook.study.settings import Splitting

# Groups. With fewer, a fifth of them would give a score within no better than about two points,
# so all are scored by cross-validation.
PLENTY = 3000
USUAL_SHARE = 0.2


def deal(used: pd.DataFrame, settings: Splitting) -> pd.DataFrame:
    """Complete the column `split`, and add `fold`."""
    used = used.copy()
    given = set(used.split)
    totals = used.label[used.split == "train"].value_counts()
    is_plenty = used.group[used.split == "train"].nunique() >= PLENTY
    has_val = "val" in given or settings.val_share or is_plenty
    shares = {"test": settings.test_share, "val": settings.val_share}
    for split, share in shares.items():
        if has_val or share or split in given:
            lacking = totals.index.difference(used.label[used.split == split])
            quotas = (totals[lacking] * (share or USUAL_SHARE)).round().clip(lower=1).to_dict()
            taken = _fill(used[used.split == "train"], quotas)
            used.loc[used.group.isin(taken), "split"] = split
    used["fold"] = NO_FOLD
    for split in ("train", "val"):
        used.loc[used.split == split, "fold"] = _folds(used[used.split == split])
    return used


def _fill(free: pd.DataFrame, quotas: dict[str, float]) -> set[int]:
    """Take each group that brings the classes nearer their quotas, and one at least of each."""
    members = free.groupby("group").label.agg(Counter)
    room = Counter(quotas)
    left = Counter(label for counts in members for label in counts)  # groups of each class
    missing = set(quotas)
    taken = set()

    def take(group: int, counts: Counter) -> None:
        if group not in taken and all(left[label] > 1 for label in counts):
            taken.add(group)
            missing.difference_update(counts)
            room.subtract(counts)
            left.subtract(counts.keys())

    for group, counts in members.items():
        if sum(abs(room[label] - n) - abs(room[label]) for label, n in counts.items()) < 0:
            take(group, counts)
    for group, counts in sorted(members.items(), key=lambda item: item[1].total()):
        if missing & counts.keys():
            take(group, counts)
    return taken


def _folds(part: pd.DataFrame) -> pd.Series:
    """Each class's groups are cut into equal runs, so a new image moves few others.

    A group of several classes goes with its rarest.
    """
    rarity = part.groupby("label").group.transform("nunique")
    first = part.groupby("label").group.transform("min")  # breaks ties, whatever the names
    ordered = part.assign(rarity=rarity, first=first).sort_values(["rarity", "first", "pixels"])
    folds: dict[int, int] = {}
    dealt = 0
    for _, of_class in ordered.drop_duplicates("group").groupby("label", sort=False):
        groups = np.sort(of_class.group)
        places = np.arange(len(groups))
        if len(groups) >= FOLDS:
            folds.update(zip(groups, places * FOLDS // len(groups), strict=True))
        else:  # small classes take turns, or they would all leave the same folds empty
            folds.update(zip(groups, (dealt + places) % FOLDS, strict=True))
            dealt += len(groups)
    return part.group.map(folds)
