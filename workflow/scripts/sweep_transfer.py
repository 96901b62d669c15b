"""One block of seeds of the transfer sweep: every regime and control at every size."""

from functools import partial

import numpy as np
import pandas as pd

from convbook.cnn.settings import InEpochs
from convbook.digits.results import Dataset
from convbook.digits.tasks import target_task
from convbook.training.block import Block
from convbook.transfer.logistic import logistic
from convbook.transfer.regimes import compare, new_nets, trained_sources
from convbook.transfer.results import SweepBlock, Tasks
from convbook.transfer.settings import Transfer


def main(
    dataset: Dataset,
    tasks: Tasks,
    block: int,
    seeds_per_job: int,
    cnn: InEpochs,
    transfer: Transfer,
    device: str,
) -> SweepBlock:
    seeds = Block(block, seeds_per_job, cnn, device)
    sources = trained_sources(seeds, dataset.examples, tasks.rows.source, cnn.epochs)

    # A protocol is a moment at which to stop, so one run serves both.
    sizes = transfer.sizes
    in_epochs = {n: {seeds.steps_in_epochs(n, cnn.epochs)} for n in sizes}
    watched = min(sizes, key=lambda n: abs(n - transfer.curve_size))
    curve = np.linspace(0, max(transfer.steps, *in_epochs[watched]), 15).round().astype(int)
    stops = {n: in_epochs[n] | {transfer.steps} for n in sizes}
    stops[watched] |= set(curve.tolist())

    balanced, unbalanced = (
        target_task(
            dataset.examples, tasks.rows.target_train, tasks.rows.target_test, seeds.seeds, even
        )
        for even in (True, False)
    )
    backbones = {"frozen": sources, "random_frozen": new_nets(seeds, "target")}
    fair = pd.DataFrame(compare(seeds, backbones, balanced, stops, transfer))
    few_stops = in_epochs | {watched: stops[watched]}
    theirs = pd.DataFrame(compare(seeds, {"frozen": sources}, unbalanced, few_stops))
    control = pd.DataFrame(
        row
        for n in sizes
        for row in seeds.rows(logistic(balanced.first(n)), regime="logistic", n_train=n, steps=0)
    )

    def after_epochs(runs: pd.DataFrame) -> pd.DataFrame:
        return runs[
            runs.steps == runs.n_train.map(partial(seeds.steps_in_epochs, epochs=cnn.epochs))
        ]

    runs = {
        "epochs": pd.concat([after_epochs(fair), control]),
        "steps": pd.concat([fair[fair.steps == transfer.steps], control]),
        "chapter": after_epochs(theirs),
    }
    curves = pd.concat({"unbalanced": theirs, "balanced": fair}, names=["subsets"]).reset_index(0)
    return SweepBlock(
        runs=pd.concat(runs, names=["protocol"]).reset_index(0),
        curve=curves[curves.n_train == watched],
    )
