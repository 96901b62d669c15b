"""Run the exported model on files: for heat maps, and to label the images that have no label."""

import pandas as pd

from convbook.pipeline.userfiles import UserFolder
from convbook.spreadsheet import as_path, as_text
from convbook.study.findings import heat
from convbook.study.findings.results import Applied
from convbook.study.model.labelling import Format2, Model
from convbook.study.model.results import Exported
from convbook.study.reading.results import SplitImages


def main(exported: Exported, split: SplitImages, images: UserFolder, threads: int) -> Applied:
    stored = Format2(exported.card, exported.graph)
    paths = split.reading.unlabelled
    found = Model(stored, threads).each([images.root / path for path in paths])
    rows = [
        (as_path(path), as_text(one.label), one.confidence)
        for path, one in zip(paths, found, strict=True)
    ]
    return Applied(
        heat_maps=heat.heat_maps(stored, exported, split.used, images.root, threads),
        unlabelled=pd.DataFrame(rows, columns=["path", "label", "confidence"]),
    )
