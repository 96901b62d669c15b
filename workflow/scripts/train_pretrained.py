"""Race the fine-tuned backbone."""

import numpy as np

from convbook.study.fitting.nets import Fitted
from convbook.study.fitting.race import race
from convbook.study.fitting.results import Frozen, Scratched, Tuned
from convbook.study.fitting.rounds import rounds
from convbook.study.fitting.tuning import Tuner
from convbook.study.pretrained.results import Backbones
from convbook.study.reading.results import Encoded, SplitImages
from convbook.study.settings import Tuning


def main(
    backbones: Backbones,
    encoded: Encoded,
    split: SplitImages,
    frozen: Frozen,
    scratch: Scratched,
    study: Tuning,
    repeats: int,
    threads: int,
) -> Tuned:
    trainer = Tuner(encoded, backbones, split.used, study)

    def fit(train: np.ndarray, repeat: int) -> Fitted:
        return trainer.fit(train, repeat, bool(scratch.mirrored[repeat]))

    raced = race("fine_tuned", fit, rounds(split.used, repeats), frozen, split.used, threads)
    return Tuned(raced.runs, raced.scores)
