"""The figures of a study."""

import pandas as pd

from convbook.basics import Outputs, Record
from convbook.figures import study


def main(curves: pd.DataFrame, outcome: Record) -> Outputs:
    names = outcome["classes"]
    return {
        "study_curves": study.curves(curves, len(names)),
        "study_confusion": study.confusion_matrix(outcome["labels"], outcome["predicted"], names),
    }
