"""The examples of the source task, and the two halves of the target task."""

from convbook.digits.results import Dataset
from convbook.transfer.results import Tasks
from convbook.transfer.settings import Classes
from convbook.transfer.tasks import split_tasks


def main(dataset: Dataset, transfer: Classes, split_seed: int) -> Tasks:
    return Tasks(split_tasks(dataset.examples, transfer, split_seed))
