"""Means, paired differences and the crossing point over all seeds of the two sweeps."""

import pandas as pd

from convbook.basics import Outputs, Settings
from convbook.training.statistics import crossing, differences, first_seeds, summarise

PAIRS = [("frozen", "scratch"), ("fine_tuned", "scratch"), ("fine_tuned", "frozen")]
CONTROLS = [("frozen", "random_frozen"), ("scratch", "logistic")]
Blocks = list[pd.DataFrame]


def main(
    sweeps: Blocks, curves: Blocks, fadings: Blocks, seeds: int, statistics: Settings
) -> Outputs:
    runs, curve, fading = (first_seeds(blocks, seeds) for blocks in (sweeps, curves, fadings))
    level, pair = statistics["confidence"], ["first", "second"]
    gaps = differences(runs, ["protocol", "n_train"], "regime", PAIRS + CONTROLS)
    fading_gaps = differences(fading, ["shuffled", "n_train"], "regime", PAIRS)
    leads = gaps.query("first == 'frozen' and second == 'scratch'").groupby("protocol")
    crossings = [
        {"protocol": protocol}
        | crossing(lead.pivot(index="seed", columns="n_train", values="accuracy"), statistics)
        for protocol, lead in leads
    ]
    return {
        "runs": runs[runs.protocol != "chapter"],
        "unbalanced_runs": runs[runs.protocol == "chapter"],
        "summary": summarise(runs, ["protocol", "regime", "n_train", "steps"], level),
        "gaps": summarise(gaps, [*pair, "protocol", "n_train"], level),
        "crossings": pd.DataFrame(crossings),
        "curve": summarise(curve, ["subsets", "regime", "n_train", "steps"], level),
        "fading_runs": fading,
        "fading_summary": summarise(fading, ["regime", "shuffled", "n_train"], level),
        "fading_gaps": summarise(fading_gaps, [*pair, "shuffled", "n_train"], level),
    }
