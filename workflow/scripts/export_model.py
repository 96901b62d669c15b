"""Train the recommended regime once more, save it, and label the test images."""

from convbook.study import advice
from convbook.study.export import export
from convbook.study.results import Backbone, Encoded, Exported, Repeat, SplitImages
from convbook.study.settings import Training


def main(
    backbone: Backbone,
    encoded: Encoded,
    split: SplitImages,
    scratch: list[Repeat],
    pretrained: list[Repeat],
    study: Training,
    bit_depth: int | None,
) -> Exported:
    regime = advice.best_regime(advice.join(scratch + pretrained), split.used.part("val").label)
    return export(regime, backbone, encoded, split, study, bit_depth)
