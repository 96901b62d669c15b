"""One repeat of some regimes' learning curves."""

import time
from collections.abc import Callable, Sequence

import numpy as np
import torch

from convbook.study.regimes import Examples, Fitted
from convbook.study.results import Runs, Used
from convbook.study.split import curve_sizes
from convbook.training.draws import nested_order, stream

Regime = Callable[[Examples, int], Fitted]


def learning_curves(regimes: Sequence[Regime], used: Used, most_sizes: int, seed: int) -> Runs:
    train, val, test = (Examples.of(used.part(split)) for split in ("train", "val", "test"))
    order = nested_order(train.labels.numpy(), stream(seed, "subsets"))
    torch.optim.AdamW([torch.zeros(1)])  # its first use imports for seconds, which is no run's time
    runs = []
    for regime in regimes:
        for size in curve_sizes(len(order), len(used.classes), most_sizes):
            began = time.perf_counter()
            fitted = regime(train.take(order[:size]), seed)
            seconds = time.perf_counter() - began
            right = [fitted.scores(part.rows).argmax(1) == part.labels for part in (val, test)]
            runs.append((regime.__name__, size, seed, fitted.steps, seconds, *right))
            print(f"{regime.__name__}, repeat {seed}: {size:,} images done")
    return Runs(*map(np.array, zip(*runs, strict=True)))
