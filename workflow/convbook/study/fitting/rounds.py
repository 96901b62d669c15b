"""Who trains on what, and who may see the result.

A *round* trains on some images and holds the others out. A *judge* chooses a model. There is one
for each fold, whose choice that fold will score, so it sees neither the fold's answers nor any
round that trained on the fold. The final judge sees all rounds. None sees a test image.

Under cross-validation a round holds out two folds, so that it serves the judges of both. The nets
then need only three rounds, where plain nested cross-validation would train thirty.
"""

from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from convbook.study.reading.results import FOLDS, SplitImages, Used
from convbook.training.draws import nested_order, stream

FINAL = FOLDS  # the number of that judge
JUDGES = range(FOLDS + 1)


class Round(NamedTuple):
    repeat: int
    train: np.ndarray  # places in Used, group by group, with the classes in proportion throughout
    ends: np.ndarray  # where in `train` each group ends
    held: np.ndarray  # with the test images, if there are any
    size: int  # the images to train on, averaged over the rounds

    def subset(self, size: int) -> np.ndarray:
        """About so many of the training images, in whole groups."""
        return self.train[: self.ends[max(1, round(len(self.ends) * size / self.size)) - 1]]


def _pairs_of_folds() -> list[tuple[int, int]]:
    """All pairs, as in a round-robin tournament: each three in turn hold every fold once."""
    hub = FOLDS - 1
    pairs = []
    for day in range(hub):
        pairs.append((day, hub))
        pairs += [((day + step) % hub, (day - step) % hub) for step in range(1, FOLDS // 2)]
    return pairs


PAIRS = _pairs_of_folds()


def is_cross_validated(used: Used) -> bool:
    return "val" not in used.split


def rounds(used: Used, repeats: int) -> list[Round]:
    if is_cross_validated(used):
        repeats = max(repeats, FOLDS // 2)
    found = _rounds(used, repeats)
    size = round(np.mean([len(one.train) for one in found]))
    return [one._replace(size=size) for one in found]


def every_round(used: Used, repeats: int) -> list[Round]:
    """For the frozen heads, which are quick enough for each judge to see all the other folds."""
    usual = rounds(used, repeats)
    return usual + _rounds(used, len(PAIRS))[len(usual) :] if is_cross_validated(used) else usual


def _rounds(used: Used, count: int) -> list[Round]:
    choices = [used.split == "train"]
    if is_cross_validated(used):
        in_use = (pair for pair in PAIRS if np.isin(used.fold, pair).any())
        choices = [choices[0] & ~np.isin(used.fold, pair) for pair in in_use]
    return [
        _round(repeat, trains, used) for repeat, trains in enumerate(islice(cycle(choices), count))
    ]


def _round(repeat: int, trains: np.ndarray, used: Used) -> Round:
    places = np.flatnonzero(trains)
    _, first, group = np.unique(used.group[places], return_index=True, return_inverse=True)
    order = nested_order(used.label[places][first], stream(repeat, "subsets"))
    turn = np.argsort(order)[group]  # of each image's group
    train = places[np.argsort(turn, kind="stable")]
    return Round(repeat, train, np.bincount(turn).cumsum(), np.flatnonzero(~trains), len(train))


def curve_sizes(one: Round, classes: int, most: int) -> list[int]:
    """All the training images, then half as many and so on, down to two groups for each class."""
    halvings = (n for n in range(1, most) if len(one.ends) / 2**n >= 2 * classes)
    return sorted([one.size, *(round(one.size / 2**n) for n in halvings)])


def seen_by(judge: int, results: np.ndarray, used: Used) -> np.ndarray:
    """(round, image) results, with NaN for all that this judge may not see."""
    own = used.fold == judge
    scored = own if is_cross_validated(used) else own & (used.split == "val")
    trained_on_own = np.isnan(results[:, scored]).any(1, keepdims=True)
    return np.where(own | (used.split == "test") | trained_on_own, np.nan, results)


def for_the_model(split: SplitImages) -> np.ndarray:
    """Once the choice is made, validation images may train too, unless the user set them apart."""
    parts = ["train"] if split.reading.own_val else ["train", "val"]
    return split.used.places(*parts)


def spread_out(values: np.ndarray, places: np.ndarray, used: Used) -> np.ndarray:
    """Values of some images, as an array over all, with NaN for the others."""
    spread = np.full((len(used.label), *values.shape[1:]), np.nan, np.float32)
    spread[places] = values
    return spread
