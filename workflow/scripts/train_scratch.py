"""Try whether mirroring helps, and race the scratch net."""

import numpy as np

from convbook.study.fitting.nets import Fitted
from convbook.study.fitting.race import race
from convbook.study.fitting.results import Frozen, Scratched
from convbook.study.fitting.rounds import rounds
from convbook.study.fitting.scratch import Scratch
from convbook.study.reading.results import Encoded, SplitImages
from convbook.study.settings import Scratching


def main(
    encoded: Encoded,
    split: SplitImages,
    frozen: Frozen,
    study: Scratching,
    repeats: int,
    threads: int,
) -> Scratched:
    trainer = Scratch(encoded, split.used, study)
    each = rounds(split.used, repeats)
    mirrored = trainer.mirroring_helps(each, threads) if study.mirror else [False] * len(each)

    def fit(train: np.ndarray, repeat: int) -> Fitted:
        return trainer.fit(train, repeat, mirrored[repeat])

    raced = race("scratch", fit, each, frozen, split.used, threads)
    return Scratched(raced.runs, raced.scores, np.array(mirrored))
