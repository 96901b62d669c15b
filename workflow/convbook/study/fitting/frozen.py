"""The frozen regime: heads on each view of the stored features, with each penalty."""

import time
from collections.abc import Sequence
from itertools import product

import numpy as np

from convbook.study.fitting import calibration
from convbook.study.fitting.heads import fit_heads
from convbook.study.fitting.results import Candidate, Frozen, FrozenChoice, Head, Run, Runs, Tried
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
LARGE_FITS_AT_ONCE = 2  # each holds two copies of its features
LARGE = 5000  # images


class Fitter:
    def __init__(self, encoded: Encoded, split: SplitImages, threads: int) -> None:
        self.stored = encoded.features
        self.used = split.used
        self.threads = min(threads, LARGE_FITS_AT_ONCE) if len(self.stored) > LARGE else threads

    def features(self, view: View, places: np.ndarray) -> np.ndarray:
        return view.of(self.stored)[self.used.row[places]]

    def heads(self, candidates: Sequence[Candidate], train: np.ndarray) -> list[Head]:
        """The candidates share one view."""
        return fit_heads(
            self.features(candidates[0].view, train),
            self.used.label[train],
            len(self.used.classes),
            [candidate.penalty for candidate in candidates],
        )

    def scores(
        self, candidates: Sequence[Candidate], train: np.ndarray, held: np.ndarray
    ) -> dict[Candidate, np.ndarray]:
        """For each, (held image, class)."""
        found: dict[Candidate, np.ndarray] = {}
        for view in dict.fromkeys(candidate.view for candidate in candidates):
            alike = [one for one in dict.fromkeys(candidates) if one.view == view]
            heads = self.heads(alike, train)
            features = self.features(view, held)
            found |= {one: head(features) for one, head in zip(alike, heads, strict=True)}
        return found

    def margins(self, candidates: Sequence[Candidate], one: Round) -> dict[Candidate, np.ndarray]:
        """For each, (image,): by how much the true class's score beats the best of the others."""
        truth = np.eye(len(self.used.classes), dtype=bool)[self.used.label[one.held]]
        return {
            candidate: spread_out(
                scores[truth] - np.where(truth, -np.inf, scores).max(1), one.held, self.used
            )
            for candidate, scores in self.scores(candidates, one.train, one.held).items()
        }


def freeze(encoded: Encoded, split: SplitImages, study: Freezing, threads: int) -> Frozen:
    fitter = Fitter(encoded, split, threads)
    used = split.used
    candidates = _candidates(encoded.contents.views, study.head_penalty)
    by_round = list(
        in_order(
            lambda one: fitter.margins(candidates, one),
            every_round(used, study.repeats),
            fitter.threads,
        )
    )
    margins = {one: np.array([found[one] for found in by_round]) for one in candidates}

    def merit(judge: int, candidate: Candidate) -> float:
        seen = seen_by(judge, margins[candidate], used)
        width = SMOOTHING * np.nanstd(seen) or 1
        return balanced_mean(np.tanh(seen / width), used.label)

    def choose(judge: int, among: Sequence[Candidate]) -> Candidate:
        return max(among, key=lambda candidate: merit(judge, candidate))

    choices = [choose(judge, candidates) for judge in JUDGES]
    best = choices[FINAL]
    tried = []
    for view in encoded.contents.views:
        one = choose(FINAL, [candidate for candidate in candidates if candidate.view == view])
        right = seen_by(FINAL, _right(margins[one]), used)
        tried.append(Tried(one, balanced_mean(right, used.label)))

    usual = rounds(used, study.repeats)
    trains = for_the_model(split)
    scores = _out_of_fold(fitter, choices, trains)
    probabilities = np.full_like(scores[best], np.nan)
    for fold in np.unique(used.fold[used.places("train", "val")]):
        probabilities[used.fold == fold] = calibration.on_fold(fold, scores[choices[fold]], used)
    [[head]] = in_order(lambda places: fitter.heads([best], places), [trains], 1)
    return Frozen(
        runs=_curve(fitter, choices, usual, study.sizes),
        rivals=np.array([_right(margins[choice][: len(usual)]) for choice in choices]),
        probabilities=probabilities,
        head=head.sharpened(calibration.sharpness(scores[best], used.label)),
        choice=FrozenChoice(best, tried, _careless(fitter, best, split)),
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
