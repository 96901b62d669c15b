"""Tables and computed sentences of the CNN."""

import pandas as pd

from convbook.cnn.results import VARIANTS, SingleRun, Variants
from convbook.reporting.markup import percent_ranges, table
from convbook.reporting.page import Page
from convbook.reporting.words import points
from convbook.tables import rows
from convbook.training.interval import Interval


def mistakes_found(page: Page) -> str:
    predictions = page.results[SingleRun].predictions
    wrong = (predictions["label"] != predictions["predicted"]).sum()
    return f"The net misreads {wrong:,} of the {len(predictions):,} test digits."


def variants(page: Page) -> None:
    found = page.results[Variants]
    changes = {gap["first"]: points(Interval.of(gap)) for gap in rows(found.gaps)}
    shown = pd.DataFrame(
        {
            "net": found.summary["variant"].map(VARIANTS),
            "parameters": found.summary["parameters"].map("{:,}".format),
            "test accuracy, %": percent_ranges(found.summary),
            "change, seed by seed": found.summary["variant"].map(changes).fillna("–"),
        }
    )
    table("variants", f"Means with {page.level} intervals over seeds.", shown, found.summary)
