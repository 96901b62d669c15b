"""Tables and computed sentences of a study."""

import pandas as pd

from convbook.reporting.markup import html, percent_range, percent_ranges, table, text
from convbook.reporting.page import Page
from convbook.reporting.palette import REGIMES
from convbook.reporting.words import count, listing, points
from convbook.spreadsheet import as_text
from convbook.study.results import Advice, Advised, Assessed, MoreLabels, SplitImages
from convbook.tables import where
from convbook.training.interval import Interval

FEW = 20  # independent validation images; with fewer, an interval spans about 40 points
LISTED = 200  # files; images.csv has them all
ACTIONS = {
    "scratch": "Train from scratch",
    "frozen": "Freeze the backbone and train a new head",
    "fine_tuned": "Fine-tune the backbone’s last blocks",
}
MORE_LABELS = {
    MoreLabels.PAYING: "More labels are still paying.",
    MoreLabels.LEVELLED: "More labels have stopped paying.",
    MoreLabels.UNCLEAR: "Whether more labels would pay is unclear.",
    MoreLabels.UNKNOWN: "One size cannot show whether more labels would pay.",
}


def _percent(found: Interval) -> str:
    return f"{found.mean:.1%} ({found.low:.1%} to {found.high:.1%})"


def _headline(found: Advice, chance: float) -> str:
    if found.validation.low > chance:
        opening = f"**{ACTIONS[found.regime]}.** With {found.n_train:,} training images it"
    else:
        opening = (
            "**No regime is clearly better than chance.** Check the labels, or add data. "
            f"For what that is worth, {REGIMES[found.regime].name}"
        )
    sentences = [f"{opening} scored best on validation, at {_percent(found.validation)}."]
    for other, lead in found.leads.items():
        clarity = "clear" if lead.side() > 0 else "too close to call"
        sentences.append(f"Its lead over {REGIMES[other].name} is {clarity}: {points(lead)}.")
    return " ".join(sentences)


def advice(page: Page) -> str:
    found = page.results[Advised].advice
    outcome = page.results[Assessed].outcome
    chance = 1 / len(outcome.classes)
    labels = f"**{MORE_LABELS[found.more_labels]}**"
    if found.gain:
        labels += f" Doubling them from {found.gain_from:,} gave {points(found.gain)}."
    model = (
        f"**The exported model scores {_percent(outcome.accuracy)}** on "
        f"{count(len(outcome.labels), 'test image')} that played no part in any choice, where "
        f"chance is {chance:.1%}."
    )
    if outcome.accuracy.low <= chance:
        model += " That cannot be told from chance."
    items = [_headline(found, chance), labels, model]
    if found.independent < FEW:
        items.append(
            f"**The evidence is thin.** Validation rests on {found.independent} independent "
            "images or subfolders, too few to tell much apart."
        )
    if dropped := page.results[SplitImages].reading.dropped:
        names = text(listing(dropped))
        items.append(f"**Not among the classes**, for want of a usable image: {names}.")
    return "\n".join(f"- {item}" for item in items)


def curves(page: Page) -> None:
    summary = page.results[Advised].curves
    shown = pd.DataFrame({"training images": summary["n_train"].unique()}).map("{:,}".format)
    for regime in ACTIONS:
        curve = where(summary, regime=regime)
        cells = percent_ranges(curve) + curve["seconds"].map(", {:.1f} s".format)
        shown[REGIMES[regime].name] = cells.to_list()
    caption = (
        f"Balanced accuracy on validation in %, its {page.level} interval, and one run’s time."
    )
    table("curves", caption, shown, summary)


def what_was_read(page: Page) -> str:
    found = page.results[SplitImages]
    used = pd.Series(found.used.split).value_counts()
    return (
        f"Of {count(found.reading.files, 'file')}, {used.sum():,} are in use: "
        f"{used['train']:,} to train, {used['val']:,} to validate and {used['test']:,} to test. "
        f"Spare copies: {found.reading.copies:,}. Skipped: {found.reading.skipped:,}."
    )


def left_out(page: Page) -> None:
    files = page.results[SplitImages].listing.query("note != ''")[["path", "note"]]
    if len(files):
        rest = " `images.csv` has the rest." if len(files) > LISTED else ""
        first = files.head(LISTED)
        table("left-out", f"Files that were left out.{rest}", first.map(text), first)


def retraining(page: Page) -> str:
    parts = "training" if page.results[SplitImages].reading.own_val else "training and validation"
    return (
        f"Once the regime was chosen, it was trained again on all the {parts} images, and tested."
    )


def per_class(page: Page) -> None:
    outcome = page.results[Assessed].outcome
    used = page.results[SplitImages].used
    data = pd.crosstab(used.label, used.split)[["train", "val", "test"]]
    shown = data.copy()
    shown.insert(0, "class", list(map(text, outcome.classes)))
    shown["found in test, %"] = list(map(percent_range, outcome.recall))
    data.insert(0, "class", list(map(as_text, outcome.classes)))
    caption = (
        f"Images of each class, and the share that the model finds, with {page.level} intervals."
    )
    table("classes", caption, shown, data.join(pd.DataFrame(outcome.recall)))


def mistakes(page: Page) -> None:
    cards = [
        f'<div><img src="{one.thumbnail}" alt="A test image of {text(one.label)}">'
        f"<b>{text(one.label)}</b> read as <b>{text(one.predicted)}</b>, "
        f"{one.confidence:.0%} sure<small>{text(one.path)}</small></div>"
        for one in page.results[Assessed].outcome.mistakes
    ]
    html(f'<div class="thumbnails">{"".join(cards)}</div>' if cards else "<p>There are none.</p>")
