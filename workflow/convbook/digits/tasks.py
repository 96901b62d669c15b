"""The digits as tensors, and the change that moves them away from themselves."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from convbook.basics import Arrays
from convbook.training.draws import nested_order, stream
from convbook.training.task import Task

CLASSES = 5  # in the source task, and in the target task


def part(digits: Arrays, rows: np.ndarray, classes: int = 10) -> tuple[Tensor, Tensor]:
    """Images and labels. With five classes, the digits 5 to 9 become 0 to 4."""
    return torch.from_numpy(digits["images"][rows]), torch.tensor(digits["labels"][rows] % classes)


def shared_task(digits: Arrays, train: str, test: str, classes: int = 10) -> Task:
    parts = (part(digits, digits[name][None], classes) for name in (train, test))
    return Task(*(tensor for pair in parts for tensor in pair))


def target_task(digits: Arrays, seeds: Sequence[int], stratified: bool = True) -> Task:
    """Digits 5 to 9, in each seed's own order: its first n examples are its subset of size n."""
    pool = digits["target_train"]
    strata = digits["labels"][pool] if stratified else np.zeros(len(pool))
    orders = [nested_order(strata, stream(seed, "subsets")) for seed in seeds]
    test = part(digits, digits["target_test"][None], CLASSES)
    return Task(*part(digits, pool[np.stack(orders)], CLASSES), *test)


def shuffle_pixels(images: Tensor, seeds: Sequence[int], share: float) -> Tensor:
    """Move a share of the pixels to each other's places, alike in all of a seed's images."""
    places = np.tile(np.arange(images[0, 0].numel()), (len(seeds), 1))
    for row, seed in zip(places, seeds, strict=True):
        moved = stream(seed, "pixels").permutation(len(row))[: round(share * len(row))]
        row[moved] = np.roll(moved, 1)
    flat = images.flatten(2).take_along_dim(torch.from_numpy(places)[:, None], dim=2)
    return flat.unflatten(2, images.shape[2:])
