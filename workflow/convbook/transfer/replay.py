"""The chapter's single transfer runs (D13 and D14), with its own order of random draws."""

from functools import partial

import numpy as np
import pandas as pd
import torch

from convbook.cnn.anatomy import new_net, parts_of
from convbook.cnn.settings import Cnn
from convbook.training import plain
from convbook.training.task import Labelled, Task

FEW = (20, 50, 100)  # the chapter's sizes, besides all the examples
COLUMNS = ["claim", "regime", "n_train", "steps", "parameters", "accuracy"]


def replay(source: Labelled, target: Task, cnn: Cnn) -> pd.DataFrame:
    torch.manual_seed(cnn.seed)
    source_net = new_net(cnn, source.labels.max() + 1, target.shape)
    plain.fit(source_net, source, cnn, cnn.epochs)
    features = target.through(partial(plain.outputs, parts_of(source_net).backbone))

    def run(claim: str, regime: str, rows: np.ndarray) -> tuple:
        whole = new_net(cnn, target.classes, target.shape)  # even to use only its head
        net, task = (parts_of(whole).head, features) if regime == "frozen" else (whole, target)
        plain.fit(net, task.train.take(rows), cnn, cnn.epochs)
        accuracy = plain.accuracy(plain.outputs(net, task.test.inputs), task.test.labels)
        steps = cnn.steps_in(cnn.epochs, len(rows))
        return claim, regime, len(rows), steps, plain.count_parameters(net), accuracy

    everything = len(target.train.labels)
    runs = [run("D13", regime, np.arange(everything)) for regime in ("frozen", "scratch")]
    for size in [*(size for size in FEW if size < everything), everything]:
        torch.manual_seed(cnn.seed)
        rows = torch.randperm(everything)[:size].numpy()
        runs += [run("D14", regime, rows) for regime in ("scratch", "frozen")]
    return pd.DataFrame(runs, columns=COLUMNS)
