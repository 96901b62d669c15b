"""The form of config/published.yaml, and of the ledger that is made from it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import yaml
from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError, model_validator

from convbook.errors import UserError
from convbook.pipeline.places import PROJECT
from convbook.reporting.verdicts import Verdict
from convbook.tables import TextTable

FILE = "config/published.yaml"


class Place(NamedTuple):
    """Where a number lies among the results."""

    file: str  # without its folder and suffix
    column: str  # or a key of a JSON file
    rows: dict[str, JsonValue] = {}  # noqa: RUF012 (never changed); the last that matches is read


class Claim(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    claim: str
    published: str = ""
    tolerance: int | float = 0
    accuracy: bool = False  # the number is the accuracy of a trained net
    needs: list[str] = []
    read: Place | None = None
    judge: str | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.read is None) == (self.judge is None) or (self.read and not self.published):
            raise ValueError("give either `judge`, or `read` and `published`")
        return self


class Published(BaseModel):
    settings: dict[str, dict[str, JsonValue]]  # by group
    choices: dict[str, dict[str, JsonValue]]
    in_words: dict[str, str]
    claims: list[Claim]


def read_published() -> Published:
    try:
        return Published.model_validate(yaml.safe_load((PROJECT / FILE).read_bytes()))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
        raise UserError(f"{FILE}, {place}: {error['msg']}") from None


@dataclass
class Entry:
    """A claim, judged."""

    stated: Claim
    measured: str
    verdict: Verdict
    condition: str
    rule: str


@dataclass
class Ledger:
    entries: list[Entry]
    table: TextTable  # id, claim, published, measured, verdict, condition, rule
