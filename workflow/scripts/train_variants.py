"""One block of seeds of the CNN and its controls (D5, D8, D12)."""

from convbook.cnn.results import VariantBlock
from convbook.cnn.settings import InEpochs
from convbook.cnn.variants import train_variants
from convbook.digits.results import Dataset, Split
from convbook.training.results import Trainers
from convbook.training.runs import Repeat, seeds_of


def main(
    dataset: Dataset,
    split: Split,
    trainers: Trainers,
    block: int,
    seeds_per_job: int,
    cnn: InEpochs,
    device: str,
) -> VariantBlock:
    task = dataset.examples.task(split.rows.train, split.rows.test)
    repeats = [Repeat(seed, cnn, device, trainers.agree) for seed in seeds_of(block, seeds_per_job)]
    return train_variants(task, repeats, cnn)
