"""How the exported model does on the test images."""

import io
from pathlib import Path

import pandas as pd
from PIL import ImageOps

from convbook.images import read_image
from convbook.reporting.markup import data_address
from convbook.spreadsheet import as_path, as_text
from convbook.study.results import Answers, Assessed, Mistake, Outcome, Used
from convbook.study.scores import accuracy

MISTAKES_SHOWN = 15
THUMBNAIL = (224, 224)


def _thumbnail(path: Path, bit_depth: int | None) -> str:
    content = io.BytesIO()
    padded = ImageOps.pad(read_image(path, bit_depth), THUMBNAIL, color="#f4f6f9")
    padded.save(content, "JPEG", quality=85)
    return data_address(content.getvalue(), "image/jpeg")


def assess(
    answers: Answers, test: Used, root: Path, level: float, bit_depth: int | None
) -> Assessed:
    right = answers.predicted == test.label
    table = pd.DataFrame(
        {
            "path": list(map(as_path, test.path)),
            "label": test.classes[test.label],
            "predicted": test.classes[answers.predicted],
            "confidence": answers.confidence,
        }
    )
    surest = table[~right].nlargest(MISTAKES_SHOWN, "confidence")
    mistakes = [
        Mistake(**mistake, thumbnail=_thumbnail(root / test.path[place], bit_depth))
        for place, mistake in surest.to_dict("index").items()
    ]
    members = [test.label == label for label in range(len(test.classes))]
    outcome = Outcome(
        classes=test.classes.tolist(),
        labels=test.label,
        predicted=answers.predicted,
        accuracy=accuracy(right, test.label, test.group, level),
        recall=[accuracy(right[one], test.label[one], test.group[one], level) for one in members],
        mistakes=mistakes,
    )
    table[["label", "predicted"]] = table[["label", "predicted"]].map(as_text)
    return Assessed(outcome, predictions=table.sort_values("path"))
