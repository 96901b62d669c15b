"""Stop before any training if the target task cannot give the sizes that are asked for."""

from convbook.digits.results import Dataset
from convbook.transfer.results import Checked, Tasks
from convbook.transfer.sizes import check_fading, check_sweep


def main(
    dataset: Dataset, tasks: Tasks, transfer_sizes: list[int], fading_sizes: list[int]
) -> Checked:
    labels = dataset.examples.labels[tasks.rows.target_train]
    check_sweep(transfer_sizes, labels)
    check_fading(fading_sizes, labels)
    return Checked(len(labels))
