"""Judge every row of config/published.yaml.

A judge is a function in a subject's claims.py. Its parameters' types say which results it reads.
It returns a Finding, and its docstring is the rule that the ledger states; or else a number, to
be compared with the published one.
"""

import inspect
from collections.abc import Callable
from importlib import import_module

import pandas as pd
from pydantic import JsonValue

from convbook.errors import UserError
from convbook.pipeline.results import Results
from convbook.reporting.published import FILE, Claim, Entry, Ledger, Place, Published
from convbook.reporting.verdicts import Finding, Verdict, compare
from convbook.reporting.words import listing
from convbook.tables import NoSuchRow, row

Facts = dict[str, JsonValue]  # the settings by section, and what was measured of the inputs


def build(published: Published, results: Results, facts: Facts) -> Ledger:
    entries = []
    for claim in published.claims:
        departure = _departure(claim, published, facts)
        try:
            finding, rule = _judge(claim, results)
        except NoSuchRow as lack:
            if not departure:
                raise UserError(f"{FILE}: for the claim {claim.id}, {lack}") from None
            finding = Finding("not run", Verdict.NOT_TESTED)
            rule = "This build has no such run."
        if departure:
            finding = Finding(finding.measured, Verdict.NOT_TESTED, departure)
        entries.append(Entry(claim, *finding, rule))
    return Ledger(entries, pd.DataFrame(map(_as_row, entries)))


def _as_row(entry: Entry) -> dict[str, str]:
    stated = entry.stated.model_dump(include={"id", "claim", "published"})
    return stated | {name: value for name, value in vars(entry).items() if name != "stated"}


def _judge(claim: Claim, results: Results) -> tuple[Finding, str]:
    if claim.read:
        found = _number_at(claim.read, results)
    else:
        judge = _judge_named(str(claim.judge))
        parameters = inspect.signature(judge).parameters.values()
        found = judge(*(results[parameter.annotation] for parameter in parameters))
        if isinstance(found, Finding):
            if not judge.__doc__:
                raise UserError(f"the judge {claim.judge} needs a docstring that states its rule")
            return found, " ".join(judge.__doc__.split())
    margin = f", or within {claim.tolerance:,}" if claim.tolerance else ""
    finding = compare(found, claim.published, claim.tolerance)
    return finding, f"Equal at the printed precision{margin}."


def _number_at(place: Place, results: Results) -> float:
    content = results.file(place.file)
    source = row(content, **place.rows) if isinstance(content, pd.DataFrame) else content
    if place.column not in source:
        raise UserError(f"{FILE} reads {place.column}, which is not in {place.file}")
    return source[place.column]


def _judge_named(name: str) -> Callable:
    subject, _, function = name.partition(".")
    try:
        return getattr(import_module(f"convbook.{subject}.claims"), function)
    except (ModuleNotFoundError, AttributeError) as error:
        raise UserError(f"{FILE} names the judge {name}: {error}") from None


def _departure(claim: Claim, published: Published, facts: Facts) -> str:
    """What a claim rests on and this build does not have, in words."""
    for group in set(claim.needs) - published.settings.keys() - published.choices.keys():
        raise UserError(f"{FILE}: {claim.id} needs {group}, which is not among its groups")
    reasons = []
    for opening, groups in {
        "the chapter has": published.settings,
        "its test is set for": published.choices,
    }.items():
        wanted = (pair for name in claim.needs for pair in groups.get(name, {}).items())
        lacking = [(key, value) for key, value in wanted if not _has(facts, key, value)]
        words = dict.fromkeys(
            published.in_words.get(key, f"{key} {value}") for key, value in lacking
        )
        if words:
            reasons.append(f"{opening} {listing(words)}")
    return "; ".join(reasons)


def _has(facts: Facts, key: str, value: JsonValue) -> bool:
    ours: JsonValue = facts
    for name in key.split("."):
        if not (isinstance(ours, dict) and name in ours):
            raise UserError(f"{FILE} names {key}, which is no setting")
        ours = ours[name]
    return ours == value or (isinstance(ours, list) and value in ours)
