"""What the interactive look inside the CNN is given, and the check that it computes rightly."""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np

from convbook.cnn.results import Agreement, SingleRun
from convbook.digits.results import Examples
from convbook.pipeline import quarto
from convbook.pipeline.places import PROJECT
from convbook.reporting.packing import packed

# Each number takes about five bytes of the page, which is to stay under six million.
MOST_PIXELS, MOST_WEIGHTS = 200_000, 300_000
TOLERANCE = 1e-3  # of the largest value; torch rounds to 7 digits at each sum, JavaScript to 16


def offered(run: SingleRun, examples: Examples) -> np.ndarray:
    """Rows of the predictions: the mistakes first, and the surest first among each."""
    ranked = run.predictions.eval("right = label == predicted")
    ranked = ranked.sort_values(["right", "confidence"], ascending=[True, False], kind="stable")
    return ranked.index.to_numpy()[: MOST_PIXELS // examples.images[0].size]


def figure_data(run: SingleRun, examples: Examples, rows: np.ndarray) -> dict[str, object]:
    chosen = run.predictions.loc[rows]
    return {
        **{column: chosen[column].to_numpy() for column in ("image", "label", "predicted")},
        "pixels": examples.images[chosen["image"]],
        "shape": examples.shape,
        "digits": examples.digits,
        "classes": examples.classes.tolist(),
        "layers": [vars(layer) for layer in run.outline.layers],
        "shown": run.outline.shown,
        "weights": run.weights,
    }


def agreement(run: SingleRun, examples: Examples, quarto_version: str) -> Agreement:
    """Run the page's own JavaScript on every image that it offers, with Quarto's engine."""
    if not np.isfinite(run.scores).all():
        return Agreement("this net diverged in training, and gives no scores", 0)
    if sum(weights.size for weights in run.weights.values()) > MOST_WEIGHTS:
        return Agreement(f"the page has no room for more than {MOST_WEIGHTS:,} weights", 0)
    rows = np.r_[run.inside.example, offered(run, examples)]  # torch's maps are of the first
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        folder = shutil.copytree(PROJECT / "report", Path(scratch) / "report")
        (folder / "net.json").write_text(packed(**figure_data(run, examples, rows)))
        quarto.run(quarto_version, "run", "check_net.js", folder=folder)
        answer = json.loads((folder / "answer.json").read_bytes())
    if "lacks" in answer:
        return Agreement(f"the page’s own code has no {answer['lacks']} layer", 0)
    theirs = [answer["scores"], *answer["maps"]]
    if not all(map(_close, theirs, [run.scores[rows], *run.inside.maps])):
        return Agreement(
            "the page’s own code does not compute this net as torch does", len(rows) - 1
        )
    return Agreement("", len(rows) - 1)


def _close(theirs: list, ours: np.ndarray) -> bool:
    found = np.array(theirs, float).ravel()
    allowed = TOLERANCE * np.abs(ours).max()
    return found.size == ours.size and bool((np.abs(found - ours.ravel()) <= allowed).all())
