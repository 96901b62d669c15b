"""The claims: beside their evidence, as a tally, and in full."""

import pandas as pd

from convbook.claims.verdicts import Verdict
from convbook.page.context import Page
from convbook.page.markup import html, table, text

MEANINGS = {
    Verdict.EXACT: "equal at the printed precision",
    Verdict.CLOSE: "a number within a stated tolerance",
    Verdict.HOLDS: "a statement that passed its test",
    Verdict.SAME: "the same behaviour on our own drawing of the duck",
    Verdict.CONDITIONAL: "true only under a named condition",
    Verdict.INCONCLUSIVE: "the evidence does not decide",
    Verdict.FALSE: "the evidence is against it",
    Verdict.NOT_TESTED: "your settings differ from the chapter’s",
}


def rows(page: Page) -> pd.DataFrame:
    return pd.read_csv(page.results.paths["claims"], dtype=str, keep_default_na=False)


def _chip(verdict: str, count: str = "") -> str:
    return f'<span class="verdict {verdict.replace(" ", "-")}">{count} {verdict}</span>'


def _condition(row: pd.Series) -> str:
    lead = "Only if " if row.verdict == Verdict.CONDITIONAL else "Because "
    return f" <em>{lead}{text(row.condition)}.</em>" if row.condition else ""


def claims(page: Page, *ids: str) -> None:
    """The ledger's rows for these ids. A page about a user's picture has none."""
    if "claims" not in page.results.paths:
        return
    items, ledger = [], rows(page)
    for claim in ids:
        for n, (_, row) in enumerate(ledger[ledger["id"] == claim].iterrows()):
            published = f"Published: {text(row.published)}. " if row.published else ""
            published += "<br>" if " " in row.published else ""
            anchor = "" if n else f' id="{claim}"'
            items.append(
                f"<li{anchor}><details><summary><b>{claim}</b><span>{text(row.claim)}"
                f"<small>{published}Measured: {text(row.measured)}.{_condition(row)}</small></span>"
                f"{_chip(row.verdict)}</summary><p>Rule: {text(row.rule)}</p></details></li>"
            )
    html(f'<ul class="claims">{"".join(items)}</ul>')


def published(page: Page, claim: str, caption: str) -> None:
    """A claim that is a list of numbers, as a table."""
    chosen = rows(page).query("id == @claim")
    shown = chosen[["claim", "published", "measured"]].map(text)
    html(f'<span id="{claim}"></span>')
    verdicts = chosen["verdict"].map(_chip)
    table(claim.lower(), f"{caption} (Claim {claim})", shown.assign(verdict=verdicts), chosen)


def tally(page: Page) -> None:
    items, ledger = [], rows(page)
    for verdict, meaning in MEANINGS.items():
        if len(ids := ledger.loc[ledger["verdict"] == verdict, "id"]):
            links = " ".join(f'<a href="#{claim}">{claim}</a>' for claim in ids.unique())
            items.append(f"<dt>{_chip(verdict, str(len(ids)))}</dt><dd>{meaning}: {links}</dd>")
    html(f'<dl class="tally">{"".join(items)}</dl>')


def in_full(page: Page) -> None:
    ledger = rows(page)
    shown = ledger[["id", "claim", "published", "measured"]].map(text)
    shown["id"] = [f"[{claim}](#{claim})" for claim in ledger["id"]]
    shown["measured"] += ledger.apply(_condition, axis=1)
    shown["verdict"] = ledger["verdict"].map(_chip)
    table(
        "claims", "Every claim, with the rule behind each verdict in the download.", shown, ledger
    )
