"""Train the recommended regime once more, save it, and label the test images."""

from pathlib import Path

from convbook.basics import Arrays, Outputs, Record, Settings
from convbook.study import advice, model
from convbook.study.regimes import Trainer, examples


def main(
    store: Path, weights: Path, spec: Record, split: Arrays, repeats: list[Arrays], study: Settings
) -> Outputs:
    classes = split["classes"].tolist()
    regime = advice.best_regime(advice.join(repeats), examples(split, "val")[1].numpy())
    trainer = Trainer(store, weights, spec, len(classes), study)
    # The choice is made, so the validation images may train too, unless the user set them apart.
    parts = ["train"] if split["own_val"] else ["train", "val"]
    fitted = trainer.fit(regime, *examples(split, *parts), seed=0)
    confidence, predicted = fitted.scores(examples(split, "test")[0]).softmax(1).max(1)
    return {
        "card": model.describe(regime, classes, fitted.preprocessing),
        "weights": model.weights_of(fitted.head, fitted.backbone),
        "answers": {"predicted": predicted.numpy(), "confidence": confidence.numpy()},
    }
