"""The trainers against their peers, on one core. Each case yields rows of bench.csv."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import peers
import torch
from timing import line, script, timed

from convbook.basics import Record, Settings
from convbook.digits.net import small_cnn
from convbook.digits.regimes import compare, new_nets, trained_sources
from convbook.digits.tasks import shared_task, target_task
from convbook.duck import net
from convbook.duck.drawing import read_drawing
from convbook.pipeline.places import PROJECT
from convbook.training.block import Block
from convbook.training.task import Task


def duck(config: Settings) -> Iterator[Record]:
    scene = read_drawing(PROJECT / "config" / "duck.txt", config["duck"]["shades"])
    starts, steps, rate = 16, config["marking"]["steps"], config["marking"]["usual_step_size"]

    def ours(starts: int) -> float:
        right = [net.train(scene, start, rate, steps)["right"][-1] for start in range(starts)]
        return float(np.median(right)) / scene["mask"].size

    ours(1)  # compile, or load from the cache
    peers.duck(scene, 1, 1, rate, together=True)
    mine = timed(partial(ours, starts))
    for peer in ("plain", "vmap"):
        theirs = timed(partial(peers.duck, scene, starts, steps, rate, together=peer == "vmap"))
        yield line(f"duck, {starts} starts", peer, mine, theirs)


def _train(
    task: Task, cnn: Settings, seeds: int, kind: type[Block], size: int, device: str = "cpu"
) -> float:
    scores = []
    for number in range(seeds // size):
        block = kind(number, size, cnn, device)
        steps = block.steps_in_epochs(task.train_x.shape[1])
        nets = block.new(partial(small_cnn, cnn, 10, task.train_x.shape[-1]), "digits")
        scores.append(block.train(nets, task, [steps], "digits")[steps])
    return float(np.mean(scores))


def _cnn(case: str, task: Task, cnn: Settings, seeds: int, config: Settings) -> Iterator[Record]:
    size, train = config["seeds_per_job"], partial(_train, task, cnn, seeds)
    for kind in (Block, peers.VmapBlock):  # first calls import and plan
        _train(task, cnn | {"epochs": 1}, size, kind, size)
    mine = timed(partial(train, Block, size))
    yield line(case, "plain", mine, timed(partial(train, peers.PlainBlock, size)))
    yield line(
        case, "vmap", mine, min(timed(partial(train, peers.VmapBlock, n)) for n in {size, seeds})
    )


def cnn(config: Settings) -> Iterator[Record]:
    task = shared_task(script("split_digits")(config["digits"])["digits"], "train", "test")
    yield from _cnn("cnn, 20 seeds", task, config["cnn"], 20, config)
    large = task.through(
        lambda x: torch.nn.functional.interpolate(x[0], size=28, mode="bilinear")[None]
    )
    other = config["cnn"] | {"widths": [12, 20], "epochs": 4}
    yield from _cnn("other shape: 28×28, widths 12 and 20", large, other, 10, config)


def sweep(config: Settings) -> Iterator[Record]:
    digits, transfer = script("split_digits")(config["digits"])["digits"], config["transfer"]

    def run(kind: type[Block], regimes: Callable) -> float:
        block = kind(0, config["seeds_per_job"], config["cnn"], "cpu")
        sources = trained_sources(block, digits)
        backbones = {"frozen": sources, "random_frozen": new_nets(block, "target")}
        stops = {n: {block.steps_in_epochs(n), transfer["steps"]} for n in transfer["sizes"]}
        rows = regimes(block, backbones, target_task(digits, block.seeds), stops, transfer)
        return float(np.mean([row["accuracy"] for row in rows]))

    mine, case = timed(partial(run, Block, compare)), f"sweep, {config['seeds_per_job']} seeds"
    for peer, kind in {"plain": peers.PlainBlock, "vmap": peers.VmapBlock}.items():
        yield line(case, peer, mine, timed(partial(run, kind, peers.compare_uncached)))
    yield line(
        case, "vmap, given our cached features", mine, timed(partial(run, peers.VmapBlock, compare))
    )


def gpu(config: Settings) -> Iterator[Record]:
    """The stacked trainer on CUDA. Its peer is itself on one core, with the same seeds."""
    task = shared_task(script("split_digits")(config["digits"])["digits"], "train", "test")

    def train(device: str, size: int, epochs: int = config["cnn"]["epochs"]) -> float:
        cnn = config["cnn"] | {"epochs": epochs}
        return _train(task, cnn, 200, Block, size, device)

    train("cuda", 200, epochs=1)
    on_cpu = timed(partial(train, "cpu", config["seeds_per_job"]))
    for size in (config["seeds_per_job"], 200):
        yield line(
            f"gpu: 200 seeds, {size} at once",
            "one core",
            timed(partial(train, "cuda", size)),
            on_cpu,
        )
