"""A study's pretrained regimes against the usual recipe, and the choice of backbone."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from sklearn.model_selection import StratifiedKFold
from timing import line, script, timed
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, Subset
from torchvision import datasets, transforms

from convbook.basics import Arrays, Record, Settings
from convbook.pipeline import files
from convbook.study import backbone
from convbook.study.regimes import FEWEST_TUNING_STEPS, Trainer, examples, steps_for
from convbook.study.split import curve_sizes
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
    root: Path, subset: list[str], test: list[str], spec: Record, study: Settings
) -> Iterator[float]:
    """ImageFolder, DataLoader and the whole backbone at every step.

    Yields the test accuracy of a new head, and then that of the last blocks tuned with it.
    """
    resize = transforms.Resize([spec["size"]] * 2, transforms.InterpolationMode.BICUBIC)
    prepare = [resize, transforms.ToTensor(), transforms.Normalize(spec["mean"], spec["std"])]
    data = datasets.ImageFolder(root, transforms.Compose(prepare))
    place = {str(Path(path).relative_to(root)): n for n, (path, _) in enumerate(data.samples)}
    train, held_out = (
        DataLoader(Subset(data, [place[path] for path in paths]), 32, shuffle=True)
        for paths in (subset, test)
    )
    body = backbone.fetch(study["backbone"], study["weights"]).eval().requires_grad_(False)
    features = body(torch.zeros(1, 3, spec["size"], spec["size"])).shape[1]
    net = nn.Sequential(body, nn.Linear(features, len(data.classes)))
    tuning_steps = max(FEWEST_TUNING_STEPS, steps_for(len(subset), study["tuning_epochs"]))
    for rate, steps in [(0.002, HEAD_EPOCHS * len(train)), (study["tuning_rate"], tuning_steps)]:
        optimiser = torch.optim.AdamW(plain.trainable(net), rate)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        for images, labels in islice((batch for _ in count() for batch in train), steps):
            optimiser.zero_grad()
            cross_entropy(net(images), labels, label_smoothing=0.1).backward()
            optimiser.step()
            schedule.step()
        yield sum(plain.accuracy(net, x, y) * len(y) for x, y in held_out) / len(test)
        backbone.cut(body, study["tuned_blocks"])[1].requires_grad_(True)


@contextmanager
def prepared(images: str, study: Settings) -> Iterator[tuple[Trainer, Arrays, float]]:
    """A trainer, the split, and the seconds that it took to decode and embed every image."""
    fetched = script("fetch_backbone")(study["backbone"], study["weights"], study["image_size"])
    spec, encode = fetched["spec"], script("encode_images")
    with TemporaryDirectory() as scratch:
        weights, store = Path(scratch, "weights.safetensors"), Path(scratch, "store.safetensors")
        files.store(fetched["weights"], weights)
        seconds, encoded = timed(lambda: encode(images, weights, spec, study, str(store), {}, 1))
        files.store(encoded["store"], store)
        split = script("split_images")(encoded["files"], images, study)["split"]
        trainer = Trainer(store, weights, spec, len(split["classes"]), study)
        trainer.warm_up("fine_tuned")
        yield trainer, split, seconds


def score(trainer: Trainer, regime: str, train: Tensor, held_out: Tensor) -> float:
    """Each tensor holds rows of the store above their labels."""
    scores = trainer.fit(regime, train[0], train[1], 0).scores(held_out[0])
    return float((scores.argmax(1) == held_out[1]).double().mean())


def study(config: Settings) -> Iterator[Record]:
    """All of a study's frozen and fine-tuned runs. Each row of ours pays for all the decoding."""
    root, settings, results = Path(config["images"]), config["study"] | {"device": "cpu"}, []
    with prepared(str(root), settings) as (trainer, split, encoding):
        train, test = (torch.stack(examples(split, part)) for part in ("train", "test"))
        paths, test_paths = (split["path"][split["split"] == part] for part in ("train", "test"))
        sizes = curve_sizes(len(paths), len(split["classes"]), settings["sizes"])
        for seed, size in product(range(settings["repeats"]), sizes):
            subset = nested_order(train[1].numpy(), stream(seed, "subsets"))[:size]
            usual = usual_transfer(root, paths[subset], test_paths, trainer.spec, settings)
            for regime in ("frozen", "fine_tuned"):
                ours = timed(partial(score, trainer, regime, train[:, subset], test))
                results.append([ours, timed(usual.__next__)])
    table = np.array(results)  # run, ours or theirs, seconds or accuracy
    table[1::2, 1, 0] += table[::2, 1, 0]  # on both sides, fine-tuning includes fitting the head
    for name, runs in {"frozen": table[::2], "fine-tuned": table[1::2]}.items():
        seconds, accuracy = runs[..., 0].sum(0), runs[..., 1].mean(0)
        ours, theirs = (seconds[0] + encoding, accuracy[0]), (seconds[1], accuracy[1])
        yield line(f"study of {root.name}, {name}", "usual", ours, theirs)


def backbones(config: Settings) -> Iterator[Record]:
    """Frozen accuracy by four-fold cross-validation, without the test images."""
    for name in BACKBONES:
        with prepared(config["images"], config["study"] | {"backbone": name}) as made:
            trainer, split, seconds = made
            data = torch.stack(examples(split, "train", "val"))
            folds = StratifiedKFold(4).split(data[0], data[1])
            scores = [score(trainer, "frozen", data[:, a], data[:, b]) for a, b in folds]
        case = f"backbone on {Path(config['images']).name}: {name}"
        yield {"case": case, "ours_s": seconds, "ours_accuracy": np.mean(scores)}
