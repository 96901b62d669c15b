"""Decide which images train, validate and test."""

import numpy as np
import pandas as pd

from convbook.basics import Outputs, Record, Settings
from convbook.spreadsheet import as_path, as_text
from convbook.study import folder, split


def main(files: list[Record], images: str, study: Settings) -> Outputs:
    found = pd.DataFrame(files, dtype=object)
    for file in found[found.note != ""].head(5).itertuples():
        print(f"{as_path(file.path)}: {file.note}")
    print(f"{(found.note != '').sum():,} of {len(found):,} files could not be read")
    table = split.assign(found, study)
    used = table[table.used].sort_values("pixels")
    folder.check_classes(images, set(used.label))
    print(f"{len(used):,} images are in use; images.csv says why any other is not")
    dropped = sorted(set(found.label) - set(used.label) - {""})
    for name in dropped:
        print(f"the folder {name!r} has no usable image, so it is not a class")
    classes, labels = np.unique(used.label.to_numpy(str), return_inverse=True)
    arrays = {name: np.array(used[name].tolist()) for name in ("path", "split", "group", "row")}
    facts = {"own_val": (found.split[used.index] == "val").any(), "dropped": np.array(dropped, str)}
    listing = table.assign(path=table.path.map(as_path), label=table.label.map(as_text))
    return {
        "split": {**arrays, "label": labels, "classes": classes, **facts},
        "listing": listing[["path", "label", "split", "note"]],
    }
