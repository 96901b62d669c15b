"""When a net drops out of the race, and which regime a judge chooses."""

from typing import NamedTuple

import numpy as np

from convbook.study.fitting import calibration
from convbook.study.fitting.results import Frozen, Raced, Run, Runs, Scratched, Tuned
from convbook.study.fitting.rounds import FINAL, seen_by
from convbook.study.reading.results import FOLDS, Used
from convbook.study.scores import WORTH_HAVING, balanced_mean

# Training images. With fewer, a net can still leap from chance to perfect in one doubling, and
# one that starts from nothing needs more.
FEWEST_TO_JUDGE = {"fine_tuned": 40, "scratch": 80}
# A net is credited with errors that fall as one over the square root of its training images.
# Learning curves are seldom steeper.
HOPEFUL_POWER = 0.5


class Contest(NamedTuple):
    frozen: Frozen
    tuned: Tuned
    scratch: Scratched

    @property
    def nets(self) -> dict[str, Raced]:
        """By regime. A tie goes to frozen, and then to the earlier."""
        return {"fine_tuned": self.tuned, "scratch": self.scratch}

    @property
    def full(self) -> int:
        return int(self.frozen.runs.n_train.max())

    @property
    def runs(self) -> dict[str, Runs]:
        return {"frozen": self.frozen.runs} | {name: net.runs for name, net in self.nets.items()}


def is_hopeless(
    regime: str, right: np.ndarray, repeat: int, size: int, judge: int, frozen: Frozen, used: Used
) -> bool:
    """Whether, to this judge, a run shows that the net will not beat the frozen head by a point."""
    full = frozen.runs.n_train.max()
    hoped = 1 - (1 - right) * (size / full) ** HOPEFUL_POWER
    leads = seen_by(judge, (hoped - frozen.rivals[judge, repeat])[None], used)
    if np.isnan(leads).all():
        return True
    if size < FEWEST_TO_JUDGE[regime] or size == full:
        return False
    return balanced_mean(leads, used.label) < WORTH_HAVING


def is_ahead(run: Run, frozen: Frozen, used: Used) -> bool:
    """Whether any judge sees this run, at full size, beat its frozen head."""
    for judge in range(FOLDS):
        leads = seen_by(judge, (run.right - frozen.rivals[judge, run.repeat])[None], used)
        if np.isfinite(leads).any() and balanced_mean(leads, used.label) > 0:
            return True
    return False


def _finished(regime: str, judge: int, contest: Contest, used: Used) -> bool:
    """A net that went on only for another judge's sake does not count: that judge saw this fold."""
    runs = contest.nets[regime].runs
    rival = seen_by(judge, contest.frozen.rivals[judge], used)
    repeats = np.flatnonzero(np.isfinite(rival).any(1))
    if not len(repeats) or not np.isin(repeats, runs.repeat[runs.n_train == contest.full]).all():
        return False
    return judge == FINAL or not any(
        is_hopeless(regime, right, repeat, size, judge, contest.frozen, used)
        for right, repeat, size in zip(runs.right, runs.repeat, runs.n_train, strict=True)
        if repeat in repeats
    )


def winner(judge: int, contest: Contest, used: Used) -> str:
    results = {"frozen": contest.frozen.rivals[judge]}
    for regime, net in contest.nets.items():
        if _finished(regime, judge, contest, used):
            results[regime] = net.runs.at(contest.full)

    def score(regime: str) -> float:
        seen = seen_by(judge, results[regime], used)
        return round(balanced_mean(seen, used.label), 6)  # so that rounding breaks no tie

    return max(results, key=score)


def out_of_fold(contest: Contest, used: Used) -> np.ndarray:
    """(image, class) probabilities, from models that an image neither trained nor helped choose."""
    probabilities = contest.frozen.probabilities.copy()
    for fold in range(FOLDS):
        own = used.fold == fold
        if own.any() and (net := contest.nets.get(winner(fold, contest, used))):
            found = calibration.on_fold(fold, net.scores, used)
            probabilities[own] = np.where(np.isnan(found), probabilities[own], found)
    return probabilities
