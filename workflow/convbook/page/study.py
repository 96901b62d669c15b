"""Tables and computed sentences of a study."""

import pandas as pd

from convbook.page.context import Page
from convbook.page.markup import html, percent_range, table, text
from convbook.palette import REGIMES
from convbook.spreadsheet import as_text
from convbook.tables import count, listing, points, where
from convbook.training.statistics import sign

FEW = 20
LISTED = 200  # files; images.csv has them all
ACTIONS = {
    "scratch": "Train from scratch",
    "frozen": "Freeze the backbone and train a new head",
    "fine_tuned": "Fine-tune the backbone’s last blocks",
}


def _percent(found: dict[str, float]) -> str:
    return f"{found['mean']:.1%} ({found['low']:.1%} to {found['high']:.1%})"


def advice(page: Page) -> str:
    found, outcome = page.results["advice"], page.results["outcome"]
    chance, test = 1 / len(outcome["classes"]), outcome["accuracy"]
    leads = [
        f"Its lead over {REGIMES[other][0]} is "
        f"{'clear' if sign(gap) > 0 else 'too close to call'}: {points(gap)}."
        for other, gap in found["leads"].items()
    ]
    if found["validation"]["low"] > chance:
        headline = f"**{ACTIONS[found['regime']]}.** With {found['n_train']:,} training images it"
    else:
        headline = (
            "**No regime is clearly better than chance.** Check the labels, or add data. "
            f"For what that is worth, {REGIMES[found['regime']][0]}"
        )
    answer = {
        "paying": "More labels are still paying.",
        "levelled": "More labels have stopped paying.",
        "unclear": "Whether more labels would pay is unclear.",
        "unknown": "One size cannot show whether more labels would pay.",
    }[found["more_labels"]]
    gain = found["gain"] and (
        f"Doubling them from {found['gain_from']:,} gave {points(found['gain'])}."
    )
    verdict = "" if test["low"] > chance else " That cannot be told from chance."
    warnings = ""
    if found["independent"] < FEW:
        warnings += (
            f"\n- **The evidence is thin.** Validation rests on {found['independent']} independent "
            "images or subfolders, too few to tell much apart."
        )
    if len(dropped := page.results["split"]["dropped"]):
        names = text(listing(dropped))
        warnings += f"\n- **Not among the classes**, for want of a usable image: {names}."
    return (
        f"- {headline} scored best on validation, at {_percent(found['validation'])}. "
        f"{' '.join(leads)}\n"
        f"- **{answer}** {gain or ''}\n"
        f"- **The exported model scores {_percent(test)}** on "
        f"{count(len(outcome['labels']), 'test image')} that played no part in any choice, where "
        f"chance is {chance:.1%}.{verdict}{warnings}"
    )


def curves(page: Page) -> None:
    summary = page.results["curves"]
    shown = pd.DataFrame({"training images": summary["n_train"].unique()}).map("{:,}".format)
    for regime in ACTIONS:
        rows = where(summary, regime=regime)
        shown[REGIMES[regime][0]] = [
            f"{percent_range(row)}, {row['seconds']:.1f} s" for _, row in rows.iterrows()
        ]
    caption = (
        f"Balanced accuracy on validation in %, its {page.level} interval, and one run’s time."
    )
    table("curves", caption, shown, summary)


def _files(page: Page) -> pd.DataFrame:
    return pd.read_csv(page.results.paths["images"], dtype=str, keep_default_na=False)


def what_was_read(page: Page) -> str:
    notes, used = _files(page)["note"], pd.Series(page.results["split"]["split"]).value_counts()
    copies, skipped = (int(notes.str.startswith(start).sum()) for start in ("a copy", "skipped"))
    return (
        f"Of {count(len(notes), 'file')}, {used.sum():,} are in use: {used['train']:,} to train, "
        f"{used['val']:,} to validate and {used['test']:,} to test. "
        f"Spare copies: {copies:,}. Skipped: {skipped:,}."
    )


def left_out(page: Page) -> None:
    files = _files(page).query("note != ''")[["path", "note"]]
    if len(files):
        caption = (
            "Files that were left out." + (len(files) > LISTED) * " `images.csv` has the rest."
        )
        table("left-out", caption, files.head(LISTED).map(text), files.head(LISTED))


def per_class(page: Page) -> None:
    outcome, split = page.results["outcome"], page.results["split"]
    data = pd.crosstab(split["label"], split["split"])[["train", "val", "test"]]
    recall = pd.DataFrame(outcome["recall"])
    shown = data.assign(**{"found in test, %": recall.apply(percent_range, axis=1)})
    shown.insert(0, "class", list(map(text, outcome["classes"])))
    data.insert(0, "class", list(map(as_text, outcome["classes"])))
    caption = (
        f"Images of each class, and the share that the model finds, with {page.level} intervals."
    )
    table("classes", caption, shown, data.join(recall))


def mistakes(page: Page) -> None:
    cards = [
        f'<div><img src="{m["thumbnail"]}" alt="A test image of {text(m["label"])}">'
        f"<b>{text(m['label'])}</b> read as <b>{text(m['predicted'])}</b>, "
        f"{m['confidence']:.0%} sure<small>{text(m['path'])}</small></div>"
        for m in page.results["outcome"]["mistakes"]
    ]
    html(f'<div class="thumbnails">{"".join(cards)}</div>' if cards else "<p>There are none.</p>")
