"""One seed of the transfer sweep: every regime and control at every size, under each protocol."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from convbook.cnn.anatomy import Parts, parts_of
from convbook.cnn.settings import InEpochs
from convbook.training.runs import Repeat
from convbook.training.task import Labelled, Task
from convbook.transfer import regimes
from convbook.transfer.logistic import logistic
from convbook.transfer.regimes import Run, Stops
from convbook.transfer.results import SweepBlock
from convbook.transfer.settings import Sweep

CURVE_POINTS = 15


def source_task(source: Labelled) -> Task:
    """Nothing is read from a source's own score, so one example serves as its test."""
    return Task(source, source.take(slice(1)))


def fair_runs(
    repeat: Repeat, cnn: InEpochs, source: Parts, target: Task, stops: Stops, transfer: Sweep
) -> Iterator[Run]:
    start = regimes.start_for(target, cnn, repeat.seed, "target")
    shared = (repeat, start, regimes.in_own_order(target, repeat.seed), stops)
    yield from regimes.scratch(*shared)
    yield from regimes.frozen(*shared, source)
    yield from regimes.frozen(*shared, parts_of(start), name="random_frozen")
    yield from regimes.fine_tuned(*shared, source, transfer)


def chapters_runs(
    repeat: Repeat, cnn: InEpochs, source: Parts, target: Task, stops: Stops
) -> Iterator[Run]:
    start = regimes.start_for(target, cnn, repeat.seed, "target")
    shared = (repeat, start, regimes.in_own_order(target, repeat.seed, balanced=False), stops)
    yield from regimes.scratch(*shared)
    yield from regimes.frozen(*shared, source)


def sweep(
    repeat: Repeat, cnn: InEpochs, source: Labelled, target: Task, transfer: Sweep
) -> SweepBlock:
    source_steps = cnn.steps_in(cnn.epochs, len(source.labels))
    trained = regimes.trained_source(repeat, cnn, source_task(source), source_steps)

    # A protocol is a moment at which to stop, so one run serves both.
    in_epochs = {size: cnn.steps_in(cnn.epochs, size) for size in transfer.sizes}
    both = {size: {steps, transfer.steps} for size, steps in in_epochs.items()}
    watched = min(transfer.sizes, key=lambda size: abs(size - transfer.curve_size))
    curve = np.linspace(0, max(both[watched]), CURVE_POINTS).round().astype(int)
    often = {watched: both[watched] | set(curve.tolist())}
    fair = pd.DataFrame(fair_runs(repeat, cnn, trained, target, both | often, transfer))
    once = {size: {steps} for size, steps in in_epochs.items()}
    theirs = pd.DataFrame(chapters_runs(repeat, cnn, trained, target, once | often))
    balanced = regimes.in_own_order(target, repeat.seed)
    control = pd.DataFrame(
        Run("logistic", size, repeat.seed, 0, logistic(balanced.first(size)))
        for size in transfer.sizes
    )

    def after_epochs(runs: pd.DataFrame) -> pd.DataFrame:
        return runs[runs["steps"] == runs["n_train"].map(in_epochs)]

    protocols = {
        "epochs": pd.concat([after_epochs(fair), control]),
        "steps": pd.concat([fair[fair["steps"] == transfer.steps], control]),
        "chapter": after_epochs(theirs),
    }
    curves = pd.concat({"unbalanced": theirs, "balanced": fair}, names=["subsets"]).reset_index(0)
    runs = pd.concat(protocols, names=["protocol"]).reset_index(0)
    return SweepBlock(runs, curve=curves[curves["n_train"] == watched])
