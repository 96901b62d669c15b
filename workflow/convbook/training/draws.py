"""Random draws that depend on a member's own seed and on nothing else."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

T = TypeVar("T")


def stream(seed: int, purpose: str) -> np.random.Generator:
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def seeded(build: Callable[[], T], seed: int, purpose: str) -> T:
    """Build something that draws from torch's global generator, such as a new net."""
    torch.default_generator.manual_seed(int(stream(seed, purpose).integers(2**63)))
    return build()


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


class Draws:
    """The batch orders and dropout masks of several members."""

    def __init__(self, seeds: Sequence[int], purpose: str) -> None:
        self.streams = [stream(seed, f"batches of {purpose}") for seed in seeds]

    def batches(self, examples: int, batch_size: int) -> Iterator[Tensor]:
        """Endless (member, example) indices: each epoch is one shuffle, its short batch kept."""
        while True:
            orders = np.stack([rng.permutation(examples) for rng in self.streams])
            yield from torch.from_numpy(orders).split(batch_size, dim=1)

    def keep(self, examples: int, features: int, dropout: float) -> Tensor:
        """A (member, example, feature) mask. Raw 16-bit draws cost a tenth of `bernoulli`."""
        count = examples * features
        raw = np.stack([rng.bit_generator.random_raw(-(-count // 4)) for rng in self.streams])
        kept = raw.view(np.uint16)[:, :count] >= round(dropout * 2**16)
        return torch.from_numpy(kept.view(np.uint8)).view(-1, examples, features)
