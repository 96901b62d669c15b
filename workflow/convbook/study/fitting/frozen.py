"""The frozen regime: heads on each view of the stored features, with each penalty."""

import time
from functools import partial
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from convbook.study.fitting import calibration
from convbook.study.fitting.fitter import Fitter
from convbook.study.fitting.heads import fit_heads
from convbook.study.fitting.results import Candidate, Frozen, FrozenChoice, Run, Runs, Tried
from convbook.study.fitting.rounds import (
    FINAL,
    JUDGES,
    Round,
    curve_sizes,
    every_round,
    for_the_model,
    rounds,
    seen_by,
    spread_out,
)
from convbook.study.pretrained.results import View
from convbook.study.reading.results import FOLDS, Encoded, SplitImages
from convbook.study.scores import balanced_mean
from convbook.study.settings import Freezing
from convbook.study.threads import in_order
from convbook.training.draws import nested_order, stream

PENALTIES = (3, 1, 0.3, 0.1, 0.03)  # for each feature; a tie goes to the earlier
# Candidates are ranked by accuracy with its step smoothed over this share of the margins' spread.
# The plain count is noisier, and ties often.
SMOOTHING = 0.3


class Trials:
    """Every candidate in every round, at full size."""

    def __init__(self, fitter: Fitter, candidates: list[Candidate], repeats: int) -> None:
        self.used = fitter.used
        each = every_round(self.used, repeats)
        by_round = list(in_order(partial(fitter.margins, candidates), each, fitter.threads))
        self.margins = {one: np.array([found[one] for found in by_round]) for one in candidates}

    def choice_of(self, judge: int, view: View | None = None) -> Candidate:
        def merit(candidate: Candidate) -> float:
            seen = seen_by(judge, self.margins[candidate], self.used)
            width = SMOOTHING * np.nanstd(seen) or 1
            return balanced_mean(np.tanh(seen / width), self.used.label)

        return max((one for one in self.margins if view in (None, one.view)), key=merit)

    def best_of(self, view: View) -> Tried:
        best = self.choice_of(FINAL, view)
        right = seen_by(FINAL, _right(self.margins[best]), self.used)
        return Tried(best, balanced_mean(right, self.used.label))


def freeze(encoded: Encoded, split: SplitImages, study: Freezing, threads: int) -> Frozen:
    used = split.used
    views = encoded.contents.views
    fitter = Fitter(encoded, split, threads)
    trials = Trials(fitter, _candidates(views, study.head_penalty), study.repeats)
    choices = [trials.choice_of(judge) for judge in JUDGES]
    best = choices[FINAL]

    usual = rounds(used, study.repeats)
    trains = for_the_model(split)
    scores = _out_of_fold(fitter, choices, trains)
    probabilities = np.full_like(scores[best], np.nan)
    for fold in np.unique(used.fold[used.places("train", "val")]):
        probabilities[used.fold == fold] = calibration.on_fold(fold, scores[choices[fold]], used)
    with threadpool_limits(1, "blas"):  # as in every other fit
        [head] = fitter.heads([best], trains)
    return Frozen(
        runs=_curve(fitter, choices, usual, study.sizes),
        rivals=np.array([_right(trials.margins[choice][: len(usual)]) for choice in choices]),
        probabilities=probabilities,
        head=head.sharpened(calibration.sharpness(scores[best], used.label)),
        choice=FrozenChoice(best, list(map(trials.best_of, views)), _careless(fitter, best, split)),
    )


def _candidates(views: list[View], penalty: float | None) -> list[Candidate]:
    if penalty:
        return [Candidate(view, penalty) for view in views]
    return [
        Candidate(view, share * (view.stop - view.start))
        for view, share in product(views, PENALTIES)
    ]


def _right(margins: np.ndarray) -> np.ndarray:
    return np.heaviside(margins, 0)  # which keeps NaN


def _curve(fitter: Fitter, choices: list[Candidate], usual: list[Round], most: int) -> Runs:
    used = fitter.used
    judges = np.where(used.split == "test", FINAL, used.fold)

    def run(point: tuple[Round, int]) -> Run:
        one, size = point
        began = time.perf_counter()
        margins = fitter.margins(choices, one._replace(train=one.subset(size)))
        seconds = (time.perf_counter() - began) / len({choice.view for choice in choices})
        right = _right(np.choose(judges, [margins[choice] for choice in choices]))
        return Run(one.repeat, size, 1, seconds, right)

    sizes = curve_sizes(usual[0], len(used.classes), most)
    return Runs.of(list(in_order(run, product(usual, sizes), fitter.threads)))


def _out_of_fold(
    fitter: Fitter, candidates: list[Candidate], trains: np.ndarray
) -> dict[Candidate, np.ndarray]:
    """For each, (image, class) scores from a fit without that image's fold."""
    used = fitter.used

    def on(fold: int) -> dict[Candidate, np.ndarray]:
        held = np.flatnonzero(used.fold == fold)
        return fitter.scores(candidates, trains[used.fold[trains] != fold], held)

    by_fold = list(in_order(on, range(FOLDS), fitter.threads))
    places = np.concatenate([np.flatnonzero(used.fold == fold) for fold in range(FOLDS)])
    return {
        one: spread_out(np.concatenate([found[one] for found in by_fold]), places, used)
        for one in candidates
    }


def _careless(fitter: Fitter, best: Candidate, split: SplitImages) -> float | None:
    """What the same head would claim with the user's leaks, or with images dealt one by one."""
    used = split.used
    rows = np.r_[used.row, split.leaked.row]
    labels = np.r_[used.label, split.leaked.label]
    if split.reading.own_test and len(split.leaked.row):
        parts = [used.places("test")]
    elif not split.reading.own_test and len(set(used.group)) < len(rows):
        order = nested_order(labels, stream(0, "careless"))
        parts = np.array_split(order, FOLDS)
    else:
        return None

    def right_on(held: np.ndarray) -> np.ndarray:
        train = np.setdiff1d(np.arange(len(rows)), held)
        features = best.view.of(fitter.stored)
        [head] = fit_heads(features[rows[train]], labels[train], len(used.classes), [best.penalty])
        return head(features[rows[held]]).argmax(1) == labels[held]

    right = np.concatenate(list(in_order(right_on, parts, fitter.threads)))
    return balanced_mean(right, labels[np.concatenate(parts)])
