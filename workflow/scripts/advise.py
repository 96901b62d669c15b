"""The learning curves, and the advice. Test scores are written down and never consulted."""

import pandas as pd

from convbook.basics import Arrays, Outputs
from convbook.study import advice


def main(repeats: list[Arrays], split: Arrays, confidence: float) -> Outputs:
    joined = advice.join(repeats)
    runs = pd.DataFrame({name: joined[name] for name in ("regime", "n_train", "seed", "steps")})
    runs.insert(0, "protocol", "epochs")
    for part, column in {"test": "accuracy", "val": "val_accuracy"}.items():
        runs[column] = joined[part] @ advice.class_weights(split["label"][split["split"] == part])
    runs["seconds"] = joined["seconds"]

    labels, groups = (split[name][split["split"] == "val"] for name in ("label", "group"))
    points = runs.groupby(["regime", "n_train"])
    scores = [
        advice.accuracy(advice.right_at(joined, *key), labels, groups, confidence)
        for key in points.groups
    ]
    return {
        "runs": runs,
        "curves": points["seconds"].median().reset_index().join(pd.DataFrame(scores)),
        "advice": advice.advise(joined, labels, groups, confidence),
    }
