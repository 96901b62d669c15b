"""A study's frozen model against two usual recipes, on one core, for accuracy and time."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import timm
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from timing import Row, Timed, beside, timed
from torch import Tensor, nn
from torch.utils.data import DataLoader
from torchvision import transforms

from convbook.pipeline.schema import Config
from convbook.pipeline.userfiles import user_folder
from convbook.study.fitting.frozen import freeze
from convbook.study.pretrained import choice
from convbook.study.pretrained.embedding import Embedder
from convbook.study.pretrained.fetching import fetch_all
from convbook.study.reading.encode import Sides, encode
from convbook.study.reading.listing import list_images
from convbook.study.reading.relatives import find_pairs
from convbook.study.reading.results import Used
from convbook.study.reading.source import detail_of
from convbook.study.reading.split import split_images
from convbook.study.settings import Study

SIDE, BATCH, HEAD_EPOCHS = 224, 32, 10  # of the usual recipes


class Files(torch.utils.data.Dataset):
    def __init__(self, root: Path, used: Used, places: np.ndarray) -> None:
        self.paths = [root / path for path in used.path[places]]
        self.labels = used.label[places]
        self.prepare = transforms.Compose(
            [
                transforms.Resize([SIDE, SIDE], transforms.InterpolationMode.BICUBIC),
                transforms.ToTensor(),
                transforms.Normalize(
                    timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD
                ),
            ]
        )

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, place: int) -> tuple[Tensor, int]:
        return self.prepare(Image.open(self.paths[place]).convert("RGB")), self.labels[place]


class Task(NamedTuple):
    train: Files
    test: Files


@torch.no_grad()
def _outputs(net: nn.Module, files: Files) -> np.ndarray:
    return torch.cat([net(images) for images, _ in DataLoader(files, BATCH)]).numpy()


def dinov2_probe(task: Task) -> float:
    """Embed once with torch, and fit logistic regression."""
    body = timm.create_model(choice.STRONG, True, num_classes=0, img_size=SIDE).eval()
    fit = LogisticRegression(class_weight="balanced", max_iter=1000)
    fit.fit(_outputs(body, task.train), task.train.labels)
    return balanced_accuracy_score(task.test.labels, fit.predict(_outputs(body, task.test)))


def usual_head(task: Task) -> float:
    """A DataLoader, and the whole frozen MobileNet at every step."""
    torch.manual_seed(0)
    body = timm.create_model(choice.LIGHT, True, num_classes=0).eval().requires_grad_(False)
    head = nn.Linear(body(torch.zeros(1, 3, SIDE, SIDE)).shape[1], task.train.labels.max() + 1)
    optimiser = torch.optim.AdamW(head.parameters(), 0.002)
    for _ in range(HEAD_EPOCHS):
        for images, labels in DataLoader(task.train, BATCH, shuffle=True):
            optimiser.zero_grad()
            nn.functional.cross_entropy(head(body(images)), labels).backward()
            optimiser.step()
    answers = _outputs(nn.Sequential(body, head), task.test).argmax(1)
    return balanced_accuracy_score(task.test.labels, answers)


def ours(root: Path, study: Study) -> tuple[Timed, Task]:
    """All that leads to the frozen model: backbones, relatives, every candidate and its curve."""
    began = time.perf_counter()
    images = user_folder("images", root)
    detail = detail_of(images)
    backbones = fetch_all(choice.wanted(study, detail))
    sides = Sides(choice.tuning_side(detail, SIDE, None), study.scratch_size)
    encoded = encode(images, Embedder(backbones, "cpu"), sides, None, [], 1)
    split = split_images(list_images(images), images, encoded, find_pairs(encoded, [], 1), study)
    used = split.used
    frozen = freeze(encoded, split, study, 1)
    test = used.places("test")
    features = frozen.choice.best.view.of(encoded.features)[used.row[test]]
    accuracy = balanced_accuracy_score(used.label[test], frozen.head(features).argmax(1))
    task = Task(Files(root, used, used.places("train", "val")), Files(root, used, test))
    return Timed(time.perf_counter() - began, accuracy), task


def study(config: Config) -> Iterator[Row]:
    root = Path(str(config.images))
    for backbone, peer, recipe in (
        (None, "DINOv2 probe", dinov2_probe),
        (choice.LIGHT, "usual", usual_head),
    ):
        settings = config.study.model_copy(update={"backbone": backbone, "test_share": 0.2})
        found, task = ours(root, settings)
        case = f"study of {root.name}, frozen{' MobileNet' if backbone else ''}"
        yield beside(case, peer, found, timed(partial(recipe, task)))
