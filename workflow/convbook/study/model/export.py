"""Make the winning regime's model from all that it may see, and get its answers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from convbook.pipeline.files import Weights
from convbook.study.fitting.calibration import sharpness
from convbook.study.fitting.choosing import Contest, out_of_fold
from convbook.study.fitting.results import Head
from convbook.study.fitting.rounds import for_the_model
from convbook.study.model import graph
from convbook.study.model.card import FORMAT_VERSION, Card, Preprocessing
from convbook.study.model.familiarity import familiarity, sample_of
from convbook.study.model.results import Answers, Exported
from convbook.study.model.runtime import session
from convbook.study.pretrained.results import Backbones
from convbook.study.reading.results import Encoded, SplitImages
from convbook.study.settings import Training


class Made(NamedTuple):
    """A model of any regime: a body, and a calibrated head on its features."""

    backbone: str | None
    stages: list[int]
    preprocessing: Preprocessing
    weights: Weights  # of the body
    body: bytes  # as ONNX
    head: Head
    features: Callable[[np.ndarray], np.ndarray]  # of some places in Used


class Maker(NamedTuple):
    contest: Contest
    backbones: Backbones
    encoded: Encoded
    split: SplitImages
    study: Training

    def frozen(self) -> Made:
        view = self.contest.frozen.choice.best.view
        spec = self.backbones.specs[view.backbone]
        return Made(
            backbone=spec.name,
            stages=spec.stages if view.stages else [],
            preprocessing=self._preprocessing(spec.size, spec.mean, spec.std),
            weights=self.backbones.weights_of(view.backbone),
            body=self.backbones.graph_of(view.backbone),
            head=self.contest.frozen.head,
            features=lambda places: view.of(self.encoded.features)[self.split.used.row[places]],
        )

    def net(self, regime: str) -> Made:
        used = self.split.used
        mirror = bool(self.contest.scratch.mirrored.mean() > 0.5)
        train = np.random.default_rng(0).permutation(for_the_model(self.split))
        if regime == "scratch":
            from convbook.study.fitting.scratch import Scratch  # a frozen model needs no torch

            fitted = Scratch(self.encoded, used, self.study).fit(train, 0, mirror)
        else:
            from convbook.study.fitting.tuning import Tuner

            fitted = Tuner(self.encoded, self.backbones, used, self.study).fit(train, 0, mirror)
        body, side = fitted.body, fitted.examples.side
        return Made(
            backbone=None if regime == "scratch" else self.backbones.specs[0].name,
            stages=[],
            preprocessing=self._preprocessing(side, body.mean.tolist(), body.std.tolist()),
            weights={name: value.cpu().numpy() for name, value in body.net.state_dict().items()},
            body=body.as_onnx(side),
            head=fitted.head.sharpened(sharpness(self.contest.nets[regime].scores, used.label)),
            features=fitted.features,
        )

    def _preprocessing(self, size: int, mean: list[float], std: list[float]) -> Preprocessing:
        return Preprocessing(size, self.encoded.contents.scales, mean, std)


def export(regime: str, maker: Maker) -> Exported:
    made = maker.frozen() if regime == "frozen" else maker.net(regime)
    used = maker.split.used
    trained = for_the_model(maker.split)
    sample = trained[sample_of(used.label[trained])]
    known = familiarity(made.features(sample), used.label[sample], used.group[sample])
    tail = graph.tail(made.head, known)

    probabilities = out_of_fold(maker.contest, used)
    test = used.places("test")
    if len(test):
        inputs = {"features": made.features(test)}
        [probabilities[test]] = session(tail.SerializeToString()).run(["probabilities"], inputs)
    classes = used.classes.tolist()
    weights = {f"backbone.{name}": values for name, values in made.weights.items()}
    return Exported(
        card=Card(FORMAT_VERSION, regime, made.backbone, made.stages, classes, made.preprocessing),
        weights=weights | {f"classifier.{name}": part for name, part in vars(made.head).items()},
        graph=graph.joined(made.body, tail, classes),
        answers=Answers(probabilities, scored=test if len(test) else used.places("train")),
    )
