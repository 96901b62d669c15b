"""One block of seeds of the transfer sweep (D15)."""

import pandas as pd

from convbook.cnn.settings import InEpochs
from convbook.digits.results import Dataset
from convbook.training.results import Trainers
from convbook.training.runs import Repeat, seeds_of
from convbook.transfer.results import SweepBlock, Tasks
from convbook.transfer.settings import Sweep
from convbook.transfer.sizes import check_sweep
from convbook.transfer.sweep import sweep


def main(
    dataset: Dataset,
    tasks: Tasks,
    trainers: Trainers,
    block: int,
    seeds_per_job: int,
    cnn: InEpochs,
    transfer: Sweep,
    device: str,
) -> SweepBlock:
    source = dataset.examples.labelled(tasks.rows.source)
    target = tasks.rows.target(dataset.examples)
    check_sweep(transfer.sizes, target.train.labels)
    each = []
    for seed in seeds_of(block, seeds_per_job):
        each.append(sweep(Repeat(seed, cnn, device, trainers.agree), cnn, source, target, transfer))
        print(f"seed {seed} done")
    return SweepBlock(pd.concat(one.runs for one in each), pd.concat(one.curve for one in each))
