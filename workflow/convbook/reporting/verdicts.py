"""The verdicts, and the few rules that many claims share."""

from enum import StrEnum
from typing import NamedTuple

from convbook.training.interval import Interval


class Verdict(StrEnum):
    """From the strongest support to none."""

    EXACT = "exact"
    CLOSE = "within tolerance"
    HOLDS = "holds"
    SAME = "same behaviour"
    CONDITIONAL = "conditional"
    INCONCLUSIVE = "inconclusive"
    FALSE = "false"
    NOT_TESTED = "not tested"


class Finding(NamedTuple):
    measured: str
    verdict: Verdict
    condition: str = ""


def check(measured: str, passed: object, verdict: Verdict = Verdict.HOLDS) -> Finding:
    return Finding(measured, verdict if passed else Verdict.FALSE)


def only_if(measured: str, always: bool, sometimes: bool, condition: str) -> Finding:
    if sometimes and not always:
        return Finding(measured, Verdict.CONDITIONAL, condition)
    return check(measured, always)


def compare(value: float, published: str, tolerance: float) -> Finding:
    decimals = len(published.partition(".")[2])
    printed = f"{value:,.{decimals}f}"
    if printed == published:
        return Finding(printed, Verdict.EXACT)
    if value and not round(value, decimals):  # small, but not nothing
        printed = f"{value:.1g}"
    gap = abs(value - float(published.replace(",", "")))
    return check(printed, gap <= tolerance, Verdict.CLOSE)


_BY_SIDE = {1: Verdict.HOLDS, -1: Verdict.FALSE, 0: Verdict.INCONCLUSIVE}


def above(gap: Interval, floor: float = 0) -> Verdict:
    """Whether an interval lies above `floor`, below it, or across it."""
    return _BY_SIDE[gap.side(of=floor)]


def below(gap: Interval, ceiling: float = 0) -> Verdict:
    return _BY_SIDE[-gap.side(of=ceiling)]


def weakest(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=list(Verdict).index)
