"""Join the blocks of seeds of the two sweeps, and summarise them."""

from convbook.training.settings import Statistics
from convbook.training.statistics import first_seeds
from convbook.transfer.results import FadingBlock, SweepBlock, Sweeps
from convbook.transfer.summary import summarise_sweeps


def main(
    sweeps: list[SweepBlock], fadings: list[FadingBlock], seeds: int, statistics: Statistics
) -> Sweeps:
    runs = first_seeds((block.runs for block in sweeps), seeds)
    curve = first_seeds((block.curve for block in sweeps), seeds)
    fading = first_seeds((block.runs for block in fadings), seeds)
    return summarise_sweeps(runs, curve, fading, statistics)
