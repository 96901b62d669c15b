"""Tables and computed sentences of the digits CNN and transfer."""

import pandas as pd

from convbook.claims.transfer import crossing_in_words
from convbook.claims.verdicts import Verdict
from convbook.page.context import Page
from convbook.page.ledger import rows
from convbook.page.markup import percent_range, table
from convbook.palette import PROTOCOLS, REGIMES, VARIANTS
from convbook.tables import count, listing, nearest, points, row, where
from convbook.training.statistics import sign


def numbers_found(page: Page) -> str:
    claims = rows(page)
    accuracies = claims[claims["claim"].str.contains("accuracy")]
    tally = accuracies["verdict"].value_counts()
    others = [f"{n} {verdict}" for verdict, n in tally.items() if verdict != Verdict.EXACT]
    return (
        f"{tally.get(Verdict.EXACT, 0)} of the digits chapter’s {len(accuracies)} accuracies came "
        f"out of real training to all four decimals{f' ({listing(others)})' if others else ''}."
    )


def variants(page: Page) -> None:
    summary, gaps = page.results["variant_summary"], page.results["variant_gaps"]
    changes = {gap["first"]: points(gap) for gap in gaps.to_dict("records")}
    shown = pd.DataFrame(
        {
            "net": summary["variant"].map(VARIANTS),
            "parameters": summary["parameters"].map("{:,}".format),
            "test accuracy, %": summary.apply(percent_range, axis=1),
            "change, seed by seed": summary["variant"].map(changes).fillna("–"),
        }
    )
    table("variants", f"Means with {page.level} intervals over seeds.", shown, summary)


def fair_beside_published(page: Page) -> None:
    summary, claims = page.results["transfer_summary"], where(rows(page), id="D14")
    stated = claims["claim"].str.extract(r"(?P<n>\d+) examples, (?P<regime>\w+)")
    numbers = claims["published"].astype(float) * 100
    theirs = {
        (int(n), regime): f"{x:.1f}" for (n, regime), x in zip(stated.values, numbers, strict=True)
    }
    lines = []
    for size in summary["n_train"].unique():
        for regime in ("scratch", "frozen", "fine_tuned"):
            line = {"examples": size, "regime": REGIMES[regime][0]}
            line["published"] = theirs.get((size, regime), "–")
            for protocol, name in PROTOCOLS.items():
                found = where(summary, protocol=protocol, regime=regime, n_train=size)
                line[name] = percent_range(row(found)) if len(found) else "–"
            lines.append(line)
    caption = f"Test accuracy in %: the published run, and our means with {page.level} intervals."
    table("fair", caption, pd.DataFrame(lines), summary)


def _sides(gaps: pd.DataFrame, first: str, second: str) -> str:
    """At which sizes each of two regimes is clearly ahead."""
    gaps = where(gaps, first=first, second=second)
    signs = gaps.apply(sign, axis=1)
    leaders = {1: f"{REGIMES[first][0]} is ahead", -1: f"{REGIMES[second][0]} is ahead"}
    parts = [
        f"{leaders.get(side, 'it is too close to call')} at "
        + (
            "every size"
            if (signs == side).all()
            else f"{listing(gaps['n_train'][signs == side])} examples"
        )
        for side in (1, -1, 0)
        if (signs == side).any()
    ]
    return "; ".join(parts)


def transfer_found(page: Page) -> str:
    gaps = where(page.results["transfer_gaps"], protocol="steps")
    theirs = row(page.results["transfer_crossings"], protocol="chapter")
    crossing = {
        "crosses": f"the curves cross, at about {theirs['n_train']:.0f} examples",
        "crosses the other way": "the curves cross the other way",
        "no crossing": "the curves do not cross",
        "too close to call": "a crossing is too close to call",
    }[theirs["answer"]]
    return (
        f"The chapter says that a frozen backbone wins at first, and training from scratch later. "
        f"Repeated its way with {count(page.settings['seeds'], 'seed')}, {crossing}. With balanced "
        f"classes and equal training, {_sides(gaps, 'frozen', 'scratch')}."
    )


def crossings(page: Page) -> str:
    """What each protocol says, at the size where the chapter's gap is widest."""
    gaps = where(page.results["transfer_gaps"], first="frozen", second="scratch")
    lines = []
    for protocol, name in PROTOCOLS.items():
        lead = row(nearest(where(gaps, protocol=protocol), "n_train", 20))
        found = crossing_in_words(row(page.results["transfer_crossings"], protocol=protocol))
        lines.append(
            f"- **{name.capitalize()}**: {found}. At {lead['n_train']} examples, frozen’s lead "
            f"over scratch is {points(lead)}."
        )
    return "\n".join(lines)


def repairs(page: Page) -> str:
    """What longer training and balanced classes each do alone."""
    curve = page.results["transfer_curve"]
    size = curve["n_train"].iloc[0]
    stop = row(page.results["transfer_summary"], protocol="chapter", n_train=size)["steps"]
    steps = page.settings["transfer"]["steps"]

    def scores(subsets: str, steps: int) -> str:
        at = where(curve, subsets=subsets, steps=steps)
        return " and ".join(f"{row(at, regime=r)['mean']:.1%}" for r in ("scratch", "frozen"))

    return (
        f"On {size} examples and the chapter’s way, scratch and frozen score "
        f"{scores('unbalanced', stop)}. Change only the clock, to {count(steps, 'step')}, and they "
        f"score {scores('unbalanced', steps)}. Only balance the classes, and they score "
        f"{scores('balanced', stop)}."
    )


def controls(page: Page) -> str:
    gaps = where(page.results["transfer_gaps"], protocol="steps")
    questions = {
        "Does fine-tuning improve on frozen?": ("fine_tuned", "frozen"),
        "Does it beat scratch?": ("fine_tuned", "scratch"),
        "Did the source teach the backbone anything?": ("frozen", "random_frozen"),
        "Is a CNN needed at all?": ("scratch", "logistic"),
    }
    return "\n".join(
        f"- *{q}* {_sides(gaps, *pair).capitalize()}." for q, pair in questions.items()
    )


def fading_found(page: Page) -> str:
    gaps = where(page.results["fading_gaps"], first="frozen", second="scratch")
    near, far = where(gaps, n_train=gaps["n_train"].min()).iloc[[0, -1]].to_dict("records")
    return (
        f"At {near['n_train']} examples, a backbone that has seen the target’s own classes leads "
        f"scratch by {points(near)} with {near['shuffled']:.0%} of the target’s pixels shuffled, "
        f"and by {points(far)} with {far['shuffled']:.0%}."
    )


def fading(page: Page) -> None:
    summary = page.results["fading_summary"]
    cells = summary.assign(cell=summary.apply(percent_range, axis=1))
    shown = cells.pivot(index=["n_train", "shuffled"], columns="regime", values="cell")
    shown = shown[["scratch", "frozen", "fine_tuned"]].reset_index()
    shown["shuffled"] = shown["shuffled"].map(lambda share: f"{share * 100:g}%")
    shown = shown.rename(columns={"n_train": "examples", "fine_tuned": "fine-tuned"})
    table(
        "fading",
        f"Test accuracy in % as the target moves, with {page.level} intervals.",
        shown,
        summary,
    )
