"""All that a result depends on. Its digest names the result's place in the store."""

import json
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, JsonValue

from convbook.pipeline.disk import digest

RECORD = "record.json"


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


def step_of(entry: str) -> str:
    return Path(entry).name.rpartition("-")[0]
