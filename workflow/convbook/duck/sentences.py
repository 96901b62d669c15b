"""Tables and computed sentences of kernel learning and the three-layer net."""

import pandas as pd

from convbook.duck.results import THRESHOLD, Drawn, LearnedKernel, Marked, Outcome
from convbook.reporting.markup import aside, table
from convbook.reporting.page import Page
from convbook.reporting.words import whole
from convbook.tables import row, where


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


def outcomes_found(page: Page) -> str:
    runs = page.results[Marked].runs
    learned, stalled, dead, diverged = (len(where(runs, outcome=outcome)) for outcome in Outcome)
    return (
        f"Of {len(runs):,} runs of the three-layer net, {learned} learned, {stalled} stalled, "
        f"{dead} died and {diverged} diverged."
    )


def against_one_kernel(page: Page) -> str:
    mask = page.results[Drawn].scene.mask
    marked = page.results[Marked]
    right = ((marked.outputs.best_kernel > THRESHOLD) == mask).sum()
    loss = ((marked.outputs.best_kernel - mask) ** 2).mean()
    runs = where(marked.runs, usual=True)
    possible = "Some" if marked.controls.one_kernel_suffices else "No"
    return (
        f"The kernel with the least loss ({loss:.2g}) gets {right:,} of {mask.size:,} pixels "
        f"right. {possible} choice of nine weights and a bias gets them all, as a linear programme "
        f"shows. Of the {len(runs)} three-layer nets trained at step size "
        f"{runs['step_size'].iloc[0]:g}, {(runs['last_loss'] < loss).sum()} end with a lower loss "
        f"(their median is {runs['last_loss'].median():.2g}), "
        f"{(runs['last_right'] > right).sum()} with more pixels right, and "
        f"{(runs['last_right'] == mask.size).sum()} with every pixel right."
    )


def outcomes(page: Page) -> None:
    runs = page.results[Marked].runs
    counts = pd.crosstab(runs["step_size"], runs["outcome"])
    shown = counts.reindex(columns=[outcome.value for outcome in Outcome], fill_value=0)
    medians = runs.groupby("step_size")[["last_right", "dead_step"]].median()
    shown[["pixels right", "step of death"]] = medians.map(lambda median: whole(median, "–"))
    shown.insert(0, "step size", shown.index.map("{:g}".format))
    caption = "How the runs ended. The last two columns are medians; the download has every run."
    table("outcomes", caption, shown, runs)
