"""A block of seeds that train together."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch import nn

from convbook.cnn.settings import Training
from convbook.training.device import choose_device
from convbook.training.draws import Draws, seeded
from convbook.training.stack import Stack
from convbook.training.task import Task

Nets = Sequence[nn.Sequential]


class Block:
    """Seeds `number × size` onwards. A block is always whole, so more seeds are only more jobs."""

    def __init__(self, number: int, size: int, cnn: Training, device: str) -> None:
        self.seeds = range(number * size, (number + 1) * size)
        self.cnn, self.device = cnn, choose_device(device)

    def new(self, build: Callable[[], nn.Sequential], purpose: str) -> list[nn.Sequential]:
        return [seeded(build, seed, f"start of {purpose}") for seed in self.seeds]

    def steps_in_epochs(self, examples: int, epochs: int) -> int:
        return epochs * math.ceil(examples / self.cnn.batch_size)

    def train(
        self, nets: Nets, task: Task, stops: Iterable[int], purpose: str, rates: list | None = None
    ) -> dict[int, np.ndarray]:
        """Train the nets in place; return their test accuracies after each number of steps."""
        stack = Stack(nets, self.device)
        rates = rates or [self.cnn.learning_rate] * len(stack.parameters)
        draws = Draws(self.seeds, purpose)
        steps = stack.steps(task.train_x, task.train_y, draws, self.cnn.batch_size, rates)
        done, accuracies = 0, {}
        for stop in sorted(set(stops)):
            for _ in range(stop - done):
                next(steps)
            right = stack(task.test_x).argmax(2).cpu() == task.test_y
            done, accuracies[stop] = stop, right.mean(1, dtype=torch.float64).numpy()
        return accuracies

    def rows(
        self, accuracies: Iterable[float], steps: int, **common: object
    ) -> list[dict[str, object]]:
        pairs = zip(self.seeds, accuracies, strict=True)
        return [
            {**common, "seed": seed, "steps": steps, "accuracy": score} for seed, score in pairs
        ]
