"""The verdicts, and the few rules that many claims share."""

from enum import StrEnum
from typing import Any, NamedTuple

from convbook.training.statistics import sign


class Verdict(StrEnum):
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


def check(measured: str, passed: Any, verdict: Verdict = Verdict.HOLDS) -> Finding:
    return Finding(measured, verdict if passed else Verdict.FALSE)


def only_if(measured: str, always: Any, sometimes: Any, condition: str) -> Finding:
    if sometimes and not always:
        return Finding(measured, Verdict.CONDITIONAL, condition)
    return check(measured, always)


def compare(value: float, published: str, tolerance: float) -> Finding:
    printed = f"{value:,.{len(published.partition('.')[2])}f}"
    if printed == published:
        return Finding(printed, Verdict.EXACT)
    gap = abs(value - float(published.replace(",", "")))
    return check(printed, gap <= tolerance, Verdict.CLOSE)


def above(gap: Any, floor: float = 0) -> Verdict:
    """Whether an interval lies above `floor`, below it, or across it."""
    side = sign({"low": gap["low"] - floor, "high": gap["high"] - floor})
    return {1: Verdict.HOLDS, -1: Verdict.FALSE, 0: Verdict.INCONCLUSIVE}[side]


def below(gap: Any, ceiling: float = 0) -> Verdict:
    return above({"low": -gap["high"], "high": -gap["low"]}, -ceiling)


def weakest(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=list(Verdict).index)
