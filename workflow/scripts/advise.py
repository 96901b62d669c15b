"""The learning curves, and the advice."""

from convbook.study import advice
from convbook.study.results import Advised, Repeat, SplitImages


def main(
    scratch: list[Repeat], pretrained: list[Repeat], split: SplitImages, confidence: float
) -> Advised:
    runs = advice.join(scratch + pretrained)
    val = split.used.part("val")
    return Advised(
        runs=advice.table_of(runs, split.used),
        curves=advice.curves(runs, val, confidence),
        advice=advice.advise(runs, val.label, val.group, confidence),
    )
