"""How the exported model does on the test images."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import ImageOps

from convbook.basics import Arrays, Outputs
from convbook.images import read_image
from convbook.page.markup import data_address
from convbook.spreadsheet import as_path, as_text
from convbook.study.advice import accuracy

MISTAKES_SHOWN = 15


def thumbnail(path: Path, bit_depth: int | None) -> str:
    content = io.BytesIO()
    ImageOps.pad(read_image(path, bit_depth), (224, 224), color="#f4f6f9").save(
        content, "JPEG", quality=85
    )
    return data_address(content.getvalue(), "image/jpeg")


def main(
    answers: Arrays, split: Arrays, images: str, confidence: float, bit_depth: int | None
) -> Outputs:
    paths, labels, groups = (split[k][split["split"] == "test"] for k in ("path", "label", "group"))
    names, right = split["classes"], answers["predicted"] == labels
    table = pd.DataFrame({"path": list(map(as_path, paths)), "label": names[labels]})
    table = table.assign(predicted=names[answers["predicted"]], confidence=answers["confidence"])
    surest = table[~right].nlargest(MISTAKES_SHOWN, "confidence")
    surest["thumbnail"] = [thumbnail(Path(images) / paths[n], bit_depth) for n in surest.index]
    members = labels == np.arange(len(names))[:, None]
    outcome = {
        "classes": names,
        "labels": labels,
        "predicted": answers["predicted"],
        "accuracy": accuracy(right, labels, groups, confidence),
        "recall": [accuracy(right[m], labels[m], groups[m], confidence) for m in members],
        "mistakes": surest.to_dict("records"),
    }
    table[["label", "predicted"]] = table[["label", "predicted"]].map(as_text)
    return {"outcome": outcome, "predictions": table.sort_values("path")}
