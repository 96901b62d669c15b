"""Compare the regimes on validation. Test scores are written down, never consulted."""

import math

import numpy as np
import pandas as pd

from convbook.study.findings.forecast import power_of
from convbook.study.findings.intervals import accuracy, difference
from convbook.study.findings.results import Advice, Lead
from convbook.study.fitting.choosing import Contest, winner
from convbook.study.fitting.results import Runs
from convbook.study.fitting.rounds import FINAL, seen_by
from convbook.study.reading.results import Used
from convbook.study.scores import balanced_mean


def for_each_pair(level: float, regimes: int) -> float:
    """Any pair could have been the one with a lead, so they share the risk (Bonferroni)."""
    return 1 - (1 - level) / math.comb(regimes, 2)


def advise(contest: Contest, used: Used, level: float) -> Advice:
    best = winner(FINAL, contest, used)
    strict = for_each_pair(level, len(contest.runs))

    def lead_over(other: str) -> Lead:
        size = contest.runs[other].sizes_of_all()[-1]
        dropped = size < contest.full
        leader = "frozen" if dropped else best
        gaps = seen_by(FINAL, contest.runs[leader].at(size) - contest.runs[other].at(size), used)
        return Lead(leader, other, size, difference(gaps, used.label, used.group, strict), dropped)

    leads = [lead_over(other) for other in contest.runs if other != best]
    return Advice(best, leads, power_of(contest.runs[best], used, level))


def _table_of(regime: str, runs: Runs, used: Used) -> pd.DataFrame:
    on_validation = seen_by(FINAL, runs.right, used)
    tested = used.split == "test"
    on_test = np.where(tested, runs.right, np.nan) if tested.any() else on_validation
    return pd.DataFrame(
        {
            "protocol": "epochs",
            "regime": regime,
            "n_train": runs.n_train,
            "seed": runs.repeat,
            "steps": runs.steps,
            "accuracy": [balanced_mean(right, used.label) for right in on_test],
            "val_accuracy": [balanced_mean(right, used.label) for right in on_validation],
            "seconds": runs.seconds,
        }
    )


def table_of(contest: Contest, used: Used) -> pd.DataFrame:
    return pd.concat(_table_of(regime, runs, used) for regime, runs in contest.runs.items())


def curves(contest: Contest, used: Used, level: float) -> pd.DataFrame:
    points = []
    for regime, runs in contest.runs.items():
        for size in np.unique(runs.n_train[runs.n_train <= runs.sizes_of_all()[-1]]):
            score = accuracy(seen_by(FINAL, runs.at(size), used), used.label, used.group, level)
            seconds = np.median(runs.seconds[runs.n_train == size])
            points.append(dict(regime=regime, n_train=size, seconds=seconds, **vars(score)))
    return pd.DataFrame(points)
