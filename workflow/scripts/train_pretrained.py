"""One repeat of the frozen and the fine-tuned learning curves."""

from convbook.study.curves import learning_curves
from convbook.study.regimes import Pretrained
from convbook.study.results import Backbone, Encoded, Repeat, SplitImages
from convbook.study.settings import Pretraining


def main(
    backbone: Backbone,
    encoded: Encoded,
    split: SplitImages,
    study: Pretraining,
    sizes: int,
    seed: int,
) -> Repeat:
    trainer = Pretrained(encoded, backbone, study)
    trainer.warm_up()
    return Repeat(learning_curves([trainer.frozen, trainer.fine_tuned], split.used, sizes, seed))
