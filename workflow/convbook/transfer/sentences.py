"""Tables and computed sentences of transfer."""

from collections.abc import Mapping

import pandas as pd

from convbook.digits.results import Dataset
from convbook.reporting.failures import learned_nothing
from convbook.reporting.markup import percent_range, percent_ranges, table, text
from convbook.reporting.page import Page
from convbook.reporting.palette import REGIMES
from convbook.reporting.published import Ledger
from convbook.reporting.words import count, listing, points
from convbook.tables import nearest, row, rows, where
from convbook.training.interval import Interval
from convbook.transfer.results import PROTOCOLS, Answer, Sweeps, Tasks
from convbook.transfer.wording import crossing_in_words

COMPARED = ["scratch", "frozen", "fine_tuned"]
NAMES = {regime: line.name for regime, line in REGIMES.items()}
PLAIN_NAMES = {"frozen": "the reused net", "scratch": "the new net"}  # before the terms are taught
MOST_NAMED = 12  # classes in one sentence
WIDEST_GAP_AT = 20  # examples, in the chapter


def _is_the_chapters(page: Page) -> bool:
    examples = page.results[Dataset].examples
    classes = page.results[Tasks].rows.classes(examples)
    whole = examples.digits and len(examples.labels) == examples.found
    return whole and classes == (list("01234"), list("56789"))


def _named(classes: list[str]) -> str:
    others = [f"{len(classes) - MOST_NAMED:,} more"] if len(classes) > MOST_NAMED else []
    return listing([*(f"*{text(name.strip())}*" for name in classes[:MOST_NAMED]), *others])


def tasks(page: Page) -> str:
    examples = page.results[Dataset].examples
    split = page.results[Tasks].rows
    source, target = split.classes(examples)
    kind = "digits" if examples.digits else "classes"
    opening = (
        "As in the chapter," if _is_the_chapters(page) else "This build has a task of its own:"
    )
    return (
        f"{opening} the source is the {kind} {_named(source)}, with {len(split.source):,} images. "
        f"The target is the {kind} {_named(target)}, with {len(split.target_train):,} images to "
        f"train on and {len(split.target_test):,} to test."
    )


def _published(page: Page) -> dict[tuple[object, object], str]:
    """The chapter's accuracies in %, by size and regime."""
    claims = (entry.stated for entry in page.results[Ledger].entries)
    return {
        (
            claim.read.rows["n_train"],
            claim.read.rows["regime"],
        ): f"{float(claim.published) * 100:.1f}"
        for claim in claims
        if claim.read and claim.id == "D14"
    }


def fair_beside_published(page: Page) -> None:
    summary = page.results[Sweeps].summary
    theirs = _published(page) if _is_the_chapters(page) else {}
    lines = []
    for size in summary["n_train"].unique():
        for regime in COMPARED:
            line = {"examples": size, "regime": REGIMES[regime].name}
            if theirs:
                line["published"] = theirs.get((size, regime), "–")
            for protocol, name in PROTOCOLS.items():
                found = rows(summary, protocol=protocol, regime=regime, n_train=size)
                line[name] = percent_range(Interval.of(found[-1])) if found else "–"
            lines.append(line)
    beside = "the published run, and " if theirs else ""
    caption = f"Test accuracy in %: {beside}our means with {page.level} intervals."
    table("fair", caption, pd.DataFrame(lines), summary)


def _sides(page: Page, first: str, second: str, names: Mapping[str, str] = NAMES) -> str:
    """At which sizes each of two regimes is clearly ahead, with equal steps."""
    gaps = rows(page.results[Sweeps].gaps, protocol="steps", first=first, second=second)
    sayings = {
        1: f"{names[first]} is ahead",
        -1: f"{names[second]} is ahead",
        0: "it is too close to call",
    }
    parts = []
    for side, saying in sayings.items():
        sizes = [gap["n_train"] for gap in gaps if Interval.of(gap).side() == side]
        if len(sizes) == len(gaps):
            parts.append(f"{saying} at every size")
        elif sizes:
            parts.append(f"{saying} at {listing(sizes)} examples")
    return "; ".join(parts)


def transfer_found(page: Page) -> str:
    theirs = row(page.results[Sweeps].crossings, protocol="chapter")
    at = f"{theirs['n_train']:.0f}"
    repeated = {
        Answer.CROSSES: f"the reused net does win, up to about {at} examples",
        Answer.OTHER_WAY: "the reused net wins only with many examples",
        Answer.NONE: f"the {'reused' if theirs['frozen_ahead_at'] else 'new'} net always wins",
        Answer.UNCLEAR: "it is too close to call where either wins",
    }[theirs["answer"]]
    task = "" if _is_the_chapters(page) else " on this build’s own task"
    return (
        f"The digits chapter says that a reused net beats a new one when examples are few. "
        f"When we run its experiment {count(page.settings.seeds, 'time')}{task}, {repeated}. "
        f"With every class fairly represented and equal time to train, "
        f"{_sides(page, 'frozen', 'scratch', PLAIN_NAMES)}."
    )


def _leads_as_it_fades(page: Page) -> list[pd.Series]:
    """Frozen's lead over scratch at the fewest examples, from the nearest target on."""
    gaps = page.results[Sweeps].fading_gaps
    return rows(gaps, first="frozen", second="scratch", n_train=gaps["n_train"].min())


def reuse_found(page: Page) -> str:
    """`fading_found`, without its terms."""
    leads = _leads_as_it_fades(page)

    def against_new(gap: pd.Series) -> str:
        size = f"{abs(gap['mean']) * 100:.0f} more of every 100 images"
        outcomes = {1: f"gets {size} right", -1: f"gets {size} wrong", 0: "does about as well"}
        scrambled = f"{gap['shuffled']:.0%} of the pixels scrambled"
        return f"{outcomes[Interval.of(gap).side()]} with {scrambled}"

    return (
        f"We gave {leads[0]['n_train']} examples to a net that had already learned the same "
        f"classes from other images. Beside a new net, it {against_new(leads[0])}, and "
        f"{against_new(leads[-1])}."
    )


def crossings(page: Page) -> str:
    """What each protocol says, as a list."""
    sweeps = page.results[Sweeps]
    lines = []
    for protocol, name in PROTOCOLS.items():
        gaps = where(sweeps.gaps, protocol=protocol, first="frozen", second="scratch")
        lead = row(nearest(gaps, "n_train", WIDEST_GAP_AT))
        found = crossing_in_words(row(sweeps.crossings, protocol=protocol))
        lines.append(
            f"- **{name.capitalize()}**: {found}. At {lead['n_train']} examples, frozen’s lead "
            f"over scratch is {points(Interval.of(lead))}."
        )
    return "\n".join(lines)


def repairs(page: Page) -> str:
    """What longer training and balanced classes each do alone."""
    sweeps = page.results[Sweeps]
    size = sweeps.curve["n_train"].iloc[0]
    stop = row(sweeps.summary, protocol="chapter", n_train=size)["steps"]
    steps = page.settings.transfer.steps

    def scores(subsets: str, steps: int) -> str:
        then = where(sweeps.curve, subsets=subsets, steps=steps)
        return listing(f"{row(then, regime=name)['mean']:.1%}" for name in ("scratch", "frozen"))

    return (
        f"On {size} examples and the chapter’s way, scratch and frozen score "
        f"{scores('unbalanced', stop)}. Change only the clock, to {count(steps, 'step')}, and they "
        f"score {scores('unbalanced', steps)}. Only balance the classes, and they score "
        f"{scores('balanced', stop)}."
    )


def sweep_failures(page: Page) -> str:
    sweeps = page.results[Sweeps]
    return _failures(page, pd.concat([sweeps.unbalanced_runs, sweeps.runs], ignore_index=True))


def fading_failures(page: Page) -> str:
    return _failures(page, page.results[Sweeps].fading_runs)


def _failures(page: Page, runs: pd.DataFrame) -> str:
    labels = page.results[Dataset].examples.labels[page.results[Tasks].rows.target_test]
    return learned_nothing(runs["accuracy"], runs["regime"].map(NAMES), labels)


def controls(page: Page) -> str:
    questions = {
        "Does fine-tuning improve on frozen?": ("fine_tuned", "frozen"),
        "Does it beat scratch?": ("fine_tuned", "scratch"),
        "Did the source teach the backbone anything?": ("frozen", "random_frozen"),
        "Is a CNN needed at all?": ("scratch", "logistic"),
    }
    return "\n".join(
        f"- *{question}* {_sides(page, *pair).capitalize()}."
        for question, pair in questions.items()
    )


def fading_found(page: Page) -> str:
    leads = _leads_as_it_fades(page)
    near, far = leads[0], leads[-1]
    return (
        f"At {near['n_train']} examples, a backbone that has seen the target’s own classes leads "
        f"scratch by {points(Interval.of(near))} with {near['shuffled']:.0%} of the target’s "
        f"pixels shuffled, and by {points(Interval.of(far))} with {far['shuffled']:.0%}."
    )


def fading(page: Page) -> None:
    summary = page.results[Sweeps].fading_summary
    cells = summary.assign(cell=percent_ranges(summary))
    shown = cells.pivot(index=["n_train", "shuffled"], columns="regime", values="cell")
    shown = shown[COMPARED].reset_index()
    shown["shuffled"] = shown["shuffled"].map(lambda share: f"{share * 100:g}%")
    shown = shown.rename(columns={"n_train": "examples", "fine_tuned": "fine-tuned"})
    caption = f"Test accuracy in % as the target moves, with {page.level} intervals."
    table("fading", caption, shown, summary)
