"""The claims ledger."""

from convbook.duck.results import Drawn
from convbook.pipeline.results import Results
from convbook.pipeline.schema import Chapters
from convbook.reporting import judging
from convbook.reporting.published import Ledger, read_published


def main(results: Results, settings: Chapters) -> Ledger:
    mask = results[Drawn].scene.mask
    drawing = {"shape": list(mask.shape), "duck_pixels": int(mask.sum())}
    return judging.build(read_published(), results, settings.model_dump() | {"drawing": drawing})
