"""The ways of training on a target task. They share a seed's subset and start."""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np
from torch import nn

from convbook.cnn.anatomy import Parts, new_net, parts_of
from convbook.cnn.settings import Layers
from convbook.training.draws import nested_order, stream
from convbook.training.plain import at_rate, outputs, seeded
from convbook.training.runs import Repeat
from convbook.training.task import Task
from convbook.transfer.settings import Tuning

Stops = Mapping[int, Collection[int]]  # for each size, the steps after which to test


class Run(NamedTuple):
    regime: str
    n_train: int
    seed: int
    steps: int
    accuracy: float


def start_for(task: Task, cnn: Layers, seed: int, purpose: str) -> nn.Sequential:
    return seeded(partial(new_net, cnn, task.classes, task.shape), seed, f"start of {purpose}")


def trained_source(repeat: Repeat, cnn: Layers, task: Task, steps: int) -> Parts:
    net = start_for(task, cnn, repeat.seed, "source")
    repeat.train(net, task, [steps], "source")
    return parts_of(net)


def in_own_order(task: Task, seed: int, balanced: bool = True) -> Task:
    """The first n training examples of this are the seed's subset of size n."""
    strata = task.train.labels if balanced else np.zeros(len(task.train.labels))
    return Task(task.train.take(nested_order(strata, stream(seed, "subsets"))), task.test)


def _runs(repeat: Repeat, regime: str, size: int, accuracies: dict[int, float]) -> Iterator[Run]:
    return (
        Run(regime, size, repeat.seed, steps, accuracies[steps]) for steps in sorted(accuracies)
    )


def scratch(repeat: Repeat, start: nn.Sequential, task: Task, stops: Stops) -> Iterator[Run]:
    for size, steps in stops.items():
        accuracies = repeat.train(deepcopy(start), task.first(size), steps, "target")
        yield from _runs(repeat, "scratch", size, accuracies)


def frozen(
    repeat: Repeat,
    start: nn.Sequential,
    task: Task,
    stops: Stops,
    source: Parts,
    name: str = "frozen",
) -> Iterator[Run]:
    """A new head. The backbone never changes, so its features are computed once."""
    features = task.first(max(stops)).through(partial(outputs, source.backbone))
    for size, steps in stops.items():
        head = deepcopy(parts_of(start).head)
        yield from _runs(
            repeat, name, size, repeat.train(head, features.first(size), steps, "target")
        )


def fine_tuned(
    repeat: Repeat, start: nn.Sequential, task: Task, stops: Stops, source: Parts, tuning: Tuning
) -> Iterator[Run]:
    """A new head alone at first, and then with the backbone's last block, by a new optimiser."""
    early_maps = task.first(max(stops)).through(partial(outputs, source.early))
    features = early_maps.through(partial(outputs, source.last_block))
    wait = tuning.head_steps
    for size, steps in stops.items():
        head = deepcopy(parts_of(start).head)
        alone = repeat.train(head, features.first(size), {min(n, wait) for n in steps}, "target")
        block = deepcopy(source.last_block)
        rates = at_rate(block, tuning.tuning_rate) | at_rate(head, repeat.optimiser.learning_rate)
        later = {n - wait for n in steps if n > wait}
        together = repeat.train(block + head, early_maps.first(size), later, "tuning", rates)
        accuracies = {n: alone[n] if n <= wait else together[n - wait] for n in steps}
        yield from _runs(repeat, "fine_tuned", size, accuracies)
