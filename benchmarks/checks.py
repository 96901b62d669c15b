"""Check a study's promises on real images, by studying small parts of a large folder.

Run it in the folder where the study ran: python benchmarks/checks.py results/studies/NAME-HASH
It uses the stored features, so it checks the frozen regime alone.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from convbook.pipeline import config, view
from convbook.pipeline.places import STORE
from convbook.pipeline.results import Made, Results
from convbook.study.findings import assessment, forecast
from convbook.study.fitting.frozen import freeze
from convbook.study.fitting.results import Frozen
from convbook.study.model.familiarity import familiarity, sample_of
from convbook.study.model.results import Answers
from convbook.study.reading.dealing import deal
from convbook.study.reading.results import Encoded, SplitImages, Used
from convbook.study.scores import balanced_mean
from convbook.training.draws import nested_order, stream
from convbook.training.interval import Interval

SETTINGS = config.load()
LEVEL = SETTINGS.statistics.confidence
THREADS = 2


class Studied(NamedTuple):
    used: Used
    frozen: Frozen


def study_of(places: np.ndarray, encoded: Encoded, whole: SplitImages) -> Studied:
    used = whole.used
    part = pd.DataFrame({"label": used.label[places], "group": used.group[places]})
    fold = deal(part.assign(split="train", pixels=places), SETTINGS.study).fold.to_numpy()
    each = {name: values[places] for name, values in vars(used).items() if name != "classes"}
    small = replace(used, **each | {"fold": fold, "split": np.full(len(places), "train")})
    return Studied(small, freeze(encoded, replace(whole, used=small), SETTINGS.study, THREADS))


def trial(size: int, seed: int, encoded: Encoded, whole: SplitImages) -> dict[str, float]:
    """Study some images, and hold its score and forecasts against images that it never saw."""
    used = whole.used
    order = nested_order(used.label, stream(seed, "checks"))
    unseen = np.flatnonzero(~np.isin(used.group, used.group[order[: 4 * size]]))
    studies = {times: study_of(order[: times * size], encoded, whole) for times in (1, 2, 4)}
    small, frozen = studies[1]
    everyone = np.arange(size)
    score = assessment.score(Answers(frozen.probabilities, everyone), everyone, small, LEVEL)
    said = forecast.forecast(score, forecast.power_of(frozen.runs, small, LEVEL), 0)
    promises: dict[int, Interval] = {1: score}
    if said:
        promises |= {2: said.twice, 4: said.four_times}
    found = {"forecast given": float(bool(said))}
    for times, promise in promises.items():
        model = studies[times].frozen
        features = model.choice.best.view.of(encoded.features)[used.row[unseen]]
        truth = balanced_mean(
            model.head(features).argmax(1) == used.label[unseen], used.label[unseen]
        )
        found[f"{times}x covered"] = promise.low <= truth <= promise.high
        found[f"{times}x width"] = promise.high - promise.low
        found[f"{times}x said less true"] = promise.mean - truth
        found[f"{times}x miss"] = abs(promise.mean - truth)
    return found


def held_out_classes(results: Results) -> pd.DataFrame:
    """For each class left out in turn, the share flagged of it, and of new images of the others."""
    used = results[SplitImages].used
    features = results[Frozen].choice.best.view.of(results[Encoded].features)[used.row]
    shares = {}
    for label, name in enumerate(used.classes):
        train = np.flatnonzero((used.label != label) & (used.fold > 0))
        train = train[sample_of(used.label[train])]
        known = familiarity(features[train], used.label[train], used.group[train])
        values = known.standard(features)
        nearest = (values @ known.known.T).max(1) / np.linalg.norm(values, axis=1)
        flagged = nearest < known.threshold
        others = (used.label != label) & (used.fold <= 0)
        shares[name] = {"it": flagged[used.label == label].mean(), "others": flagged[others].mean()}
    return pd.DataFrame(shares).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 300])
    parser.add_argument("--trials", type=int, default=20)
    given = parser.parse_args()
    results = Results(
        Made(STORE / one.recipe.entry, one) for one in view.records(given.study).values()
    )
    print("The share flagged as unfamiliar, with each class left out")
    print(held_out_classes(results).describe().loc[["mean", "min", "max"]].round(3))
    for size in given.sizes:
        seeds = range(given.trials)
        trials = [trial(size, seed, results[Encoded], results[SplitImages]) for seed in seeds]
        print(f"Means over {given.trials} studies of {size} images")
        print(pd.DataFrame(trials).astype(float).mean().round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
