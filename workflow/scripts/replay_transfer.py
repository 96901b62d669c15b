"""The chapter's single transfer runs."""

from convbook.cnn.settings import Cnn
from convbook.digits.results import Dataset
from convbook.transfer.replay import replay
from convbook.transfer.results import SingleRuns, Tasks


def main(dataset: Dataset, tasks: Tasks, cnn: Cnn) -> SingleRuns:
    source = dataset.examples.labelled(tasks.rows.source)
    return SingleRuns(replay(source, tasks.rows.target(dataset.examples), cnn))
