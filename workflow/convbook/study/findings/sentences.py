"""The tables, galleries and computed sentences below a study's opening."""

from collections.abc import Iterable
from itertools import starmap

import numpy as np
import pandas as pd

from convbook.pipeline.bulk import set_aside
from convbook.reporting.markup import html, percent_range, percent_ranges, say, table, text
from convbook.reporting.page import Page
from convbook.reporting.palette import REGIMES
from convbook.reporting.words import count, points
from convbook.spreadsheet import as_path, as_text
from convbook.study.findings.results import Advised, Applied, Assessed, Lead, Shown
from convbook.study.fitting.results import Frozen, Scratched
from convbook.study.reading.results import SplitImages
from convbook.tables import where

LISTED = 50  # rows of a table of files; the CSV files have them all


def _path(path: str) -> str:
    return f'<span class="path">{text(path).replace(" ", "&#32;")}</span>'


def _gallery(cards: Iterable[str], size: str = "") -> None:
    html(set_aside(f'<div class="thumbnails {size}">{"".join(cards)}</div>'))


def _card(one: Shown) -> str:
    verdict = (
        f"<b>{text(one.label)}</b>, right"
        if one.label == one.predicted
        else f"Labelled <b>{text(one.label)}</b>, read as <b>{text(one.predicted)}</b>"
    )
    return (
        f'<div><img src="{one.thumbnail}" alt="An image labelled {text(one.label)}">'
        f"{verdict}, {min(one.confidence, 0.99):.0%} sure<small>{_path(one.path)}</small></div>"
    )


def _member(path: str, label: str, thumbnail: str) -> str:
    return (
        f'<div><img src="{thumbnail}" alt="An image labelled {text(label)}">'
        f"<small>{_path(path)}</small></div>"
    )


def suspects(page: Page) -> None:
    outcome = page.results[Assessed].outcome
    if not outcome.doubted:
        say("Every answer agrees with its label.")
        return
    say(
        f"The answer differs from the label for {count(outcome.doubted, 'image')}. Here are the "
        "surest, with only one of any related images:"
    )
    _gallery(map(_card, outcome.suspects))


def heat_maps(page: Page) -> None:
    _gallery(map(_card, page.results[Applied].heat_maps), "large")


def per_class(page: Page) -> None:
    outcome = page.results[Assessed].outcome
    used = page.results[SplitImages].used
    data = pd.DataFrame({"class": outcome.classes, "images": np.bincount(used.label)})
    data["scored"] = np.bincount(outcome.labels, minlength=len(outcome.classes))
    shown = data.assign(**{"class": data["class"].map(text)})
    shown["right, %"] = [percent_range(one).replace("nan", "–") for one in outcome.recall]
    data["class"] = data["class"].map(as_text)
    caption = f"The share of each class that the model gets right, with {page.level} intervals."
    table("classes", caption, shown, data.join(pd.DataFrame(outcome.recall)))


def confidence(page: Page) -> None:
    bands = page.results[Assessed].outcome.bands
    shown = pd.DataFrame(
        {
            "confidence": [f"{band.low:.0%} to {band.high:.0%}" for band in bands],
            "answers": [f"{band.count:,}" for band in bands],
            "claimed, %": [f"{100 * band.confidence:.1f}" for band in bands],
            "really right, %": [percent_range(band.right) for band in bands],
        }
    )
    gaps = [abs(band.confidence - band.right.mean) for band in bands]
    gap = np.average(gaps, weights=[band.count for band in bands])
    say(f"On average, the confidence is {100 * gap:.1f} points from the share that is right.")
    data = pd.json_normalize([vars(band) | {"right": vars(band.right)} for band in bands])
    table("confidence", "Answers on images not trained on, by their confidence.", shown, data)


def _lead(lead: Lead) -> str:
    leader, other = REGIMES[lead.leader].name, REGIMES[lead.other].name
    if lead.dropped:
        return (
            f"**{other.capitalize()} was dropped** after {lead.n_train:,} training images, as it "
            f"was unlikely to win by a point. The lead of {leader} there: {points(lead.gap)}."
        )
    if np.isnan(lead.gap.low):
        clarity = "cannot be judged from one repeat"
    else:
        clarity = "is clear" if lead.gap.side() > 0 else "is too close to call"
    return f"The lead of {leader} over {other} **{clarity}**: {points(lead.gap)}."


def leads(page: Page) -> None:
    say("\n".join(f"- {_lead(lead)}" for lead in page.results[Advised].advice.leads))


def tuned_part(page: Page) -> str:
    blocks = page.settings.study.tuned_blocks
    name = page.results[Frozen].choice.tried[0].candidate.view.name
    return f"The backbone {name} learns, in " + (
        f"its last {count(blocks, 'block')}," if blocks else "every layer,"
    )


def mirroring(page: Page) -> str:
    if not page.settings.study.mirror:
        return "They were never mirrored."
    mirrored = page.results[Scratched].mirrored
    return (
        f"They were also mirrored where a brief trial showed that to help: in {mirrored.sum()} of "
        f"{count(len(mirrored), 'repeat')}."
    )


def curves(page: Page) -> None:
    summary = page.results[Advised].curves
    sizes = np.unique(summary["n_train"])
    shown = pd.DataFrame({"training images": sizes}, sizes).map("{:,}".format)
    for regime in summary["regime"].unique():
        curve = where(summary, regime=regime).set_index("n_train")
        seconds = curve.seconds.map(", {:.1f} s".format).replace(", 0.0 s", ", under 0.1 s")
        shown[REGIMES[regime].name] = percent_ranges(curve) + seconds
    caption = (
        f"The curves’ scores in %, with {page.level} intervals, and the time of one run. Frozen "
        "also needs one pass of the network over the images, which is not counted."
    )
    table("curves", caption, shown.fillna("–"), summary)


def candidates(page: Page) -> None:
    choice = page.results[Frozen].choice
    shown = pd.DataFrame(
        {
            "ready-made network": text(one.candidate.view.name),
            "layers read": "earlier ones too" if one.candidate.view.stages else "the last",
            "score, %": f"{100 * one.accuracy:.1f}",
            "chosen": "yes" if one.candidate == choice.best else "",
        }
        for one in choice.tried
    )
    data = pd.DataFrame(
        {
            "backbone": as_text(one.candidate.view.name),
            "stages": one.candidate.view.stages,
            "penalty": one.candidate.penalty,
            "accuracy": one.accuracy,
        }
        for one in choice.tried
    )
    table("candidates", "The frozen candidates, each at its best.", shown, data)


def what_was_read(page: Page) -> None:
    say(text(" ".join(page.results[SplitImages].reading.remarks)))
    files = page.results[SplitImages].listing.query("note != ''")[["path", "note"]]
    if len(files):
        rest = " `images.csv` has the rest." if len(files) > LISTED else ""
        first = files.head(LISTED)
        table("left-out", f"Files that were left out.{rest}", first.map(_path), first)


def relatives(page: Page) -> None:
    reading = page.results[SplitImages].reading
    careless = page.results[Frozen].choice.careless
    if careless is None and not reading.largest:
        say("None was found here.")
    if careless is not None:
        say(f"With a split that ignored the groups, the frozen model would claim {careless:.1%}.")
    for family in reading.largest:
        say(f"A group of {family.size:,}:")
        members = zip(family.paths, family.labels, family.thumbnails, strict=True)
        _gallery(starmap(_member, members), "small")
    if reading.conflicts:
        data = pd.DataFrame(reading.conflicts)
        shown = data.head(LISTED).map(_path)
        shown.columns = ["one version", "its label", "another", "its label "]
        data[["path", "other_path"]] = data[["path", "other_path"]].map(as_path)
        data[["label", "other_label"]] = data[["label", "other_label"]].map(as_text)
        caption = f"Versions of one picture with different labels: {count(len(data), 'case')}."
        table("conflicts", caption, shown, data)
