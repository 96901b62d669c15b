"""Train a net on more and more images, for as long as it might still win."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from convbook.study.fitting.choosing import FEWEST_TO_JUDGE, is_hopeless
from convbook.study.fitting.nets import Fitted
from convbook.study.fitting.results import Frozen, Raced, Run, Runs
from convbook.study.fitting.rounds import Round, spread_out
from convbook.study.reading.results import FOLDS, Used

Fit = Callable[[np.ndarray, int], Fitted]  # given places in Used, and the repeat


class Leg(NamedTuple):
    """One run, and what its round would do next."""

    round: Round
    sizes: list[int]  # still to come
    run: Run
    scores: np.ndarray  # (image, class)


def race(
    regime: str, fit: Fit, rounds: list[Round], frozen: Frozen, used: Used, threads: int
) -> Raced:
    def leg(one: Round, sizes: list[int]) -> Leg:
        size, *later = sizes
        began = time.perf_counter()
        fitted = fit(one.train[:size], one.repeat)
        seconds = time.perf_counter() - began
        scores = fitted.scores(one.held)
        right = spread_out(scores.argmax(1) == used.label[one.held], one.held, used)
        print(f"{regime}, repeat {one.repeat}: {size:,} images in {seconds:.0f} s")
        run = Run(one.repeat, size, fitted.steps, seconds, right)
        return Leg(one, later, run, spread_out(scores, one.held, used))

    def goes_on(done: Leg) -> bool:
        run = done.run
        return bool(done.sizes) and not all(
            is_hopeless(regime, run.right, run.repeat, run.n_train, judge, frozen, used)
            for judge in range(FOLDS)
        )

    runs = []
    finishers = {}
    pool = ThreadPoolExecutor(threads)
    running = {pool.submit(leg, one, _sizes(regime, one, frozen)) for one in rounds}
    while running:
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        for done in (future.result() for future in finished):
            runs.append(done.run)
            if goes_on(done):
                running.add(pool.submit(leg, done.round, done.sizes))
            elif not done.sizes:
                finishers[done.run.repeat] = done.scores

    scores = np.full_like(frozen.probabilities, np.nan)
    for repeat in sorted(finishers):
        scores = np.where(np.isnan(scores), finishers[repeat], scores)
    return Raced(Runs.of(runs), scores)


def _sizes(regime: str, one: Round, frozen: Frozen) -> list[int]:
    """The frozen curve's, from the first at which this net can be judged.

    One repeat starts a size earlier, so that even a net that is dropped at once shows a slope.
    """
    sizes = np.unique(frozen.runs.n_train).tolist()
    too_small = sum(size < FEWEST_TO_JUDGE[regime] for size in sizes[:-1])
    return sizes[max(0, too_small - (one.repeat == 0)) :]
