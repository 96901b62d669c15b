"""The claims on the page: beside their evidence, as a tally, and in full."""

from collections import Counter
from itertools import islice, starmap
from string import ascii_lowercase

import pandas as pd

from convbook.pipeline.bulk import set_aside
from convbook.reporting.markup import html, table, text
from convbook.reporting.page import Page
from convbook.reporting.published import Entry, Ledger
from convbook.reporting.verdicts import Verdict
from convbook.reporting.words import count, listing

UPHELD = (Verdict.EXACT, Verdict.CLOSE, Verdict.HOLDS, Verdict.SAME)
MOST_SURPRISES = 8  # that fit on a slide
MEANINGS = {
    Verdict.EXACT: "equal at the printed precision",
    Verdict.CLOSE: "a number within a stated tolerance",
    Verdict.HOLDS: "a statement that passed its test",
    Verdict.SAME: "the same behaviour on our own drawing of the duck",
    Verdict.CONDITIONAL: "true only under a named condition",
    Verdict.INCONCLUSIVE: "the evidence does not decide",
    Verdict.FALSE: "the evidence is against it",
    Verdict.NOT_TESTED: "your settings, net or data differ from those that it rests on",
}


def _chip(verdict: str, number: str = "") -> str:
    return f'<span class="verdict {verdict.replace(" ", "-")}">{number} {verdict}</span>'


def _condition(entry: Entry) -> str:
    lead = "Only if " if entry.verdict == Verdict.CONDITIONAL else "Because "
    return f" <em>{lead}{text(entry.condition)}.</em>" if entry.condition else ""


def _names(entries: list[Entry]) -> list[str]:
    """A name for each row: its claim's id and, where rows share that, a letter."""
    totals = Counter(entry.stated.id for entry in entries)
    seen: Counter[str] = Counter()
    names = []
    for claim in (entry.stated.id for entry in entries):
        letter = ascii_lowercase[seen[claim] % 26] * (1 + seen[claim] // 26)
        names.append(claim + letter if totals[claim] > 1 else claim)
        seen[claim] += 1
    return names


def _named(page: Page) -> dict[str, Entry]:
    entries = page.results[Ledger].entries
    return dict(zip(_names(entries), entries, strict=True))


def _link(name: str) -> str:
    return f'<a href="#{text(name)}">{text(name)}</a>'


def _item(name: str, entry: Entry) -> str:
    stated = entry.stated
    published = f"Published: {text(stated.published)}.<br>" if stated.published else ""
    # The bare id leads to a claim's first row.
    bare = f' id="{text(stated.id)}"' if name == f"{stated.id}a" else ""
    return (
        f'<li id="{text(name)}"><b{bare}>{text(name)}</b><span>{text(stated.claim)}'
        f"<small>{published}Measured: {text(entry.measured)}.{_condition(entry)}<br>"
        f"Rule: {text(entry.rule)}</small></span>{_chip(entry.verdict)}</li>"
    )


def _refutation(name: str, entry: Entry) -> str:
    reason = f", because {text(entry.condition)}" if entry.condition else ""
    return f"<small>“{text(entry.stated.claim)}” ({text(name)}) <b>is false</b>{reason}.</small>"


def claims(page: Page, *ids: str) -> None:
    """One line that opens into the ledger's rows for these ids. A user's picture has none."""
    if Ledger not in page.results:
        return
    chosen = {name: entry for name, entry in _named(page).items() if entry.stated.id in ids}
    tally = Counter(entry.verdict for entry in chosen.values())
    chips = (_chip(verdict, str(tally[verdict])) for verdict in Verdict if tally[verdict])
    refuted = (
        _refutation(name, entry) for name, entry in chosen.items() if entry.verdict == Verdict.FALSE
    )
    line = f"{count(len(chosen), 'claim')} checked: {' '.join(chips)}{''.join(refuted)}"
    items = "".join(starmap(_item, chosen.items()))
    html(set_aside(f'<details class="claims"><summary>{line}</summary><ul>{items}</ul></details>'))


def _numbers(name: str, caption: str, chosen: dict[str, Entry]) -> None:
    lines = (
        {
            "id": _link(row),
            "claim": text(entry.stated.claim),
            "published": text(entry.stated.published),
            "measured": text(entry.measured),
            "verdict": _chip(entry.verdict),
        }
        for row, entry in chosen.items()
    )
    table(name, caption, pd.DataFrame(lines))


def published(page: Page, claim: str, caption: str) -> None:
    """A claim that is a list of numbers, as a table."""
    chosen = {name: entry for name, entry in _named(page).items() if entry.stated.id == claim}
    _numbers(claim.lower(), caption, chosen)


def accuracies(page: Page) -> None:
    chosen = {name: entry for name, entry in _named(page).items() if entry.stated.accuracy}
    _numbers("accuracies", f"The {len(chosen)} published accuracies, beside ours.", chosen)


def accuracies_found(page: Page) -> str:
    entries = page.results[Ledger].entries
    tally = Counter(entry.verdict for entry in entries if entry.stated.accuracy)
    if tally[Verdict.NOT_TESTED] == tally.total():
        reason = next(entry.condition for entry in entries if entry.stated.accuracy)
        return (
            f"The {tally.total()} published accuracies are not tested here, because {text(reason)}."
        )
    others = [f"{n} {verdict}" for verdict, n in tally.most_common() if verdict != Verdict.EXACT]
    return (
        f"Real training gives {tally[Verdict.EXACT]} of the digits chapter’s {tally.total()} "
        f"accuracies to all four decimals{f' ({listing(others)})' if others else ''}."
    )


def tally(page: Page) -> None:
    named = _named(page)
    items = []
    for verdict, meaning in MEANINGS.items():
        if names := [name for name, entry in named.items() if entry.verdict == verdict]:
            links = " ".join(map(_link, names))
            items.append(f"<dt>{_chip(verdict, str(len(names)))}</dt><dd>{meaning}: {links}</dd>")
    html(set_aside(f'<dl class="tally">{"".join(items)}</dl>'))


def verdicts_found(page: Page) -> str:
    entries = page.results[Ledger].entries
    tally = Counter(entry.verdict for entry in entries)
    groups = {
        "stood": sum(tally[verdict] for verdict in UPHELD),
        "stood only under a condition": tally[Verdict.CONDITIONAL],
        "could not be decided": tally[Verdict.INCONCLUSIVE],
        "failed": tally[Verdict.FALSE],
        "did not apply to this build": tally[Verdict.NOT_TESTED],
    }
    counts = listing(f"{number} {fate}" for fate, number in groups.items() if number)
    return f"Of {len(entries)} statements that we put to a test, {counts}."


def surprises(page: Page) -> str:
    """The claims that failed, or hold only under a condition, as a list."""
    lines = (
        f"- {_chip(entry.verdict)}: {text(entry.stated.claim)}.{_condition(entry)}"
        for verdict in (Verdict.FALSE, Verdict.CONDITIONAL)
        for entry in page.results[Ledger].entries
        if entry.verdict == verdict
    )
    return "\n".join(islice(lines, MOST_SURPRISES))


def in_full(page: Page) -> None:
    ledger = page.results[Ledger]
    shown = ledger.table[["id", "claim", "published", "measured"]].map(text)
    shown["id"] = list(map(_link, _named(page)))
    shown["measured"] += [_condition(entry) for entry in ledger.entries]
    shown["verdict"] = ledger.table["verdict"].map(_chip)
    table("claims", "Every claim. Its id leads to its rule.", shown, ledger.table)
