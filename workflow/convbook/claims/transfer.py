"""Claims about transfer, judged over all seeds."""

from typing import Any

import pandas as pd

from convbook.basics import Record
from convbook.claims.verdicts import Finding, Verdict, above, below, weakest
from convbook.palette import PROTOCOLS
from convbook.pipeline.files import Results
from convbook.tables import listing, points, row, where

UNFAIR = {
    "epochs": "training stops after equal epochs",
    "chapter": "training stops after equal epochs and the classes are left unbalanced",
}


def share(results: Results) -> float:
    runs = results["transfer_published"]
    return row(runs, regime="frozen")["parameters"] / row(runs, regime="scratch")["parameters"]


def crossing_in_words(found: Any) -> str:
    if found["answer"] == "crosses":
        return "crosses at {n_train:.0f} examples ({low:.0f} to {high:.0f})".format_map(found)
    ahead = f"frozen ahead at {found['frozen_ahead_at']}, scratch at {found['scratch_ahead_at']}"
    return f"{found['answer']} ({ahead} of {found['sizes']} sizes)"


def _under_each(measured: dict[str, str], verdicts: dict[str, Verdict]) -> Finding:
    text = "; ".join(f"{name}: {measured[protocol]}" for protocol, name in PROTOCOLS.items())
    for protocol, condition in UNFAIR.items():
        if (verdicts[protocol], verdicts["steps"]) == (Verdict.HOLDS, Verdict.FALSE):
            return Finding(text, Verdict.CONDITIONAL, condition)
    return Finding(text, verdicts["steps"])


def curves_cross(results: Results) -> Finding:
    """Under equal steps, the intervals put frozen ahead at one size and behind at a larger one.
    Conditional if that fails but is so under another protocol."""
    found = {p: row(results["transfer_crossings"], protocol=p) for p in PROTOCOLS}
    verdicts = {"crosses": Verdict.HOLDS, "too close to call": Verdict.INCONCLUSIVE}
    return _under_each(
        {p: crossing_in_words(f) for p, f in found.items()},
        {p: verdicts.get(f["answer"], Verdict.FALSE) for p, f in found.items()},
    )


def pays_when_few(results: Results) -> Finding:
    """Under equal steps, the interval puts frozen ahead of scratch at the smallest size.
    Conditional if that fails but is so under another protocol."""
    gaps = where(results["transfer_gaps"], first="frozen", second="scratch")
    leads = {p: row(gaps, protocol=p, n_train=gaps["n_train"].min()) for p in PROTOCOLS}
    measured, verdict, condition = _under_each(
        {p: points(lead) for p, lead in leads.items()},
        {p: above(lead) for p, lead in leads.items()},
    )
    return Finding(f"frozen − scratch at {gaps['n_train'].min()}, {measured}", verdict, condition)


def _gaps(results: Results, first: str, second: str) -> pd.DataFrame:
    return where(results["fading_gaps"], first=first, second=second)


def _at(gap: Any) -> str:
    return f"{points(gap)} at {gap['n_train']} examples, {gap['shuffled']:.0%} shuffled"


def _far_out(results: Results, measured: str, verdict: Verdict) -> Finding:
    if results["fading_gaps"]["shuffled"].max() < 1:
        return Finding(measured, Verdict.INCONCLUSIVE, "no target had all its pixels shuffled")
    return Finding(measured, verdict)


def _larger(first: Any, second: Any) -> Record:
    """An interval for a difference of two means that errs on the wide side."""
    return {"low": first["low"] - second["high"], "high": first["high"] - second["low"]}


def tuning_beats_frozen(results: Results) -> Finding:
    """At the farthest target and the largest size, the interval puts fine-tuned ahead."""
    gap = row(_gaps(results, "fine_tuned", "frozen"))
    return _far_out(results, f"fine-tuned − frozen: {_at(gap)}", above(gap))


def tuning_needs_data(results: Results) -> Finding:
    """At the farthest target, the interval of fine-tuning's gain at the largest size lies above
    that at the smallest."""
    gaps = _gaps(results, "fine_tuned", "frozen")
    few, many = where(gaps, shuffled=gaps["shuffled"].max()).iloc[[0, -1]].to_dict("records")
    measured = f"fine-tuned − frozen: {points(few)} at {few['n_train']}, {_at(many)}"
    return _far_out(results, measured, above(_larger(many, few)))


def fades(results: Results) -> Finding:
    """At the smallest size, frozen is ahead of scratch at the nearest target (the positive
    control), and its interval at the farthest lies below that one."""
    gaps = _gaps(results, "frozen", "scratch")
    near, far = where(gaps, n_train=gaps["n_train"].min()).iloc[[0, -1]].to_dict("records")
    control = above(near) == Verdict.HOLDS
    verdict = above(_larger(near, far)) if control else Verdict.INCONCLUSIVE
    return Finding(
        f"frozen − scratch: {_at(near)}; {points(far)} at {far['shuffled']:.0%}", verdict
    )


def tuning_comes_first(results: Results) -> Finding:
    """At some changed target and size, the intervals put fine-tuned ahead of both other regimes.
    Inconclusive otherwise, since that stretch may lie between the targets tried."""
    rivals = (_gaps(results, "fine_tuned", other).iterrows() for other in ("frozen", "scratch"))
    best = [
        f"{a['shuffled']:.0%} shuffled with {a['n_train']} examples"
        for (_, a), (_, b) in zip(*rivals, strict=True)
        if a["shuffled"] > 0 and above(a) == above(b) == Verdict.HOLDS
    ]
    if best:
        return Finding(f"fine-tuned is best at {listing(best)}", Verdict.HOLDS)
    return Finding("fine-tuned is clearly best at no changed target", Verdict.INCONCLUSIVE)


def scratch_wins_far_out(results: Results) -> Finding:
    """At the farthest target, the intervals put scratch ahead of both others at every size."""
    gaps = where(results["fading_gaps"], second="scratch")
    far = where(gaps, shuffled=gaps["shuffled"].max()).to_dict("records")
    closest = max(far, key=lambda gap: gap["mean"])
    measured = f"the closest rival, {closest['first'].replace('_', '-')}: {_at(closest)}"
    return _far_out(results, measured, weakest(*map(below, far)))
