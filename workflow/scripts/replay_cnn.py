"""The chapter's single run of the CNN."""

from convbook.cnn.replay import replay
from convbook.cnn.results import SingleRun
from convbook.cnn.settings import Cnn
from convbook.digits.results import Dataset, Split


def main(dataset: Dataset, split: Split, cnn: Cnn) -> SingleRun:
    return replay(dataset.examples, split.rows, cnn)
