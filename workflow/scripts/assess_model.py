"""Score the model, and rank the labels that it doubts."""

from PIL import Image

from convbook.images import read_image
from convbook.pipeline.userfiles import UserFolder
from convbook.study.findings.assessment import assess
from convbook.study.findings.results import Advised, Assessed
from convbook.study.model.results import Exported
from convbook.study.reading.results import SplitImages


def main(
    exported: Exported, advised: Advised, split: SplitImages, images: UserFolder, confidence: float
) -> Assessed:
    def read(path: str) -> Image.Image:
        return read_image(images.root / path, exported.card.preprocessing.scales)

    return assess(exported.answers, split.used, advised.advice, confidence, read)
