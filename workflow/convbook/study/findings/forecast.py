"""The score with more labels, if errors go on falling as a power of their number."""

import numpy as np

from convbook.study.findings.intervals import difference
from convbook.study.findings.results import Forecast, MoreLabels
from convbook.study.fitting.choosing import HOPEFUL_POWER
from convbook.study.fitting.results import Runs
from convbook.study.fitting.rounds import FINAL, seen_by
from convbook.study.reading.results import Used
from convbook.study.scores import WORTH_HAVING, balanced_mean
from convbook.training.interval import Interval

FEWEST_OF_A_CLASS = 5  # groups, on average, at the smaller size; below, a curve is no power law
FLATTENING = 0.5  # curves level off, so the low end of a forecast keeps this share of the power
WIDEST = 0.2  # a forecast with a wider interval says nothing


def power_of(runs: Runs, used: Used, level: float) -> Interval | None:
    """From the curve's last two doublings, or its last one."""
    images_a_group = len(used.group) / len(set(used.group))
    *smaller, full = runs.sizes_of_all()
    least = FEWEST_OF_A_CLASS * len(used.classes) * images_a_group
    usable = [size for size in smaller[-2:] if size >= least]
    if not usable:
        return None
    after, before = (seen_by(FINAL, runs.at(size), used) for size in (full, usable[0]))
    gain = difference(after - before, used.label, used.group, level)
    if np.isnan(gain.low):
        return None
    errors = max(1 - balanced_mean(after, used.label), 1 / len(used.label))
    falls = np.log1p(np.maximum([gain.mean, gain.low, gain.high], 0) / errors)
    return Interval(*np.minimum(falls / np.log(full / usable[0]), HOPEFUL_POWER))


def forecast(score: Interval, power: Interval | None, chance: float) -> Forecast | None:
    if power is None or score.low <= chance:
        return None
    twice, four_times = (_at(times, score, power) for times in (2, 4))
    if four_times.high - four_times.low > WIDEST:
        return None
    if _gain(2, score, power.high) < WORTH_HAVING:
        verdict = MoreLabels.LEVELLED
    else:
        verdict = MoreLabels.PAYING if power.low > 0 else MoreLabels.UNPROVEN
    return Forecast(verdict, twice, four_times)


def _gain(times: int, score: Interval, power: float) -> float:
    return (1 - score.mean) * (1 - times**-power)


def _at(times: int, score: Interval, power: Interval) -> Interval:
    """The doubts about today's score and about the gain are independent, so their squares add."""
    gain = _gain(times, score, power.mean)
    less = gain - _gain(times, score, FLATTENING * power.low)
    more = _gain(times, score, power.high) - gain
    mean = score.mean + gain
    low = mean - np.hypot(score.mean - score.low, less)
    high = mean + np.hypot(score.high - score.mean, more)
    return Interval(mean, low, min(high, 1))
