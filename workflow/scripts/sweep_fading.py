"""One block of seeds of transfer to a target that moves away from its source (D16, D17)."""

from functools import partial

import pandas as pd

from convbook.basics import Arrays, Outputs, Settings
from convbook.digits.regimes import compare, new_nets
from convbook.digits.tasks import shuffle_pixels, target_task
from convbook.training.block import Block


def main(
    digits: Arrays, block: str, size: int, cnn: Settings, fading: Settings, device: str
) -> Outputs:
    seeds = Block(int(block), size, cnn, device)
    task, taken = target_task(digits, seeds.seeds), max(fading["sizes"])
    # The positive control: the source learns the target's own classes, from other images.
    others = task._replace(train_x=task.train_x[:, taken:], train_y=task.train_y[:, taken:])
    sources = new_nets(seeds, "source")
    seeds.train(sources, others, [fading["steps"]], "source")
    stops, runs = {n: {fading["steps"]} for n in fading["sizes"]}, []
    for share in fading["shuffled"]:
        moved = task.first(taken).through(partial(shuffle_pixels, seeds=seeds.seeds, share=share))
        rows = compare(seeds, {"frozen": sources}, moved, stops, fading)
        runs += [{"shuffled": share, **row} for row in rows]
    return {"runs": pd.DataFrame(runs)}
