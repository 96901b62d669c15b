"""The frozen regime."""

from convbook.study.fitting.frozen import freeze
from convbook.study.fitting.results import Frozen
from convbook.study.reading.results import Encoded, SplitImages
from convbook.study.settings import Freezing


def main(encoded: Encoded, split: SplitImages, study: Freezing, threads: int) -> Frozen:
    return freeze(encoded, split, study, threads)
