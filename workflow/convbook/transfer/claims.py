"""Claims about transfer, judged over all seeds."""

import math
from typing import NamedTuple

import pandas as pd

from convbook.reporting.palette import REGIMES
from convbook.reporting.verdicts import Finding, Verdict, above, below, weakest
from convbook.reporting.words import points
from convbook.tables import row, rows, where
from convbook.training.interval import Interval
from convbook.transfer.results import PROTOCOLS, Answer, SingleRuns, Sweeps
from convbook.transfer.wording import crossing_in_words

UNFAIR = {
    "epochs": "training stops after equal epochs",
    "chapter": "training stops after equal epochs and the classes are left unbalanced",
}


def share(single: SingleRuns) -> float:
    frozen = row(single.runs, regime="frozen")
    scratch = row(single.runs, regime="scratch")
    return frozen["parameters"] / scratch["parameters"]


def _under_each(findings: dict[str, Finding], opening: str = "") -> Finding:
    """The verdict under equal steps, unless only another protocol bears the claim out."""
    each = (f"{name}: {findings[protocol].measured}" for protocol, name in PROTOCOLS.items())
    measured = opening + "; ".join(each)
    fair = findings["steps"].verdict
    for protocol, condition in UNFAIR.items():
        if fair == Verdict.FALSE and findings[protocol].verdict == Verdict.HOLDS:
            return Finding(measured, Verdict.CONDITIONAL, condition)
    return Finding(measured, fair)


def curves_cross(sweeps: Sweeps) -> Finding:
    """Under equal steps, the intervals put frozen ahead at one size and behind at a larger one.
    Conditional if that fails but is so under another protocol; inconclusive if too close."""
    verdicts = {Answer.CROSSES: Verdict.HOLDS, Answer.UNCLEAR: Verdict.INCONCLUSIVE}
    findings = {}
    for found in rows(sweeps.crossings):
        verdict = verdicts.get(found["answer"], Verdict.FALSE)
        findings[found["protocol"]] = Finding(crossing_in_words(found), verdict)
    return _under_each(findings)


def pays_when_few(sweeps: Sweeps) -> Finding:
    """Under equal steps, the interval puts frozen ahead of scratch at the smallest size.
    Conditional if that fails but is so under another protocol; inconclusive if too close."""
    fewest = sweeps.gaps["n_train"].min()
    findings = {}
    for gap in rows(sweeps.gaps, first="frozen", second="scratch", n_train=fewest):
        lead = Interval.of(gap)
        findings[gap["protocol"]] = Finding(points(lead), above(lead))
    return _under_each(findings, opening=f"frozen − scratch at {fewest}, ")


def _at(gap: pd.Series) -> str:
    lead = points(Interval.of(gap))
    return f"{lead} at {gap['n_train']} examples, {gap['shuffled']:.0%} shuffled"


def _farthest(sweeps: Sweeps, **wanted: str) -> list[pd.Series]:
    """The differences at the farthest target, from the smallest size to the largest."""
    return rows(sweeps.fading_gaps, shuffled=sweeps.fading_gaps["shuffled"].max(), **wanted)


def _far_out(sweeps: Sweeps, measured: str, verdict: Verdict) -> Finding:
    if sweeps.fading_gaps["shuffled"].max() < 1:
        return Finding(measured, Verdict.INCONCLUSIVE, "no target had all its pixels shuffled")
    return Finding(measured, verdict)


def tuning_beats_frozen(sweeps: Sweeps) -> Finding:
    """With all pixels shuffled and at the largest size, the interval puts fine-tuned ahead.
    Inconclusive if it spans zero, or there is no such target."""
    gap = _farthest(sweeps, first="fine_tuned", second="frozen")[-1]
    return _far_out(sweeps, f"fine-tuned − frozen: {_at(gap)}", above(Interval.of(gap)))


def tuning_needs_data(sweeps: Sweeps) -> Finding:
    """With all pixels shuffled, the interval of fine-tuning's gain at the largest size lies above
    that at the smallest. Inconclusive if they overlap, or there is no such target."""
    gaps = _farthest(sweeps, first="fine_tuned", second="frozen")
    few, many = Interval.of(gaps[0]), Interval.of(gaps[-1])
    measured = f"fine-tuned − frozen: {points(few)} at {gaps[0]['n_train']}, {_at(gaps[-1])}"
    return _far_out(sweeps, measured, above(many - few))


def fades(sweeps: Sweeps) -> Finding:
    """At the smallest size, frozen is ahead of scratch at the nearest target (the positive
    control), and its interval at the farthest lies below that one. Inconclusive if the control
    fails, or the two overlap."""
    fewest = sweeps.fading_gaps["n_train"].min()
    gaps = rows(sweeps.fading_gaps, first="frozen", second="scratch", n_train=fewest)
    near, far = Interval.of(gaps[0]), Interval.of(gaps[-1])
    measured = f"frozen − scratch: {_at(gaps[0])}; {points(far)} at {gaps[-1]['shuffled']:.0%}"
    return Finding(measured, above(near - far) if near.side() > 0 else Verdict.INCONCLUSIVE)


class Onset(NamedTuple):
    """The nearest target at which an interval puts fine-tuned to one side of a rival."""

    shuffled: float
    evidence: str


def _onset(sweeps: Sweeps, size: int, rival: str, side: int) -> Onset:
    gaps = where(sweeps.fading_gaps, first="fine_tuned", second=rival, n_train=size)
    for gap in rows(gaps.sort_values("shuffled")):
        if Interval.of(gap).side() == side:
            return Onset(
                gap["shuffled"], f"at {gap['shuffled']:.0%}, by {points(Interval.of(gap))}"
            )
    return Onset(math.inf, "nowhere")


def tuning_comes_first(sweeps: Sweeps) -> Finding:
    """At every size, as the target moves away, the intervals put fine-tuned ahead of frozen
    before they put it behind scratch. Inconclusive if both begin at one target, or at none."""
    orders = []
    verdicts = []
    for size in sweeps.fading_gaps["n_train"].unique():
        needed = _onset(sweeps, size, "frozen", side=1)
        beaten = _onset(sweeps, size, "scratch", side=-1)
        orders.append(
            f"with {size} examples, fine-tuned first leads frozen {needed.evidence}, "
            f"and first trails scratch {beaten.evidence}"
        )
        if needed.shuffled == beaten.shuffled:
            verdicts.append(Verdict.INCONCLUSIVE)
        else:
            verdicts.append(Verdict.HOLDS if needed.shuffled < beaten.shuffled else Verdict.FALSE)
    return Finding("; ".join(orders), weakest(*verdicts))


def scratch_wins_far_out(sweeps: Sweeps) -> Finding:
    """With all pixels shuffled, the intervals put scratch ahead of both others at every size.
    Inconclusive if one spans zero, or there is no such target."""
    gaps = _farthest(sweeps, second="scratch")
    each = (
        f"{REGIMES[gap['first']].name} {points(Interval.of(gap))} at {gap['n_train']} examples"
        for gap in gaps
    )
    measured = f"against scratch, {gaps[0]['shuffled']:.0%} shuffled: {'; '.join(each)}"
    return _far_out(sweeps, measured, weakest(*(below(Interval.of(gap)) for gap in gaps)))
