"""One repeat of the scratch net's learning curve."""

from convbook.study.curves import learning_curves
from convbook.study.regimes import Scratch
from convbook.study.results import Encoded, Repeat, SplitImages
from convbook.study.settings import Scratching


def main(encoded: Encoded, split: SplitImages, study: Scratching, sizes: int, seed: int) -> Repeat:
    return Repeat(learning_curves([Scratch(encoded, study).scratch], split.used, sizes, seed))
