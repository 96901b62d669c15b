"""The digits as tensors, and the change that moves them away from themselves."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from convbook.digits.results import Examples
from convbook.training.draws import nested_order, stream
from convbook.training.task import Task

CLASSES = 5  # in the source task, and in the target task


def part(examples: Examples, rows: np.ndarray, classes: int = 10) -> tuple[Tensor, Tensor]:
    """Images and labels. With five classes, the digits 5 to 9 become 0 to 4."""
    return torch.from_numpy(examples.images[rows]), torch.tensor(examples.labels[rows] % classes)


def shared_task(examples: Examples, train: np.ndarray, test: np.ndarray, classes: int = 10) -> Task:
    parts = (part(examples, rows[None], classes) for rows in (train, test))
    return Task(*(tensor for pair in parts for tensor in pair))


def target_task(
    examples: Examples,
    pool: np.ndarray,
    test_rows: np.ndarray,
    seeds: Sequence[int],
    stratified: bool = True,
) -> Task:
    """Digits 5 to 9, in each seed's own order: its first n examples are its subset of size n."""
    strata = examples.labels[pool] if stratified else np.zeros(len(pool))
    orders = [nested_order(strata, stream(seed, "subsets")) for seed in seeds]
    test = part(examples, test_rows[None], CLASSES)
    return Task(*part(examples, pool[np.stack(orders)], CLASSES), *test)


def shuffle_pixels(images: Tensor, seeds: Sequence[int], share: float) -> Tensor:
    """Move a share of the pixels to each other's places, alike in all of a seed's images."""
    places = np.tile(np.arange(images[0, 0].numel()), (len(seeds), 1))
    for row, seed in zip(places, seeds, strict=True):
        moved = stream(seed, "pixels").permutation(len(row))[: round(share * len(row))]
        row[moved] = np.roll(moved, 1)
    flat = images.flatten(2).take_along_dim(torch.from_numpy(places)[:, None], dim=2)
    return flat.unflatten(2, images.shape[2:])
