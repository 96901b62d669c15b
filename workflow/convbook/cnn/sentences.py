"""Tables and computed sentences of the CNN. All follow the net that small_cnn defines."""

import pandas as pd

from convbook.cnn.results import VARIANTS, Layer, SingleRun, Variants
from convbook.digits.results import Split
from convbook.kernels.convolution import EDGE_LIKE
from convbook.reporting.failures import learned_nothing
from convbook.reporting.markup import percent_ranges, table, text
from convbook.reporting.page import Page
from convbook.reporting.words import count, points
from convbook.tables import rows
from convbook.training.interval import Interval
from convbook.training.results import Trainers

OPTIMISERS = {"adam": "Adam", "adamw": "AdamW", "sgd": "stochastic gradient descent"}
NAMES = {
    "Conv2d": "convolution",
    "MaxPool2d": "max pooling",
    "AvgPool2d": "average pooling",
    "Flatten": "flattening",
    "Dropout": "dropout",
    "Linear": "linear",
}
IN_ITS_SHAPE = {"in_channels", "out_channels", "in_features", "out_features", "num_features"}


def _in_words(layer: Layer) -> str:
    options = {name: value for name, value in layer.options.items() if name not in IN_ITS_SHAPE}
    name = NAMES.get(layer.kind, layer.kind)
    if size := options.pop("kernel_size", None):
        sides = size if isinstance(size, list) else [size, size]
        name = f"{'×'.join(map(str, sides))} {name}"
    if layer.kind == "Dropout":
        name += f" of {options.pop('p', 0.5):.0%}"
    return text(", ".join([name, *(f"{key} {value}" for key, value in options.items())]))


def layers(page: Page) -> None:
    outline = page.results[SingleRun].outline
    lines = [
        {
            "layer": number + 1,
            "what it does": _in_words(layer),
            "output": "×".join(map(str, layer.shape)),
            "parameters": f"{layer.parameters:,}" if layer.parameters else "–",
        }
        for number, layer in enumerate(outline.layers)
    ]
    caption = (
        f"The net, as `small_cnn` defines it. Its head begins at layer {outline.head + 1}. "
        f"An output is maps × rows × columns, or a count."
    )
    table("layers", caption, pd.DataFrame(lines))


def last_block(page: Page) -> str:
    outline = page.results[SingleRun].outline
    first, last = outline.last_block + 1, outline.head
    if first > last:
        return "this net’s backbone has no weights, so nothing more"
    return f"layer {last}" if first == last else f"layers {first} to {last}"


def training(page: Page) -> str:
    cnn = page.settings.cnn
    split = page.results[Split].rows
    rates = f"learning rate {cnn.learning_rate:g}, momentum {cnn.momentum:g}"
    method = f"{OPTIMISERS[cnn.optimiser]} ({rates}) on the cross-entropy"
    adam = "" if cnn.optimiser == "sgd" else " Adam scales each weight’s step for itself."
    if not page.results[Trainers].agree:
        method = "the edited loop of `training/plain.py`"
        adam = ""
    return (
        f"We train the net with {method} for {count(cnn.epochs, 'epoch')}, on "
        f"{len(split.train):,} of the images, and test it on the other {len(split.test):,}.{adam}"
    )


def filters(page: Page) -> str:
    if not len(page.results[SingleRun].filters):
        return "This net does not begin with a window of 2×2 or more, so it has no filters to show."
    return (
        f"With it are the learned filters, each scaled to its own range. A green frame marks one "
        f"that correlates at least {EDGE_LIKE} with a Sobel kernel turned to some angle, with red "
        f"on one side and blue on the other."
    )


def mistakes_found(page: Page) -> str:
    predictions = page.results[SingleRun].predictions
    wrong = (predictions["label"] != predictions["predicted"]).sum()
    return f"The net misreads {wrong:,} of the {len(predictions):,} test images."


def repeats(page: Page) -> str:
    nets = len(page.results[Variants].summary)
    return f"We trained {page.settings.seeds:,} of each of {nets} nets."


def stride_question(page: Page) -> str:
    if "strided" not in set(page.results[Variants].summary["variant"]):
        return "This net has no pooling that a convolution of the same window could stand in for."
    return (
        "*Is pooling needed?* Put a learned convolution of the same window and stride in its place."
    )


def failures(page: Page) -> str:
    runs = page.results[Variants].runs
    labels = page.results[SingleRun].predictions["label"].to_numpy()
    return learned_nothing(runs["accuracy"], runs["variant"].map(VARIANTS), labels)


def variants(page: Page) -> None:
    found = page.results[Variants]
    changes = {gap["first"]: points(Interval.of(gap)) for gap in rows(found.gaps)}
    shown = pd.DataFrame(
        {
            "net": found.summary["variant"].map(VARIANTS),
            "parameters": found.summary["parameters"].map("{:,}".format),
            "test accuracy, %": percent_ranges(found.summary),
            "change, seed by seed": found.summary["variant"].map(changes).fillna("–"),
        }
    )
    table("variants", f"Means with {page.level} intervals over seeds.", shown, found.summary)
