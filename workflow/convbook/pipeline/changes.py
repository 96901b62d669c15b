"""How two recipes of one step differ."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from convbook.pipeline.config import key_meant_by
from convbook.pipeline.recipe import Recipe, step_of

REASONS_SHOWN = 3
ABSENT = "absent"


class Change(NamedTuple):
    name: str
    before: str
    after: str


def in_words(old: Recipe, new: Recipe) -> str:
    found = list(dict.fromkeys(_own_changes(old, new))) or list(_changed_inputs(old, new))
    more = f"; and {len(found) - REASONS_SHOWN:,} more" if len(found) > REASONS_SHOWN else ""
    return "; ".join(found[:REASONS_SHOWN]) + more


def changed_settings(old: Recipe, new: Recipe) -> Iterator[Change]:
    for name in _differing(old.settings, new.settings):
        key = re.sub(r"^(context\.)?(settings\.|code\.)?", "", name)  # a page's or the ledger's
        yield Change(key_meant_by(key), _value(old, name), _value(new, name))


def _value(recipe: Recipe, name: str) -> str:
    return json.dumps(recipe.settings[name]) if name in recipe.settings else ABSENT


def changed_code(old: Recipe, new: Recipe) -> list[str]:
    return _differing(old.code, new.code)


def changed_versions(old: Recipe, new: Recipe) -> Iterator[Change]:
    was, now = old.beneath | old.software, new.beneath | new.software
    for name in _differing(was, now):
        if name in was and name in now:
            yield Change(name, was[name], now[name])


def _own_changes(old: Recipe, new: Recipe) -> Iterator[str]:
    for name, before, after in changed_settings(old, new):
        readable = ABSENT not in (before, after) and len(before + after) < 70
        yield f"{name} changed from {before} to {after}" if readable else f"{name} changed"
    for name in changed_code(old, new):
        yield f"{name} changed"
    for name, before, after in changed_versions(old, new):
        yield f"{name} changed from version {before} to {after}"
    if old.outputs != new.outputs:
        yield "its rule's outputs changed"


def _changed_inputs(old: Recipe, new: Recipe) -> Iterator[str]:
    for entry in sorted(set(new.reads) - set(old.reads)):
        yield f"the result of {step_of(entry)} changed"
    for step in sorted(set(map(step_of, old.reads)) - set(map(step_of, new.reads))):
        yield f"it no longer reads {step}"


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [name for name in {**new, **old} if old.get(name) != new.get(name)]
