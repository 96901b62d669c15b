"""Words that the ledger and the page's sentences share."""

import pandas as pd

from convbook.transfer.results import Answer


def crossing_in_words(found: pd.Series) -> str:
    if found["answer"] == Answer.CROSSES:
        return "crosses at {n_train:.0f} examples ({low:.0f} to {high:.0f})".format_map(found)
    ahead = f"frozen ahead at {found['frozen_ahead_at']}, scratch at {found['scratch_ahead_at']}"
    return f"{found['answer']} ({ahead} of {found['sizes']} sizes)"
