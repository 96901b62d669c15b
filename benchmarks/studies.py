"""A study's pretrained regimes against the usual recipe, and the choice of backbone."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import count, islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from sklearn.model_selection import StratifiedKFold
from timing import Row, Timed, beside, timed
from torch import nn
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, Subset
from torchvision import datasets, transforms

from convbook.pipeline.schema import Config
from convbook.pipeline.userfiles import user_folder
from convbook.study import backbone
from convbook.study.card import BackboneSpec
from convbook.study.curves import Regime
from convbook.study.encode import Encoder, encode
from convbook.study.regimes import FEWEST_TUNING_STEPS, Examples, Pretrained, steps_for
from convbook.study.results import Backbone, Used
from convbook.study.settings import Study
from convbook.study.split import curve_sizes, split_images
from convbook.training import plain
from convbook.training.draws import nested_order, stream

HEAD_EPOCHS = 10  # of the usual recipe's frozen run
BACKBONES = [
    "mobilenetv3_small_100.lamb_in1k",
    "mobilenetv4_conv_small.e2400_r224_in1k",
    "mobilenetv3_large_100.ra_in1k",
    "efficientnet_b0.ra_in1k",
    "resnet18.a1_in1k",
]


def usual_transfer(
    root: Path, subset: np.ndarray, test: np.ndarray, spec: BackboneSpec, study: Study
) -> Iterator[float]:
    """ImageFolder, DataLoader and the whole backbone at every step.

    Yields the test accuracy of a new head, and then that of the last blocks tuned with it.
    """
    resize = transforms.Resize([spec.size] * 2, transforms.InterpolationMode.BICUBIC)
    prepare = [resize, transforms.ToTensor(), transforms.Normalize(spec.mean, spec.std)]
    data = datasets.ImageFolder(root, transforms.Compose(prepare))
    place = {str(Path(path).relative_to(root)): n for n, (path, _) in enumerate(data.samples)}
    train, held_out = (
        DataLoader(Subset(data, [place[path] for path in paths]), 32, shuffle=True)
        for paths in (subset, test)
    )
    body = backbone.fetch(study.backbone, None).eval().requires_grad_(False)
    features = body(torch.zeros(1, 3, spec.size, spec.size)).shape[1]
    net = nn.Sequential(body, nn.Linear(features, len(data.classes)))
    tuning_steps = max(FEWEST_TUNING_STEPS, steps_for(len(subset), study.tuning_epochs))
    for rate, steps in [(0.002, HEAD_EPOCHS * len(train)), (study.tuning_rate, tuning_steps)]:
        optimiser = torch.optim.AdamW(list(plain.at_rate(net, rate)), rate)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        for images, labels in islice((batch for _ in count() for batch in train), steps):
            optimiser.zero_grad()
            cross_entropy(net(images), labels, label_smoothing=0.1).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            right = sum(int((net(images).argmax(1) == labels).sum()) for images, labels in held_out)
        yield right / len(test)
        backbone.cut(body, study.tuned_blocks)[1].requires_grad_(True)


class Prepared(NamedTuple):
    trainer: Pretrained
    used: Used
    seconds: float  # that it took to decode and embed every image


def prepared(root: Path, study: Study) -> Prepared:
    model = backbone.fetch(study.backbone, None).eval()
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    fetched = Backbone(weights, backbone.describe(model, study.backbone, study.image_size))
    began = time.perf_counter()
    encoded = encode(user_folder("images", root), Encoder(fetched, study, None), [], threads=1)
    seconds = time.perf_counter() - began
    trainer = Pretrained(encoded, fetched, study)
    trainer.warm_up()
    return Prepared(trainer, split_images(encoded.files, study).used, seconds)


def score(regime: Regime, train: Examples, held_out: Examples) -> float:
    scores = regime(train, 0).scores(held_out.rows)
    return float((scores.argmax(1) == held_out.labels).double().mean())


def _total(runs: list[Timed], seconds_before: float) -> Timed:
    seconds = seconds_before + sum(run.seconds for run in runs)
    return Timed(seconds, float(np.mean([run.accuracy for run in runs])))


def study(config: Config) -> Iterator[Row]:
    """All of a study's frozen and fine-tuned runs. Each row of ours pays for all the decoding."""
    root = Path(str(config.images))
    settings = config.study.model_copy(update={"device": "cpu"})
    trainer, used, encoding = prepared(root, settings)
    train, test = used.part("train"), used.part("test")
    regimes = {"frozen": trainer.frozen, "fine-tuned": trainer.fine_tuned}
    ours: dict[str, list[Timed]] = {name: [] for name in regimes}
    theirs: dict[str, list[Timed]] = {name: [] for name in regimes}
    sizes = curve_sizes(len(train.path), len(used.classes), settings.sizes)
    for seed, size in product(range(settings.repeats), sizes):
        subset = nested_order(train.label, stream(seed, "subsets"))[:size]
        usual = usual_transfer(root, train.path[subset], test.path, trainer.backbone.spec, settings)
        for name, regime in regimes.items():
            examples = Examples.of(train).take(subset)
            ours[name].append(timed(partial(score, regime, examples, Examples.of(test))))
            theirs[name].append(timed(usual.__next__))
    before = 0.0  # on both sides, fine-tuning includes fitting the head
    for name in regimes:
        usual_total = _total(theirs[name], before)
        yield beside(
            f"study of {root.name}, {name}", "usual", _total(ours[name], encoding), usual_total
        )
        before = usual_total.seconds


def backbones(config: Config) -> Iterator[Row]:
    """Frozen accuracy by four-fold cross-validation, without the test images."""
    root = Path(str(config.images))
    for name in BACKBONES:
        trainer, used, seconds = prepared(root, config.study.model_copy(update={"backbone": name}))
        data = Examples.of(used.part("train", "val"))
        folds = StratifiedKFold(4).split(*data)
        scores = [score(trainer.frozen, data.take(inside), data.take(out)) for inside, out in folds]
        yield Row(f"backbone on {root.name}: {name}", seconds, ours_accuracy=float(np.mean(scores)))
