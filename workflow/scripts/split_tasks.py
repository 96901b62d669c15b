"""The examples of the source task, and the two halves of the target task."""

import numpy as np

from convbook.digits.results import Dataset
from convbook.digits.splitting import stratified
from convbook.transfer.results import TaskRows, Tasks


def main(dataset: Dataset, split_seed: int) -> Tasks:
    labels = dataset.examples.labels
    target = stratified(np.flatnonzero(labels >= 5), labels, 0.5, split_seed)
    return Tasks(TaskRows(np.flatnonzero(labels < 5), target.train, target.test))
