"""One repeat of one regime's learning curve."""

import time
from pathlib import Path

import numpy as np

from convbook.basics import Arrays, Outputs, Record, Settings
from convbook.study.regimes import Trainer, examples
from convbook.study.split import curve_sizes
from convbook.training.draws import nested_order, stream

FAMILIES = {"scratch": ["scratch"], "pretrained": ["frozen", "fine_tuned"]}


def main(
    store: Path, weights: Path, spec: Record, split: Arrays, study: Settings, family: str, seed: str
) -> Outputs:
    classes, (rows, labels) = len(split["classes"]), examples(split, "train")
    trainer = Trainer(store, weights, spec, classes, study)
    order, runs = nested_order(labels.numpy(), stream(int(seed), "subsets")), []
    for regime in FAMILIES[family]:
        trainer.warm_up(regime)
        for size in curve_sizes(len(rows), classes, study["sizes"]):
            began = time.perf_counter()
            fitted = trainer.fit(regime, rows[order[:size]], labels[order[:size]], int(seed))
            run = dict(regime=regime, n_train=size, seed=int(seed), steps=fitted.steps)
            runs.append({**run, "seconds": time.perf_counter() - began})
            for part in ("val", "test"):
                held_out, truth = examples(split, part)
                runs[-1][part] = (fitted.scores(held_out).argmax(1) == truth).numpy()
            print(f"{regime}, repeat {seed}: {size:,} images done")
    return {"runs": {name: np.array([run[name] for run in runs]) for name in runs[0]}}
