"""The duck chapter's claims. The picture is ours, so only behaviour is compared."""

import numpy as np
import pandas as pd

from convbook.duck.results import MIDWAY, THRESHOLD, Drawn, LearnedKernel, Marked, Outcome
from convbook.reporting.verdicts import Finding, Verdict, check, only_if
from convbook.reporting.words import listing, whole
from convbook.tables import nearest, row, where

GOALS = ["steps_to_loss", "steps_to_weights"]
# What the chapter tries, and says of its own duck.
WORKING_STEP_SIZE, EXPLODING_STEP_SIZE, HIGHEST_CUTOFF = 0.2, 0.3, 0.25
FEW_DOZEN = 72  # steps; six dozen is the most that "a few" can mean


def _run(learned: LearnedKernel, step_size: float) -> pd.Series:
    return row(nearest(learned.runs, "step_size", step_size))


def _after(steps: float) -> str:
    return "not reached" if pd.isna(steps) else f"after {steps:,.0f} steps"


def _same(measured: str, passed: object, *runs: pd.Series) -> Finding:
    """A run that was still descending, or one on a much brighter duck, refutes nothing."""
    if not passed and any(run["step_size"] > run["cutoff"] for run in runs):
        return Finding(measured, Verdict.INCONCLUSIVE, "this duck's cutoff is below the step size")
    if not passed and any(run["cut_short"] for run in runs):
        return Finding(measured, Verdict.INCONCLUSIVE, "kernel_learning.steps is too small to tell")
    return check(measured, passed, Verdict.SAME)


def converges(learned: LearnedKernel) -> Finding:
    """The run meets both goals, and ends with every weight within 0.001. Inconclusive if it was
    cut short, or the step size is above this duck's cutoff."""
    run = _run(learned, WORKING_STEP_SIZE)
    measured = (
        f"at {run['step_size']:g}, loss {run['first_loss']:.2f} at first; loss goal "
        f"{_after(run['steps_to_loss'])}; weight goal {_after(run['steps_to_weights'])}; "
        f"weights within {run['last_weight_error']:.0e} at the end"
    )
    return _same(measured, run[GOALS].notna().all() and run["last_weight_error"] < 0.001, run)


def halving(learned: LearnedKernel) -> Finding:
    """Each halving multiplies both step counts by 2, within 5%. Inconclusive if a run was cut
    short, or its step size is above this duck's cutoff."""
    runs = [_run(learned, WORKING_STEP_SIZE / divisor) for divisor in (1, 2, 4)]
    steps = np.array([run[GOALS] for run in runs], float)
    counts = (f"{listing(map(whole, run[GOALS]))} at {run['step_size']:g}" for run in runs)
    return _same("; ".join(counts), np.allclose(steps[1:], 2 * steps[:-1], rtol=0.05), *runs)


def settles(learned: LearnedKernel) -> Finding:
    """The gradient's length never rises, and ends below a thousandth of its first value.
    Inconclusive if the run was cut short, or its step size is above this duck's cutoff."""
    run = _run(learned, WORKING_STEP_SIZE)
    first, last, rises = run[["first_gradient", "last_gradient", "gradient_rises"]]
    measured = f"at {run['step_size']:g}, from {first:.2g} to {last:.0e}, rising at {rises} steps"
    return _same(measured, rises == 0 and last < first / 1000, run)


def explodes(learned: LearnedKernel) -> Finding:
    """The loss passes a billion within 72 steps. Inconclusive on a duck whose cutoff is above
    the chapter's, or if the run is shorter."""
    run = _run(learned, EXPLODING_STEP_SIZE)
    measured = f"at {run['step_size']:g}, a billion {_after(run['steps_to_billions'])}"
    too_short = pd.isna(run["steps_to_billions"]) and run["steps_run"] < FEW_DOZEN
    if too_short or run["cutoff"] > HIGHEST_CUTOFF:
        return Finding(measured, Verdict.INCONCLUSIVE)
    return check(measured, run["steps_to_billions"] <= FEW_DOZEN, Verdict.SAME)


def cutoff(learned: LearnedKernel) -> Finding:
    """The cutoff found by trial is within 1% of 2/λ. Conditional unless it also lies between
    0.2 and 0.25."""
    observed, predicted = row(learned.cutoffs, picture="as it is")[["observed", "predicted"]]
    measured = f"{observed:.3f} by trial, {predicted:.3f} by theory"
    agrees = abs(observed / predicted - 1) < 0.01
    if agrees and not WORKING_STEP_SIZE < observed < HIGHEST_CUTOFF:
        return Finding(measured, Verdict.CONDITIONAL, "the duck is as bright as the chapter's")
    return check(measured, agrees, Verdict.SAME)


def any_image(learned: LearnedKernel) -> Finding:
    """Doubling the picture's size or brightness moves the cutoff by less than a quarter.
    Conditional if only the size leaves it alone."""
    cutoffs = learned.cutoffs.set_index("picture")["observed"]
    size, light = cutoffs[["twice the size", "twice as bright"]] / cutoffs["as it is"]
    any_size = abs(size - 1) < 0.25
    any_light = abs(light - 1) < 0.25
    return only_if(
        f"the cutoff is × {size:.2f} at twice the size, × {light:.2f} at twice the brightness",
        always=any_size and any_light,
        sometimes=any_size,
        condition="the images are equally bright",
    )


def _best_kernel_errs(marked: Marked, drawn: Drawn) -> np.ndarray:
    return (marked.outputs.best_kernel > THRESHOLD) != drawn.scene.mask


def one_kernel(marked: Marked, drawn: Drawn) -> Finding:
    """The least-squares kernel falls short of the standard that K10 sets the net: it mends less
    than marking.learned_share of a constant answer's errors."""
    right = (~_best_kernel_errs(marked, drawn)).sum()
    needed = marked.controls.right_to_learn
    measured = f"the least-squares kernel gets {right:,} pixels right, where {needed:,} are enough"
    if right >= needed:
        return Finding(measured, Verdict.FALSE, "on our duck, one kernel passes the net's own test")
    return Finding(measured, Verdict.SAME)


def blind_at_the_eye(marked: Marked, drawn: Drawn) -> Finding:
    """The least-squares kernel errs in the eye, and a linear programme finds no kernel and bias
    that get every pixel right."""
    wrong = np.asarray(drawn.scene.parts)[_best_kernel_errs(marked, drawn)]
    counts = pd.Series(wrong).value_counts()
    places = ", ".join(f"{count} of the {part}" for part, count in counts.items()) or "none"
    suffices = marked.controls.one_kernel_suffices
    measured = f"pixels wrong: {places}; {'some' if suffices else 'no'} kernel gets them all"
    return check(measured, "eye" in counts and not suffices, Verdict.SAME)


def parameters(marked: Marked) -> float:
    return sum(marked.controls.parameters)


def map_side(marked: Marked) -> float:
    return min(marked.controls.map_shape)


def linear(marked: Marked) -> Finding:
    """The trained net and its one kernel differ by less than 0.0001 of the output's size.
    Conditional if that is so only away from the border."""
    inner = marked.controls.inner_gap
    border = marked.controls.border_gap
    return only_if(
        f"largest gap {inner:.0e} inside, {border:.2g} within two pixels of the border",
        always=border < 0.0001,
        sometimes=inner < 0.0001,
        condition="the pixel is away from the padded border",
    )


def gate(marked: Marked) -> Finding:
    """The backward pass gives zero at shut units. At those and at open ones, it is within 0.001
    of the change in the loss when the unit is nudged. Inconclusive without units of both kinds."""
    found = marked.controls
    measured = (
        f"largest gradient through {found.shut_units:,} shut units "
        f"{found.gradient_through_shut:g}; through {found.open_units:,} open ones within "
        f"{found.gate_error:.0e} of what a nudge does to the loss"
    )
    if not (found.shut_units and found.open_units):
        return Finding(measured, Verdict.INCONCLUSIVE)
    return check(measured, found.gradient_through_shut == 0 and found.gate_error < 0.001)


def _among(step_sizes: pd.Index | np.ndarray) -> str:
    return listing(f"{step_size:g}" for step_size in step_sizes)


def _share_learned(marked: Marked) -> pd.Series:
    """Of the starts, by step size."""
    return (marked.runs["outcome"] == Outcome.LEARNED).groupby(marked.runs["step_size"]).mean()


def learns(marked: Marked) -> Finding:
    """At the usual step size, most starts mend at least marking.learned_share of a constant
    answer's errors, the standard of K6. Conditional if they do so only at another."""
    median = where(marked.runs, usual=True).median(numeric_only=True)
    moments = [f"{whole(median['first_right'])} right (loss {median['first_loss']:.2f}) at first"]
    if pd.notna(median["midway_loss"]):
        midway = f"{whole(median['midway_right'])} ({median['midway_loss']:.3f})"
        moments.append(f"{midway} after {MIDWAY} steps")
    moments.append(f"{whole(median['last_right'])} after {whole(median['steps_run'])}")
    measured = f"median at {median['step_size']:g}: {', '.join(moments)}"
    measured += f", where {marked.controls.right_to_learn:,} are enough"
    mostly = _share_learned(marked) > 0.5
    if mostly.any() and not mostly[median["step_size"]]:
        good = _among(mostly.index[mostly])
        return Finding(measured, Verdict.CONDITIONAL, f"the step size is among {good}")
    return check(measured, mostly.any(), Verdict.SAME)


def other_starts(marked: Marked) -> Finding:
    """Every start at the usual step size ends as learned, and at no step size do two nets that
    learned have hidden maps that correlate above 0.95. Conditional if every start learns only at
    another step size; inconclusive without two to compare."""
    runs = where(marked.runs, usual=True)
    learned = len(where(runs, outcome=Outcome.LEARNED))
    measured = (
        f"at {runs['step_size'].iloc[0]:g}, {learned} of {len(runs)} starts learn; they end with "
        f"{runs['last_right'].min():,} to {runs['last_right'].max():,} right"
    )
    likeness = marked.controls.map_likeness
    if likeness is None:
        return Finding(measured, Verdict.INCONCLUSIVE)
    measured += f"; hidden maps correlate at most {likeness:.2f}"
    different = likeness < 0.95
    always = _share_learned(marked) == 1
    if different and learned < len(runs) and always.any():
        safe = _among(always.index[always])
        return Finding(measured, Verdict.CONDITIONAL, f"the step size is among {safe}")
    return check(measured, different and learned == len(runs), Verdict.SAME)


def dead_relu(marked: Marked, drawn: Drawn) -> Finding:
    """Some start at 0.2 ends with layer 2 dead, no gradient in layers 1 and 2, and no pixel
    marked. Conditional if only other step sizes show that; inconclusive if none does."""
    background = (~drawn.scene.mask).sum()
    tried = nearest(marked.runs, "step_size", WORKING_STEP_SIZE)
    dead = where(marked.runs, dead_layer=2, hidden_gradient=0, last_right=background)
    here = dead.index.intersection(tried.index)
    measured = f"{len(here)} of {len(tried)} starts at {tried['step_size'].iloc[0]:g} die so"
    if len(here):
        return Finding(f"{measured}, and stay at {background} right", Verdict.SAME)
    if len(dead):
        others = _among(dead["step_size"].unique())
        measured += f", and {len(dead)} at {others}"
        return Finding(measured, Verdict.CONDITIONAL, f"the step size is among {others}")
    return Finding(measured, Verdict.INCONCLUSIVE)
