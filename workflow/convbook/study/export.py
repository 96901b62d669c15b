"""Train one regime on all that it may see, and describe it for `predict`."""

from convbook.study.card import FORMAT_VERSION, Card, Preprocessing
from convbook.study.regimes import Examples, Pretrained, Scratch
from convbook.study.results import Answers, Backbone, Encoded, Exported, SplitImages
from convbook.study.settings import Training


def export(
    regime: str,
    backbone: Backbone,
    encoded: Encoded,
    split: SplitImages,
    study: Training,
    bit_depth: int | None,
) -> Exported:
    from_scratch = regime == "scratch"
    trainer = Scratch(encoded, study) if from_scratch else Pretrained(encoded, backbone, study)
    # The choice is made, so the validation images may train too, unless the user set them apart.
    parts = ["train"] if split.reading.own_val else ["train", "val"]
    fitted = getattr(trainer, regime)(Examples.of(split.used.part(*parts)), seed=0)
    test = Examples.of(split.used.part("test"))
    confidence, predicted = fitted.scores(test.rows).softmax(1).max(1)
    card = Card(
        format_version=FORMAT_VERSION,
        regime=regime,
        backbone=None if from_scratch else backbone.spec.name,
        classes=split.used.classes.tolist(),
        preprocessing=Preprocessing(fitted.size, fitted.mean, fitted.std, bit_depth),
    )
    return Exported(card, fitted.weights(), Answers(predicted.numpy(), confidence.numpy()))
