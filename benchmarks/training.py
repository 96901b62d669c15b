"""The trainers against their peers, on one core. Each case yields rows of bench.csv."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import peers
import torch
from sklearn.datasets import load_digits
from timing import Row, beside, timed

from convbook.cnn.settings import Cnn
from convbook.digits.results import Examples
from convbook.digits.splitting import stratified
from convbook.duck import net
from convbook.duck.drawing import read_drawing
from convbook.pipeline.places import PROJECT
from convbook.pipeline.schema import Config
from convbook.training.runs import Repeat
from convbook.training.task import Task
from convbook.transfer import regimes
from convbook.transfer.sweep import fair_runs, source_task
from convbook.transfer.tasks import split_tasks

STARTS = 16


def _digits(side: int = 8) -> Examples:
    digits = load_digits()
    images = torch.tensor(digits.images[:, None] / 16).float()
    scaled = torch.nn.functional.interpolate(images, size=side, mode="bilinear").numpy()
    return Examples(scaled, digits.target, digits.target_names.astype(str), True, len(images), 0)


def _whole_task(config: Config, side: int = 8) -> Task:
    examples = _digits(side)
    rows = stratified(examples, np.arange(examples.found), config.digits.test_share, seed=0)
    return examples.task(rows.train, rows.test)


def duck(config: Config) -> Iterator[Row]:
    scene = read_drawing(PROJECT / "config" / "duck.txt", config.duck.shades)
    steps = config.marking.steps
    rate = config.marking.usual_step_size

    def ours(starts: int) -> float:
        runs = (net.train(scene, net.random_start(seed), rate, steps) for seed in range(starts))
        right = [run.right[-1] for run in runs]
        return float(np.median(right)) / scene.mask.size

    ours(1)  # compile, or load from the cache
    peers.duck(scene, 1, 1, rate, together=True)
    mine = timed(partial(ours, STARTS))
    for peer in ("plain", "vmap"):
        theirs = timed(partial(peers.duck, scene, STARTS, steps, rate, together=peer == "vmap"))
        yield beside(f"duck, {STARTS} starts", peer, mine, theirs)


def _against_peers(
    case: str,
    seeds: int,
    ours: Callable[[int], float],
    theirs: Callable[[peers.Trainer, range], float],
) -> Iterator[Row]:
    """vmap gets the better of two ways: all the seeds at once, or half of them at a time."""

    def in_blocks(trainer: peers.Trainer, size: int) -> float:
        blocks = (range(first, first + size) for first in range(0, seeds, size))
        return float(np.mean([theirs(trainer, block) for block in blocks]))

    ours(0)  # first calls import, plan and compile
    theirs(peers.all_at_once, range(1))
    for peer, trainer, sizes in (
        ("plain", peers.one_by_one, [seeds]),
        ("vmap", peers.all_at_once, [seeds, seeds // 2]),
    ):
        mine = timed(lambda: float(np.mean([ours(seed) for seed in range(seeds)])))
        yield beside(case, peer, mine, min(timed(partial(in_blocks, trainer, n)) for n in sizes))


def _our_cnn(task: Task, cnn: Cnn, device: str, seed: int) -> float:
    steps = cnn.steps_in(cnn.epochs, len(task.train.labels))
    start = regimes.start_for(task, cnn, seed, "digits")
    return Repeat(seed, cnn, device).train(start, task, [steps], "digits")[steps]


def _cnn(case: str, task: Task, cnn: Cnn, seeds: int) -> Iterator[Row]:
    def theirs(train: peers.Trainer, block: range) -> float:
        nets = [regimes.start_for(task, cnn, seed, "digits") for seed in block]
        steps = cnn.steps_in(cnn.epochs, len(task.train.labels))
        return train(nets, [task] * len(nets), [steps], cnn, {})[0]

    return _against_peers(case, seeds, partial(_our_cnn, task, cnn, "cpu"), theirs)


def cnn(config: Config) -> Iterator[Row]:
    yield from _cnn("cnn, 20 seeds", _whole_task(config), config.cnn, 20)
    for side, widths in ((28, [12, 20]), (19, [40, 9])):
        other = config.cnn.model_copy(update={"widths": widths, "epochs": 4})
        case = f"other shape: {side}×{side}, widths {widths[0]} and {widths[1]}"
        yield from _cnn(case, _whole_task(config, side), other, 10)


def sweep(config: Config) -> Iterator[Row]:
    cnn = config.cnn
    examples = _digits()
    rows = split_tasks(examples, config.transfer, seed=0)
    source = source_task(examples.labelled(rows.source))
    target = rows.target(examples)
    stops = {n: {cnn.steps_in(cnn.epochs, n), config.transfer.steps} for n in config.transfer.sizes}

    def ours(seed: int) -> float:
        repeat = Repeat(seed, cnn, "cpu")
        trained = regimes.trained_source(
            repeat, cnn, source, cnn.steps_in(cnn.epochs, len(rows.source))
        )
        runs = fair_runs(repeat, cnn, trained, target, stops, config.transfer)
        return float(np.mean([run.accuracy for run in runs]))

    def theirs(train: peers.Trainer, block: range) -> float:
        return float(np.mean(list(peers.sweep(train, block, source, target, cnn, config.transfer))))

    return _against_peers("sweep, 10 seeds", 10, ours, theirs)


def gpu(config: Config) -> Iterator[Row]:
    """The general path on CUDA, against the tuned path on one core."""

    def train(device: str, seeds: int) -> float:
        return float(np.mean([_our_cnn(task, config.cnn, device, seed) for seed in range(seeds)]))

    task = _whole_task(config)
    for device in ("cuda", "cpu"):
        train(device, 1)
    on_gpu, on_cpu = (timed(partial(train, device, 20)) for device in ("cuda", "cpu"))
    yield beside("gpu: 20 seeds", "one core", on_gpu, on_cpu)
