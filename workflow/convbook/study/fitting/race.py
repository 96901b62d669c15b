"""Train a net on more and more images, for as long as it might still win."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from convbook.study.fitting.choosing import FEWEST_TO_JUDGE, is_ahead, is_hopeless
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
        fitted = fit(one.subset(size), one.repeat)
        seconds = time.perf_counter() - began
        scores = fitted.scores(one.held)
        right = spread_out(scores.argmax(1) == used.label[one.held], one.held, used)
        print(f"{regime}, repeat {one.repeat}: {size:,} images in {seconds:.0f} s")
        run = Run(one.repeat, size, fitted.steps, seconds, right)
        return Leg(one, later, run, spread_out(scores, one.held, used))

    def has_hope(done: Leg) -> bool:
        run = done.run
        return not all(
            is_hopeless(regime, run.right, run.repeat, run.n_train, judge, frozen, used)
            for judge in range(FOLDS)
        )

    pool = ThreadPoolExecutor(threads)
    runs: list[Run] = []
    last: dict[int, Leg] = {}  # by repeat

    def run_all(starts: list[tuple[Round, list[int]]], continues: Callable[[Leg], bool]) -> None:
        running = {pool.submit(leg, *start) for start in starts}
        while running:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for done in (future.result() for future in finished):
                runs.append(done.run)
                last[done.run.repeat] = done
                if done.sizes and continues(done):
                    running.add(pool.submit(leg, done.round, done.sizes))

    run_all([(one, _sizes(regime, one, frozen)) for one in rounds], has_hope)
    # If it wins anywhere, the final judge needs the repeats that gave up too.
    if any(not done.sizes and is_ahead(done.run, frozen, used) for done in last.values()):
        run_all([(done.round, done.sizes) for done in last.values() if done.sizes], lambda _: True)

    scores = np.full_like(frozen.probabilities, np.nan)
    for _, done in sorted(last.items()):
        if not done.sizes:
            scores = np.where(np.isnan(scores), done.scores, scores)
    scores[used.places("test")] = np.nan  # the model is calibrated on these scores
    return Raced(Runs.of(runs), scores)


def _sizes(regime: str, one: Round, frozen: Frozen) -> list[int]:
    """The frozen curve's, from the first at which this net can be judged.

    One repeat starts a size earlier, so that even a net that is dropped at once shows a slope.
    """
    sizes = np.unique(frozen.runs.n_train).tolist()
    too_small = sum(size < FEWEST_TO_JUDGE[regime] for size in sizes[:-1])
    return sizes[max(0, too_small - (one.repeat == 0)) :]
