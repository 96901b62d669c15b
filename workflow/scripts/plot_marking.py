"""The figures of the three-layer net."""

import pandas as pd

from convbook.basics import Arrays, Outputs
from convbook.figures import marking


def main(scene: Arrays, runs: pd.DataFrame, maps: Arrays) -> Outputs:
    return {
        "hidden_maps": marking.hidden_maps(scene, maps),
        "one_kernel": marking.controls(scene, maps),
        "outcomes": marking.outcomes(runs),
    }
