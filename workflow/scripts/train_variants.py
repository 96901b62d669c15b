"""One block of seeds of the CNN, with and without pooling or geometry (D5, D8, D12)."""

from functools import partial

import numpy as np
import pandas as pd

from convbook.cnn.net import dense_net, small_cnn, strided_cnn
from convbook.cnn.results import Filters, VariantBlock
from convbook.cnn.settings import InEpochs
from convbook.digits.results import Dataset, Split
from convbook.digits.tasks import shared_task, shuffle_pixels
from convbook.training.block import Block, Nets
from convbook.training.plain import count_parameters


def first_filters(nets: Nets) -> np.ndarray:
    return np.stack([net.state_dict()["0.weight"][:, 0].cpu().numpy() for net in nets])


def main(
    dataset: Dataset, split: Split, block: int, seeds_per_job: int, cnn: InEpochs, device: str
) -> VariantBlock:
    seeds = Block(block, seeds_per_job, cnn, device)
    intact = shared_task(dataset.examples, split.rows.train, split.rows.test)
    shuffled = intact.through(partial(shuffle_pixels, seeds=seeds.seeds, share=1))
    steps, rows = seeds.steps_in_epochs(len(split.rows.train), cnn.epochs), []
    for variant, build, task in [
        ("cnn", small_cnn, intact),
        ("cnn_shuffled", small_cnn, shuffled),
        ("strided", strided_cnn, intact),
        ("dense", dense_net, intact),
        ("dense_shuffled", dense_net, shuffled),
    ]:
        nets = seeds.new(partial(build, cnn, 10), "digits")
        if variant == "cnn":
            untrained, cnns = first_filters(nets), nets
        accuracies = seeds.train(nets, task, [steps], "digits")[steps]
        rows += seeds.rows(accuracies, steps, variant=variant, parameters=count_parameters(nets[0]))
        print(f"seeds {seeds.seeds[0]} to {seeds.seeds[-1]}: {variant} done")
    return VariantBlock(pd.DataFrame(rows), Filters(untrained, first_filters(cnns)))
