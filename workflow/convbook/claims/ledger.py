"""Judge every row of config/published.yaml.

A judge takes the results and returns a Finding, or a number to compare with the published one.
Its docstring is the rule that the ledger states.
"""

from collections.abc import Iterator
from functools import reduce
from operator import getitem

import pandas as pd

from convbook.basics import Record, Settings
from convbook.claims import cnn, kernel_learning, kernels, marking, transfer
from convbook.claims.verdicts import Finding, Verdict, compare
from convbook.pipeline.files import Results
from convbook.tables import row

JUDGES = {
    module.__name__.rpartition(".")[2]: module
    for module in (kernels, cnn, transfer, kernel_learning, marking)
}


def build(published: Record, results: Results, settings: Settings) -> pd.DataFrame:
    mask = results["scene"]["mask"]
    settings = {**settings, "drawing": {"shape": list(mask.shape), "duck_pixels": mask.sum()}}
    rows = []
    for claim in published["claims"]:
        finding, rule = _judge(claim, results)
        groups = [published["settings"][name] for name in claim.get("needs", [])]
        if changed := ", ".join(_changed(groups, settings)):
            finding = Finding(finding.measured, Verdict.NOT_TESTED, f"the chapter has {changed}")
        stated = {key: claim.get(key, "") for key in ("id", "claim", "published")}
        rows.append({**stated, **finding._asdict(), "rule": rule})
    return pd.DataFrame(rows)


def _judge(claim: Record, results: Results) -> tuple[Finding, str]:
    if "judge" in claim:
        module, name = claim["judge"].split(".")
        judge = getattr(JUDGES[module], name)
        if isinstance(found := judge(results), Finding):
            return found, " ".join(judge.__doc__.split())
    else:
        name, key, *wanted = claim["read"]
        source = results[name]
        found = (source if isinstance(source, dict) else row(source, **dict(*wanted)))[key]
    tolerance = claim.get("tolerance", 0)
    rule = "Equal at the printed precision" + (f", or within {tolerance:,}." if tolerance else ".")
    return compare(found, claim["published"], tolerance), rule


def _changed(groups: list[Settings], settings: Settings) -> Iterator[str]:
    for group in groups:
        for key, theirs in group.items():
            ours = reduce(getitem, key.split("."), settings)
            if not (ours == theirs or (isinstance(ours, list) and theirs in ours)):
                yield f"{key} {theirs}"
