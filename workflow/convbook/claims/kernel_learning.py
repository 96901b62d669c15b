"""Claims about learning the edge kernel. The picture is ours, so only behaviour is compared."""

import numpy as np
import pandas as pd

from convbook.claims.verdicts import Finding, Verdict, check, only_if
from convbook.pipeline.files import Results
from convbook.tables import listing, nearest, row, whole

GOALS = ["steps_to_loss", "steps_to_weights"]


def _run(results: Results, step_size: float) -> pd.Series:
    return row(nearest(results["kernel_runs"], "step_size", step_size))


def _after(steps: float) -> str:
    return "not reached" if pd.isna(steps) else f"after {steps:,.0f} steps"


def _same(measured: str, passed: object, *runs: pd.Series) -> Finding:
    """A run that was still descending, or one on a much brighter duck, refutes nothing."""
    if not passed and any(run["step_size"] > run["cutoff"] for run in runs):
        return Finding(measured, Verdict.INCONCLUSIVE, "this duck's cutoff is below the step size")
    if not passed and any(run["cut_short"] for run in runs):
        return Finding(measured, Verdict.INCONCLUSIVE, "kernel_learning.steps is too small to tell")
    return check(measured, passed, Verdict.SAME)


def converges(results: Results) -> Finding:
    """The run meets both goals, and ends with every weight within 0.001."""
    run = _run(results, 0.2)
    measured = (
        f"at {run['step_size']:g}, loss {run['first_loss']:.2f} at first; loss goal "
        f"{_after(run['steps_to_loss'])}; weight goal {_after(run['steps_to_weights'])}; "
        f"weights within {run['last_weight_error']:.0e} at the end"
    )
    return _same(measured, run[GOALS].notna().all() and run["last_weight_error"] < 1e-3, run)


def halving(results: Results) -> Finding:
    """Each halving multiplies both step counts by 2, within 5%."""
    runs = [_run(results, step_size) for step_size in (0.2, 0.1, 0.05)]
    steps = np.array([run[GOALS] for run in runs], float)
    measured = "; ".join(
        f"{listing(map(whole, run[GOALS]))} at {run['step_size']:g}" for run in runs
    )
    return _same(measured, np.allclose(steps[1:], 2 * steps[:-1], rtol=0.05), *runs)


def settles(results: Results) -> Finding:
    """The gradient's length never rises, and ends below a thousandth of its first value."""
    run = _run(results, 0.2)
    first, last, rises = run["first_gradient"], run["last_gradient"], run["gradient_rises"]
    measured = f"at {run['step_size']:g}, from {first:.2g} to {last:.0e}, rising at {rises} steps"
    return _same(measured, rises == 0 and last < first / 1000, run)


def explodes(results: Results) -> Finding:
    """The loss passes a billion within 72 steps. Inconclusive on a duck whose cutoff is above
    the chapter's."""
    run = _run(results, 0.3)
    measured = f"at {run['step_size']:g}, a billion {_after(run['steps_to_billions'])}"
    too_short = pd.isna(run["steps_to_billions"]) and run["steps_run"] < 72
    if too_short or run["cutoff"] > 0.25:
        return Finding(measured, Verdict.INCONCLUSIVE)
    return check(measured, run["steps_to_billions"] <= 72, Verdict.SAME)


def cutoff(results: Results) -> Finding:
    """The cutoff found by trial is within 1% of 2/λ. Conditional unless it also lies between
    0.2 and 0.25."""
    found = row(results["kernel_cutoffs"], picture="as it is")
    observed, predicted = found["observed"], found["predicted"]
    measured = f"{observed:.3f} by trial, {predicted:.3f} by theory"
    agrees = abs(observed / predicted - 1) < 0.01
    if agrees and not 0.2 < observed < 0.25:
        return Finding(measured, Verdict.CONDITIONAL, "the duck is as bright as the chapter's")
    return check(measured, agrees, Verdict.SAME)


def any_image(results: Results) -> Finding:
    """Doubling the picture's size or brightness moves the cutoff by less than a quarter."""
    cutoffs = results["kernel_cutoffs"].set_index("picture")["observed"]
    size, light = cutoffs[["twice the size", "twice as bright"]] / cutoffs["as it is"]
    measured = (
        f"the cutoff is × {size:.2f} at twice the size, × {light:.2f} at twice the brightness"
    )
    any_size, any_light = abs(size - 1) < 0.25, abs(light - 1) < 0.25
    return only_if(measured, any_size and any_light, any_size, "the images are equally bright")
