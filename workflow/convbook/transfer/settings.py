"""The sections `transfer` and `fading` of the config, in the parts that different rules use."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from convbook.digits.settings import MOST_EXAMPLES
from convbook.pipeline.section import Ascending, Levels, Rate, Section, Share, Steps

Size = Annotated[int, Field(ge=2, le=MOST_EXAMPLES)]  # the data's own limits are checked with it
Sizes = Annotated[list[Size], Levels, Ascending]
Names = Annotated[
    list[str],
    BeforeValidator(lambda names: [] if names in ("", "~", "null") else names),
    AfterValidator(lambda names: sorted(set(names))),
]


class Classes(Section):
    source_classes: Names = Field(default=[])
    target_classes: Names = Field(default=[])


class Tuning(Section):
    steps: Steps
    head_steps: int = Field(ge=0, le=1_000_000)
    tuning_rate: Rate


class Sweep(Tuning):
    sizes: Sizes
    curve_size: Size


class Transfer(Sweep, Classes):
    pass


class Fading(Section):
    shuffled: Annotated[list[Share], Levels, Ascending]
    sizes: Sizes
