"""The ways of training on a target task, for a whole block of seeds."""

from collections.abc import Iterator, Mapping
from copy import deepcopy

import numpy as np
from torch import nn

from convbook.cnn.net import HEAD, LAST_BLOCK, small_cnn
from convbook.digits.results import Examples
from convbook.digits.tasks import CLASSES, shared_task
from convbook.training.block import Block, Nets
from convbook.training.stack import Stack
from convbook.training.task import Task
from convbook.transfer.settings import Tuning


def new_nets(block: Block, purpose: str) -> list[nn.Sequential]:
    return block.new(lambda: small_cnn(block.cnn, CLASSES), purpose)


def trained_sources(block: Block, examples: Examples, rows: np.ndarray, epochs: int) -> Nets:
    """Each seed's net for the digits 0 to 4."""
    nets, task = new_nets(block, "source"), shared_task(examples, rows, rows, CLASSES)
    block.train(nets, task, [block.steps_in_epochs(len(rows), epochs)], "source")
    return nets


def cut(nets: Nets, start: int | None, stop: int | None) -> list[nn.Sequential]:
    return [nn.Sequential(*list(net)[start:stop]) for net in nets]


def compare(
    block: Block,
    backbones: Mapping[str, Nets],
    task: Task,
    stops: dict[int, set],
    tuning: Tuning | None = None,
) -> Iterator[dict[str, object]]:
    """Rows for scratch, each frozen backbone and fine-tuning if asked, at each size and stop.

    The regimes share a seed's subset, start and batches. Whatever is frozen is computed once.
    """
    sources = backbones["frozen"]
    features = {
        regime: task.through(Stack(cut(nets, None, HEAD), block.device))
        for regime, nets in backbones.items()
    }
    early_maps = task.through(Stack(cut(sources, None, LAST_BLOCK), block.device))
    starts = new_nets(block, "target")

    def fine_tune(size: int, steps: set[int], tuning: Tuning) -> dict[int, np.ndarray]:
        wait, nets = tuning.head_steps, deepcopy(cut(starts, HEAD, None))
        early = {min(step, wait) for step in steps}
        scores = block.train(nets, features["frozen"].first(size), early, "target")
        last_blocks = deepcopy(cut(sources, LAST_BLOCK, HEAD))
        nets = [last + head for last, head in zip(last_blocks, nets, strict=True)]
        rates = [tuning.tuning_rate, block.cnn.learning_rate]
        late = {step - wait for step in steps if step > wait}
        tuned = block.train(nets, early_maps.first(size), late, "tuning", rates)
        return {step: scores[step] if step <= wait else tuned[step - wait] for step in steps}

    for size, steps in stops.items():
        results = {"scratch": block.train(deepcopy(starts), task.first(size), steps, "target")}
        for regime, frozen in features.items():
            heads = deepcopy(cut(starts, HEAD, None))
            results[regime] = block.train(heads, frozen.first(size), steps, "target")
        if tuning:
            results["fine_tuned"] = fine_tune(size, steps, tuning)
        for regime, scores in results.items():
            for step in sorted(steps):
                yield from block.rows(scores[step], regime=regime, n_train=size, steps=step)
        print(f"seeds {block.seeds[0]} to {block.seeds[-1]}: {size} examples done")
