"""One block of seeds of the CNN and its controls (D5, D8, D12)."""

from convbook.cnn.results import VariantBlock
from convbook.cnn.settings import InEpochs
from convbook.cnn.variants import train_variants
from convbook.digits.results import Dataset, Split
from convbook.training.runs import seeds_of


def main(
    dataset: Dataset, split: Split, block: int, seeds_per_job: int, cnn: InEpochs, device: str
) -> VariantBlock:
    task = dataset.examples.task(split.rows.train, split.rows.test)
    return train_variants(task, seeds_of(block, seeds_per_job), cnn, device)
