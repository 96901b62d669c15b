"""The learning curves, and the advice."""

from convbook.study.findings import advice
from convbook.study.findings.results import Advised
from convbook.study.fitting.choosing import Contest
from convbook.study.fitting.results import Frozen, Scratched, Tuned
from convbook.study.reading.results import SplitImages


def main(
    frozen: Frozen, tuned: Tuned, scratch: Scratched, split: SplitImages, confidence: float
) -> Advised:
    contest = Contest(frozen, tuned, scratch)
    return Advised(
        runs=advice.table_of(contest, split.used),
        curves=advice.curves(contest, split.used, confidence),
        advice=advice.advise(contest, split.used, confidence),
    )
