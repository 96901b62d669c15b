"""One block of seeds of transfer to a target that moves away from its source (D16, D17)."""

import pandas as pd

from convbook.cnn.settings import Training
from convbook.digits.results import Dataset
from convbook.training.results import Trainers
from convbook.training.runs import Repeat, seeds_of
from convbook.transfer.fading import fade
from convbook.transfer.results import FadingBlock, Tasks
from convbook.transfer.settings import Fading, Tuning
from convbook.transfer.sizes import check_fading


def main(
    dataset: Dataset,
    tasks: Tasks,
    trainers: Trainers,
    block: int,
    seeds_per_job: int,
    cnn: Training,
    transfer: Tuning,
    fading: Fading,
    device: str,
) -> FadingBlock:
    target = tasks.rows.target(dataset.examples)
    check_fading(fading.sizes, target.train.labels)
    each = []
    for seed in seeds_of(block, seeds_per_job):
        each.append(fade(Repeat(seed, cnn, device, trainers.agree), cnn, target, transfer, fading))
        print(f"seed {seed} done")
    return FadingBlock(pd.concat(each))
