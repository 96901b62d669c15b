"""Random draws that depend on a run's own seed and on nothing else."""

import math
import zlib
from typing import NamedTuple

import numpy as np


def stream(seed: int, purpose: str) -> np.random.Generator:
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def nested_order(labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random order in which every beginning holds the classes in proportion.

    One example of each class comes first, so that even a rare class is in the smallest subset.
    """
    shuffled = rng.permutation(len(labels))
    progress = np.empty(len(labels))
    for label in np.unique(labels):
        members = labels[shuffled] == label
        progress[members] = np.arange(members.sum()) / members.sum()
    return shuffled[np.argsort(progress, kind="stable")]


class Batches(NamedTuple):
    rows: np.ndarray  # (batch, example); a short batch leaves its end unused
    sizes: np.ndarray


class Shuffler:
    """Endless batches: each epoch is one shuffle, and its short last batch is kept."""

    def __init__(self, examples: int, batch_size: int, rng: np.random.Generator) -> None:
        self.examples = examples
        self.batch_size = min(batch_size, examples)
        self.per_epoch = math.ceil(examples / self.batch_size)
        self.rng = rng
        self.waiting = self._epochs(0)

    def take(self, count: int) -> Batches:
        missing = max(0, count - len(self.waiting.sizes))
        more = self._epochs(math.ceil(missing / self.per_epoch))
        rows, sizes = map(np.concatenate, zip(self.waiting, more, strict=True))
        self.waiting = Batches(rows[count:], sizes[count:])
        return Batches(rows[:count], sizes[:count])

    def _epochs(self, count: int) -> Batches:
        orders = np.zeros((count, self.per_epoch * self.batch_size), np.intp)
        in_order = np.tile(np.arange(self.examples), (count, 1))
        orders[:, : self.examples] = self.rng.permuted(in_order, axis=1)
        left = np.arange(self.examples, 0, -self.batch_size)  # before each batch of an epoch
        sizes = np.tile(np.minimum(left, self.batch_size), count)
        return Batches(orders.reshape(-1, self.batch_size), sizes)
