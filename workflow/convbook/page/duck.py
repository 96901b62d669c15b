"""Tables and computed sentences of kernel learning and the three-layer net."""

import pandas as pd

from convbook.page.context import Page
from convbook.page.markup import table
from convbook.palette import OUTCOMES
from convbook.tables import row, where, whole


def cutoff_found(page: Page) -> str:
    cutoff, runs = (
        row(page.results["kernel_cutoffs"], picture="as it is"),
        page.results["kernel_runs"],
    )
    goals = ["steps_to_loss", "steps_to_weights"]
    gaps = pd.concat([(runs[goal] - runs[f"predicted_{goal}"]).abs() for goal in goals]).dropna()
    sentence = (
        f"Theory puts the largest step size that works at {cutoff['predicted']:#.3g}, "
        f"and trial puts it at {cutoff['observed']:#.3g}."
    )
    if gaps.empty:
        return f"{sentence} No run met a goal in the steps that it was given."
    accuracy = "to the step" if gaps.max() == 0 else f"to within {gaps.max():.0f}"
    return f"{sentence} Theory also gives the length of each successful run, {accuracy}."


def kernel_runs(page: Page) -> None:
    runs, goals = page.results["kernel_runs"], page.settings["kernel_learning"]
    shown = pd.DataFrame({"step size": runs["step_size"].map("{:g}".format)})
    shown["× cutoff"] = (runs["step_size"] / runs["cutoff"]).map("{:.2f}".format)
    for goal in ("loss", "weights"):
        counts = runs[[f"steps_to_{goal}", f"predicted_steps_to_{goal}"]].map(whole, missing="–")
        shown[f"steps to {goal}"] = [
            f"{seen} [({theory})]{{.range}}" for seen, theory in counts.values
        ]
    shown["end"] = runs["diverged"].map({True: "diverges", False: "descends"})
    caption = (
        f"Steps until the loss is under {goals['loss_goal']:g}, and until every weight is within "
        f"{goals['weight_goal']:g} of the edge kernel’s; predictions are in brackets. A dash "
        f"is a goal not met in {goals['steps']:,} steps."
    )
    table("kernel-runs", caption, shown, runs)


def cutoffs(page: Page) -> None:
    found = page.results["kernel_cutoffs"]
    shown = found[["picture"]].assign(outputs=found["outputs"].map(whole))
    shown[["cutoff by theory", "by trial"]] = found[["predicted", "observed"]].map("{:#.3g}".format)
    table("cutoffs", "The cutoff when the picture changes.", shown, found)


def outcomes_found(page: Page) -> str:
    runs = page.results["marking_runs"]
    counts = runs["outcome"].value_counts()
    learned, stalled, dead, diverged = (counts.get(outcome, 0) for outcome in OUTCOMES)
    return (
        f"Of {len(runs):,} runs of the three-layer net, {learned} learned, {stalled} stalled, "
        f"{dead} died and {diverged} diverged."
    )


def against_one_kernel(page: Page) -> str:
    mask, output = page.results["scene"]["mask"], page.results["marking_maps"]["best kernel"]
    right, loss = ((output > 0.5) == mask).sum(), ((output - mask) ** 2).mean()
    runs = where(page.results["marking_runs"], usual=True)
    possible = "Some" if page.results["marking_controls"]["one_kernel_suffices"] else "No"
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
    runs = page.results["marking_runs"]
    counts = pd.crosstab(runs["step_size"], runs["outcome"])
    shown = counts.reindex(columns=list(OUTCOMES), fill_value=0)
    medians = runs.groupby("step_size")[["last_right", "dead_step"]].median()
    shown[["pixels right", "step of death"]] = medians.map(lambda median: whole(median, "–"))
    shown.insert(0, "step size", shown.index.map("{:g}".format))
    caption = "How the runs ended. The last two columns are medians; the download has every run."
    table("outcomes", caption, shown, runs)
