"""The chapter's single transfer runs (D13 and D14), with its own order of random draws."""

import math

import pandas as pd
import torch

from convbook.basics import Arrays, Outputs, Record, Settings
from convbook.digits.net import HEAD, small_cnn
from convbook.digits.tasks import CLASSES, part
from convbook.training import plain

SIZES = (20, 50, 100, 448)


def main(digits: Arrays, cnn: Settings) -> Outputs:
    images, labels = part(digits, digits["target_train"], CLASSES)
    test = part(digits, digits["target_test"], CLASSES)
    torch.manual_seed(cnn["seed"])
    source = small_cnn(cnn, CLASSES)
    plain.fit(source, *part(digits, digits["source"]), cnn)

    def run(claim: str, regime: str, rows: torch.Tensor) -> Record:
        net = small_cnn(cnn, CLASSES)
        if regime == "frozen":
            net[:HEAD].load_state_dict(source[:HEAD].state_dict())
            net[:HEAD].requires_grad_(False)
        plain.fit(net, images[rows], labels[rows], cnn)
        return {
            "claim": claim,
            "regime": regime,
            "n_train": len(rows),
            "steps": cnn["epochs"] * math.ceil(len(rows) / cnn["batch_size"]),
            "parameters": plain.count_parameters(net),
            "accuracy": plain.accuracy(net, *test),
        }

    runs = [run("D13", regime, torch.arange(len(images))) for regime in ("frozen", "scratch")]
    for size in SIZES:
        torch.manual_seed(cnn["seed"])
        rows = torch.randperm(len(images))[:size]
        runs += [run("D14", regime, rows) for regime in ("scratch", "frozen")]
    return {"runs": pd.DataFrame(runs)}
