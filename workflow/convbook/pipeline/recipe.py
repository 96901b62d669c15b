"""All that a result depends on. Its digest names the result's place in the store."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, JsonValue

from convbook.pipeline.disk import digest

RECORD = "record.json"
REASONS_SHOWN = 3
ABSENT = "absent"


class Recipe(BaseModel):
    shelf: str  # the part of the store: chapters, teaching, picture or study
    rule: str
    part: int | None  # which of a rule's several jobs, such as a block of seeds
    script: str
    code: dict[str, str]  # the digest of each source file's meaning
    software: dict[str, str]  # the versions of Python and of the packages imported
    beneath: dict[str, str]  # and of the packages that those require
    settings: dict[str, JsonValue]  # by dotted name; a user's file stands here as its digest
    inputs: dict[str, list[str]]  # entries of the store, whose names hold their own recipes
    outputs: dict[str, list[str]]  # paths within the entry

    @property
    def step(self) -> str:
        return self.rule if self.part is None else f"{self.rule}_{self.part}"

    @cached_property
    def entry(self) -> str:
        """The result's folder within the store."""
        return f"{self.shelf}/{self.step}-{digest(json.dumps(self.model_dump(), sort_keys=True))}"

    @property
    def reads(self) -> list[str]:
        return [entry for entries in self.inputs.values() for entry in entries]

    def shown_as(self, path: str) -> str:
        """An output's path in a results folder, which all the jobs of its rule share."""
        return path if self.part is None else path.replace("#", str(self.part))

    @property
    def writes(self) -> list[str]:
        return [path for paths in self.outputs.values() for path in paths]


class Record(BaseModel):
    """What a finished job leaves beside its files."""

    recipe: Recipe
    kind: str  # the type that the script returned
    digests: dict[str, str]  # of each file

    @classmethod
    def read(cls, path: Path) -> "Record | None":
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            return None


class Change(NamedTuple):
    name: str
    before: str
    after: str


def step_of(entry: str) -> str:
    return Path(entry).name.rpartition("-")[0]


def changes(old: Recipe, new: Recipe) -> str:
    """How two recipes of one step differ, in words."""
    found = list(dict.fromkeys(_own_changes(old, new))) or list(_changed_inputs(old, new))
    more = f"; and {len(found) - REASONS_SHOWN:,} more" if len(found) > REASONS_SHOWN else ""
    return "; ".join(found[:REASONS_SHOWN]) + more


def changed_settings(old: Recipe, new: Recipe) -> Iterator[Change]:
    for name in _differing(old.settings, new.settings):
        key = re.sub(r"^(context\.)?(settings\.|code\.)?", "", name)  # a page's or the ledger's
        yield Change(key, _value(old, name), _value(new, name))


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
