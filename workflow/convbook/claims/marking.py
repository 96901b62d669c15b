"""Claims about the three-layer net that marks the duck."""

import pandas as pd

from convbook.claims.verdicts import Finding, Verdict, check, only_if
from convbook.pipeline.files import Results
from convbook.tables import listing, nearest, where, whole


def _usual(results: Results) -> pd.DataFrame:
    return where(results["marking_runs"], usual=True)


def one_kernel(results: Results) -> Finding:
    """A linear programme finds no kernel and bias that get every pixel right."""
    scene = results["scene"]
    wrong = (results["marking_maps"]["best kernel"] > 0.5) != scene["mask"]
    counts = pd.Series(scene["parts"][wrong]).value_counts()
    places = ", ".join(f"{count} {part}" for part, count in counts.items())
    measured = f"the least-squares kernel gets {wrong.sum()} pixels wrong ({places or 'none'})"
    return check(measured, not results["marking_controls"]["one_kernel_suffices"], Verdict.SAME)


def parameters(results: Results) -> float:
    return sum(results["marking_controls"]["parameters"])


def map_side(results: Results) -> float:
    return min(results["marking_controls"]["map_shape"])


def linear(results: Results) -> Finding:
    """The trained net and its one kernel differ by less than 0.0001 of the output's size."""
    inner, border = (results["marking_controls"][key] for key in ("inner_gap", "border_gap"))
    measured = f"largest gap {inner:.0e} inside, {border:.2g} within two pixels of the border"
    return only_if(
        measured, border < 1e-4, inner < 1e-4, "the pixel is away from the padded border"
    )


def gate(results: Results) -> Finding:
    """The backward pass gives zero at shut units, and matches a finite nudge to within 0.001."""
    c = results["marking_controls"]
    measured = (
        f"largest gradient through {c['shut_units']:,} shut units {c['gradient_through_shut']:g}; "
        f"through {c['open_units']:,} open ones within {c['gate_error']:.0e} of the nudge"
    )
    if not (c["shut_units"] and c["open_units"]):
        return Finding(measured, Verdict.INCONCLUSIVE)
    return check(measured, c["gradient_through_shut"] == 0 and c["gate_error"] < 1e-3)


def learns(results: Results) -> Finding:
    """At the usual step size, most starts end as learned. Conditional if only at another."""
    runs = _usual(results)
    m = runs.median(numeric_only=True)
    midway = f"{whole(m['midway_right'])} ({m['midway_loss']:.3f}) after 500 steps, "
    measured = (
        f"median at {m['step_size']:g}: {whole(m['first_right'])} right "
        f"(loss {m['first_loss']:.2f}) at first, {midway if pd.notna(m['midway_loss']) else ''}"
        f"{whole(m['last_right'])} after {whole(m['steps_run'])}"
    )
    every = results["marking_runs"]
    mostly = (every["outcome"] == "learned").groupby(every["step_size"]).mean() > 0.5
    if mostly.any() and not mostly[runs["step_size"].iloc[0]]:
        good = listing(f"{step_size:g}" for step_size in mostly.index[mostly])
        return Finding(measured, Verdict.CONDITIONAL, f"the step size is among {good}")
    return check(measured, mostly.any(), Verdict.SAME)


def other_starts(results: Results) -> Finding:
    """Every start at the usual step size ends as learned, and no two recorded nets' hidden maps
    correlate above 0.95. Conditional if only some starts learn."""
    runs, likeness = _usual(results), results["marking_controls"]["map_likeness"]
    learned = len(where(runs, outcome="learned"))
    measured = (
        f"{learned} of {len(runs)} starts learn; they end with {runs['last_right'].min():,} to "
        f"{runs['last_right'].max():,} right"
    )
    if likeness is None:
        return Finding(measured, Verdict.INCONCLUSIVE)
    measured += f"; hidden maps correlate at most {likeness:.2f}"
    if learned < len(runs) and likeness < 0.95:
        return Finding(measured, Verdict.CONDITIONAL, "the start neither stalls nor dies")
    return check(measured, likeness < 0.95, Verdict.SAME)


def dead_relu(results: Results) -> Finding:
    """Some start at 0.2 ends with layer 2 dead, no gradient in layers 1 and 2, and no pixel
    marked. Conditional if only other step sizes show that; inconclusive if none does."""
    runs, background = results["marking_runs"], (~results["scene"]["mask"]).sum()
    tried = nearest(runs, "step_size", 0.2)
    dead = where(runs, dead_layer=2, hidden_gradient=0, last_right=background)
    here = dead.index.intersection(tried.index)
    measured = f"{len(here)} of {len(tried)} starts at {tried['step_size'].iloc[0]:g} die so"
    if len(here):
        return Finding(f"{measured}, and stay at {background} right", Verdict.SAME)
    if len(dead):
        others = listing(f"{step_size:g}" for step_size in dead["step_size"].unique())
        measured += f", and {len(dead)} at {others}"
        return Finding(measured, Verdict.CONDITIONAL, f"the step size is among {others}")
    return Finding(measured, Verdict.INCONCLUSIVE)
