"""One seed of transfer to a target that moves away from its source (D16, D17)."""

from functools import partial

import pandas as pd

from convbook.cnn.settings import Training
from convbook.digits.shuffling import shuffle_pixels
from convbook.training.runs import Repeat
from convbook.training.task import Task
from convbook.transfer import regimes
from convbook.transfer.settings import Fading, Tuning


def fade(
    repeat: Repeat, cnn: Training, target: Task, tuning: Tuning, fading: Fading
) -> pd.DataFrame:
    task = regimes.in_own_order(target, repeat.seed)
    taken = max(fading.sizes)
    # The positive control: the source learns the target's own classes, from other images.
    others = Task(task.train.take(slice(taken, None)), task.test)
    source = regimes.trained_source(repeat, cnn, others, tuning.steps)
    start = regimes.start_for(task, cnn, repeat.seed, "target")
    stops = {size: [tuning.steps] for size in fading.sizes}
    rows = []
    for share in fading.shuffled:
        moved = task.first(taken).through(partial(shuffle_pixels, seed=repeat.seed, share=share))
        runs = [
            *regimes.scratch(repeat, start, moved, stops),
            *regimes.frozen(repeat, start, moved, stops, source),
            *regimes.fine_tuned(repeat, start, moved, stops, source, tuning),
        ]
        rows += [{"shuffled": share, **run._asdict()} for run in runs]
    return pd.DataFrame(rows)
