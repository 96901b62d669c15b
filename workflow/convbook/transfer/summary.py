"""Means, paired differences and the crossing point over all seeds of the two sweeps."""

import pandas as pd

from convbook.tables import where
from convbook.training.settings import Statistics
from convbook.training.statistics import accuracies, differences, summarise
from convbook.transfer.crossing import crossing
from convbook.transfer.results import Sweeps

PAIRS = [("frozen", "scratch"), ("fine_tuned", "scratch"), ("fine_tuned", "frozen")]
CONTROLS = [("frozen", "random_frozen"), ("scratch", "logistic")]


def summarise_sweeps(
    runs: pd.DataFrame, curve: pd.DataFrame, fading: pd.DataFrame, statistics: Statistics
) -> Sweeps:
    level = statistics.confidence
    gaps = differences(runs, ["protocol", "n_train"], "regime", PAIRS + CONTROLS)
    fading_gaps = differences(fading, ["shuffled", "n_train"], "regime", PAIRS)
    crossings = []
    for protocol, leads in where(gaps, first="frozen", second="scratch").groupby("protocol"):
        by_size = leads.pivot(index="seed", columns="n_train", values="accuracy")
        crossings.append({"protocol": protocol, **crossing(by_size, statistics)._asdict()})
    return Sweeps(
        runs=runs[runs["protocol"] != "chapter"],
        unbalanced_runs=where(runs, protocol="chapter"),
        summary=accuracies(runs, ["protocol", "regime", "n_train", "steps"], level),
        gaps=summarise(gaps, ["first", "second", "protocol", "n_train"], level),
        crossings=pd.DataFrame(crossings),
        curve=accuracies(curve, ["subsets", "regime", "n_train", "steps"], level),
        fading_runs=fading,
        fading_summary=accuracies(fading, ["regime", "shuffled", "n_train"], level),
        fading_gaps=summarise(fading_gaps, ["first", "second", "shuffled", "n_train"], level),
    )
