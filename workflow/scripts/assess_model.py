"""How the exported model does on the test images."""

from convbook.pipeline.userfiles import UserFolder
from convbook.study.assessment import assess
from convbook.study.results import Assessed, Exported, SplitImages


def main(exported: Exported, split: SplitImages, images: UserFolder, confidence: float) -> Assessed:
    bit_depth = exported.card.preprocessing.bit_depth
    return assess(exported.answers, split.used.part("test"), images.root, confidence, bit_depth)
