"""The claims on the page: beside their evidence, as a tally, and in full."""

from collections import Counter

from convbook.reporting.markup import html, table, text
from convbook.reporting.page import Page
from convbook.reporting.published import Entry, Ledger
from convbook.reporting.verdicts import Verdict
from convbook.reporting.words import listing
from convbook.tables import where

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


def _chip(verdict: str, count: str = "") -> str:
    return f'<span class="verdict {verdict.replace(" ", "-")}">{count} {verdict}</span>'


def _condition(entry: Entry) -> str:
    lead = "Only if " if entry.verdict == Verdict.CONDITIONAL else "Because "
    return f" <em>{lead}{text(entry.condition)}.</em>" if entry.condition else ""


def _item(entry: Entry, anchored: bool) -> str:
    stated = entry.stated
    published = f"Published: {text(stated.published)}. " if stated.published else ""
    published += "<br>" if " " in stated.published else ""
    anchor = f' id="{text(stated.id)}"' if anchored else ""
    return (
        f"<li{anchor}><details><summary><b>{text(stated.id)}</b><span>{text(stated.claim)}"
        f"<small>{published}Measured: {text(entry.measured)}.{_condition(entry)}</small></span>"
        f"{_chip(entry.verdict)}</summary><p>Rule: {text(entry.rule)}</p></details></li>"
    )


def claims(page: Page, *ids: str) -> None:
    """The ledger's rows for these ids. A page about a user's picture has none."""
    if Ledger not in page.results:
        return
    items = []
    for claim in ids:
        entries = [entry for entry in page.results[Ledger].entries if entry.stated.id == claim]
        items += [_item(entry, anchored=entry is entries[0]) for entry in entries]
    html(f'<ul class="claims">{"".join(items)}</ul>')


def published(page: Page, claim: str, caption: str) -> None:
    """A claim that is a list of numbers, as a table."""
    chosen = where(page.results[Ledger].table, id=claim)
    shown = chosen[["claim", "published", "measured"]].map(text)
    shown["verdict"] = chosen["verdict"].map(_chip)
    html(f'<span id="{claim}"></span>')
    table(claim.lower(), f"{caption} (Claim {claim})", shown, chosen)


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
        f"{tally[Verdict.EXACT]} of the digits chapter’s {tally.total()} accuracies came out of "
        f"real training to all four decimals{f' ({listing(others)})' if others else ''}."
    )


def tally(page: Page) -> None:
    items = []
    for verdict, meaning in MEANINGS.items():
        ids = where(page.results[Ledger].table, verdict=verdict)["id"]
        if len(ids):
            links = " ".join(f'<a href="#{claim}">{claim}</a>' for claim in ids.unique())
            items.append(f"<dt>{_chip(verdict, str(len(ids)))}</dt><dd>{meaning}: {links}</dd>")
    html(f'<dl class="tally">{"".join(items)}</dl>')


def in_full(page: Page) -> None:
    ledger = page.results[Ledger]
    shown = ledger.table[["id", "claim", "published", "measured"]].map(text)
    shown["id"] = [f'<a href="#{claim}">{claim}</a>' for claim in ledger.table["id"]]
    shown["measured"] += [_condition(entry) for entry in ledger.entries]
    shown["verdict"] = ledger.table["verdict"].map(_chip)
    caption = "Every claim, with the rule behind each verdict in the download."
    table("claims", caption, shown, ledger.table)
