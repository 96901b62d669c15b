"""Tables and computed sentences of kernel learning and the three-layer net."""

from itertools import pairwise

import numpy as np
import pandas as pd

from convbook.duck.results import THRESHOLD, Drawn, LearnedKernel, Marked, Outcome
from convbook.reporting.markup import aside, table
from convbook.reporting.page import Page
from convbook.reporting.players import Link, try_link
from convbook.reporting.words import count, listing, whole
from convbook.tables import row, where

PAST = {outcome: "died" if outcome == Outcome.DEAD else str(outcome) for outcome in Outcome}


def cutoff_found(page: Page) -> str:
    learned = page.results[LearnedKernel]
    cutoff = row(learned.cutoffs, picture="as it is")
    sentence = (
        f"Theory puts the largest step size that works at {cutoff['predicted']:#.3g}, "
        f"and trial puts it at {cutoff['observed']:#.3g}."
    )
    goals = ["steps_to_loss", "steps_to_weights"]
    gaps = pd.concat([learned.runs[goal] - learned.runs[f"predicted_{goal}"] for goal in goals])
    worst = gaps.abs().max()
    if pd.isna(worst):
        return f"{sentence} No run met a goal in the steps that it was given."
    accuracy = "to the step" if worst == 0 else f"to within {worst:.0f}"
    return f"{sentence} Theory also gives the length of each successful run, {accuracy}."


def kernel_runs(page: Page) -> None:
    runs = page.results[LearnedKernel].runs
    goals = page.settings.kernel_learning
    shown = pd.DataFrame({"step size": runs["step_size"].map("{:g}".format)})
    shown["× cutoff"] = (runs["step_size"] / runs["cutoff"]).map("{:.2f}".format)
    for goal in ("loss", "weights"):
        seen = runs[f"steps_to_{goal}"].map(lambda steps: whole(steps, "–"))
        theory = runs[f"predicted_steps_to_{goal}"].map(lambda steps: whole(steps, "–"))
        shown[f"steps to {goal}"] = seen + " " + theory.map(aside)
    shown["end"] = runs["diverged"].map({True: "diverges", False: "descends"})
    caption = (
        f"Steps until the loss is under {goals.loss_goal:g}, and until every weight is within "
        f"{goals.weight_goal:g} of the edge kernel’s; predictions are in brackets. A dash "
        f"is a goal not met in {goals.steps:,} steps."
    )
    table("kernel-runs", caption, shown, runs)


def cutoffs(page: Page) -> None:
    found = page.results[LearnedKernel].cutoffs
    shown = found[["picture"]].assign(outputs=found["outputs"].map(whole))
    shown[["cutoff by theory", "by trial"]] = found[["predicted", "observed"]].map("{:#.3g}".format)
    table("cutoffs", "The cutoff when the picture changes.", shown, found)


def _endings(runs: pd.DataFrame) -> str:
    counts = {past: len(where(runs, outcome=outcome)) for outcome, past in PAST.items()}
    return listing(f"{number:,} {past}" for past, number in counts.items() if number)


def outcomes_found(page: Page) -> str:
    marked = page.results[Marked]
    runs = marked.runs
    if len(where(runs, outcome=Outcome.LEARNED)):
        return f"Of {count(len(runs), 'run')} of the three-layer net, {_endings(runs)}."
    return (
        f"**None of the {len(runs):,} runs of the three-layer net learned to mark the shape**: "
        f"{_endings(runs)}. The best got {runs['last_right'].max():,} pixels right, and learning "
        f"takes {marked.controls.right_to_learn:,}. The net had {page.settings.marking.steps:,} "
        f"steps, and sees only the brightness of 7×7 pixels, which may not tell inside from "
        f"outside."
    )


def luck_found(page: Page) -> str:
    """Runs at one step size differ only in their start, so whatever sets them apart is luck."""
    runs = page.results[Marked].runs
    starts = runs["start"].nunique()
    if starts == 1:
        return "This build has a single start, so it cannot tell."
    commonest = runs.groupby("step_size")["outcome"].agg(lambda ends: ends.value_counts().max())
    if commonest.min() == starts:
        return f"None that shows here: at each step size, all {starts:,} starts ended alike."
    luckiest = commonest.idxmin()
    sentence = (
        f"Of {starts:,} runs at step size {luckiest:g}, alike in all but their random starting "
        f"weights, {_endings(where(runs, step_size=luckiest))}."
    )
    learned = where(runs, outcome=Outcome.LEARNED).groupby("step_size").size()
    if safe := [f"{step_size:g}" for step_size in learned.index[learned == starts]]:
        sentence += f" At {listing(safe)}, every one learned."
    return sentence


def rounding_found(page: Page) -> str:
    fragile = page.results[Marked].runs["fragile"]
    if not fragile.any():
        return (
            "No run here took another course when we changed the last bit of its starting weights."
        )
    return (
        f"In {fragile.sum():,} of the {len(fragile):,} runs, a change in the last bit of "
        f"the starting weights is enough to send training on another course. Rounding alone may "
        f"decide how those end, so another computer, or your browser, can end them differently."
    )


def against_one_kernel(page: Page) -> str:
    """What depth buys, by the count of pixels and by the loss."""
    scene = page.results[Drawn].scene
    marked = page.results[Marked]
    wrong = (marked.outputs.best_kernel > THRESHOLD) != scene.mask
    right = (~wrong).sum()
    loss = ((marked.outputs.best_kernel - scene.mask) ** 2).mean()
    runs = where(marked.runs, usual=True)
    net_right, net_loss = runs[["last_right", "last_loss"]].median()
    place = ""
    if scene.parts is not None and wrong.any():
        place = f", and errs in the {listing(np.unique(scene.parts[wrong]))}"
    nets = (
        "The three-layer net" if len(runs) == 1 else f"The median of {len(runs):,} three-layer nets"
    )
    gain = net_right - right
    pixels = "buys nothing" if gain == 0 else f"{'gains' if gain > 0 else 'loses'} {abs(gain):,g}"
    sureness = "nearer to" if net_loss < loss else "no nearer to"
    return (
        f"The best single kernel gets {right:,} of {wrong.size:,} pixels right{place}. {nets}, "
        f"trained at step size {runs['step_size'].iloc[0]:g}, gets {net_right:,g}. **In pixels, "
        f"depth {pixels} here.** Its loss is {net_loss:.2g} against the kernel’s {loss:.2g}, so "
        f"its answers lie {sureness} 0 and 1. {_every_pixel(marked, wrong.size)}"
    )


def _every_pixel(marked: Marked, pixels: int) -> str:
    perfect = len(where(marked.runs, usual=True, last_right=pixels))
    if marked.controls.one_kernel_suffices:
        return "Some single kernel gets every pixel right, so this shape needs no depth."
    nets = f"but {count(perfect, 'net')} did" if perfect else "and no net did either"
    return f"An exact search shows that no single kernel gets every pixel right, {nets}."


def around_the_cutoff(page: Page, link: Link = try_link) -> str:
    cutoff = page.results[LearnedKernel].runs["cutoff"][0]
    under, over = (f"{share * cutoff:.3g}" for share in (0.97, 1.03))
    return (
        f"{link(f'Train at {under}', 'kernel', step=under)}, just under the cutoff. "
        f"{link(f'Now try {over}', 'kernel', step=over)}."
    )


def a_start_that_dies(page: Page, link: Link = try_link) -> str:
    """Links to a start that learns at one step size and dies at the next, whatever the rounding."""
    runs = page.results[Marked].runs
    sure = runs[~runs["fragile"]]
    next_size = dict(pairwise(runs["step_size"].unique()))
    learned = where(sure, outcome=Outcome.LEARNED)[["start", "step_size"]]
    raised = learned.assign(
        smaller=learned["step_size"], step_size=learned["step_size"].map(next_size)
    )
    pairs = raised.merge(where(sure, outcome=Outcome.DEAD))
    if pairs.empty:
        largest = runs["step_size"].max()
        return f"See what {link(f'a step size of {largest:g}', 'marking', step=largest)} does."
    start, smaller, larger = row(pairs.nsmallest(1, "dead_step"))[["start", "smaller", "step_size"]]
    lives = link(f"Start {start} at {smaller:g}", "marking", start=start, step=smaller)
    dies = link(f"this start at {larger:g}", "marking", start=start, step=larger)
    return f"{lives} learns. Now try {dies}, and watch its hidden maps go dark."


def outcomes(page: Page) -> None:
    runs = page.results[Marked].runs
    counts = pd.crosstab(runs["step_size"], runs["outcome"])
    shown = counts.reindex(columns=[outcome.value for outcome in Outcome], fill_value=0)
    medians = runs.groupby("step_size")[["last_right", "dead_step"]].median()
    shown[["pixels right", "step of death"]] = medians.map(lambda median: whole(median, "–"))
    shown.insert(0, "step size", shown.index.map("{:g}".format))
    caption = "How the runs ended. The last two columns are medians."
    table("outcomes", caption, shown, runs)
