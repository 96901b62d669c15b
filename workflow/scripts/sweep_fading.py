"""One block of seeds of transfer to a target that moves away from its source (D16, D17)."""

from functools import partial

import pandas as pd

from convbook.cnn.settings import Training
from convbook.digits.results import Dataset
from convbook.digits.tasks import shuffle_pixels, target_task
from convbook.training.block import Block
from convbook.transfer.regimes import compare, new_nets
from convbook.transfer.results import FadingBlock, Tasks
from convbook.transfer.settings import Fading, Tuning


def main(
    dataset: Dataset,
    tasks: Tasks,
    block: int,
    seeds_per_job: int,
    cnn: Training,
    transfer: Tuning,
    fading: Fading,
    device: str,
) -> FadingBlock:
    seeds = Block(block, seeds_per_job, cnn, device)
    task, taken = (
        target_task(dataset.examples, tasks.rows.target_train, tasks.rows.target_test, seeds.seeds),
        max(fading.sizes),
    )
    # The positive control: the source learns the target's own classes, from other images.
    others = task._replace(train_x=task.train_x[:, taken:], train_y=task.train_y[:, taken:])
    sources = new_nets(seeds, "source")
    seeds.train(sources, others, [transfer.steps], "source")
    stops, runs = {n: {transfer.steps} for n in fading.sizes}, []
    for share in fading.shuffled:
        moved = task.first(taken).through(partial(shuffle_pixels, seeds=seeds.seeds, share=share))
        rows = compare(seeds, {"frozen": sources}, moved, stops, transfer)
        runs += [{"shuffled": share, **row} for row in rows]
    return FadingBlock(pd.DataFrame(runs))
