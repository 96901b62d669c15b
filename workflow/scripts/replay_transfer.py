"""The chapter's single transfer runs (D13 and D14), with its own order of random draws."""

import math

import pandas as pd
import torch

from convbook.cnn.net import HEAD, small_cnn
from convbook.cnn.settings import Cnn
from convbook.digits.results import Dataset
from convbook.digits.tasks import CLASSES, part
from convbook.training import plain
from convbook.transfer.results import SingleRuns, Tasks

SIZES = (20, 50, 100, 448)


def main(dataset: Dataset, tasks: Tasks, cnn: Cnn) -> SingleRuns:
    images, labels = part(dataset.examples, tasks.rows.target_train, CLASSES)
    test = part(dataset.examples, tasks.rows.target_test, CLASSES)
    torch.manual_seed(cnn.seed)
    source = small_cnn(cnn, CLASSES)
    plain.fit(source, *part(dataset.examples, tasks.rows.source), cnn, cnn.epochs)

    def run(claim: str, regime: str, rows: torch.Tensor) -> dict[str, object]:
        net = small_cnn(cnn, CLASSES)
        if regime == "frozen":
            net[:HEAD].load_state_dict(source[:HEAD].state_dict())
            net[:HEAD].requires_grad_(False)
        plain.fit(net, images[rows], labels[rows], cnn, cnn.epochs)
        return {
            "claim": claim,
            "regime": regime,
            "n_train": len(rows),
            "steps": cnn.epochs * math.ceil(len(rows) / cnn.batch_size),
            "parameters": plain.count_parameters(net),
            "accuracy": plain.accuracy(net, *test),
        }

    runs = [run("D13", regime, torch.arange(len(images))) for regime in ("frozen", "scratch")]
    for size in SIZES:
        torch.manual_seed(cnn.seed)
        rows = torch.randperm(len(images))[:size]
        runs += [run("D14", regime, rows) for regime in ("scratch", "frozen")]
    return SingleRuns(pd.DataFrame(runs))
