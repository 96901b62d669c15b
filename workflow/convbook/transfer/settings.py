"""The sections `transfer` and `fading` of the config."""

from typing import Annotated

from pydantic import Field

from convbook.pipeline.section import Ascending, Levels, Rate, Section, Share, Steps


class Tuning(Section):
    steps: Steps
    head_steps: int = Field(ge=0, le=1_000_000)
    tuning_rate: Rate


class Transfer(Tuning):
    sizes: Annotated[list[Annotated[int, Field(ge=5, le=448)]], Levels, Ascending]
    curve_size: int = Field(ge=5, le=448)


class Fading(Section):
    shuffled: Annotated[list[Share], Levels, Ascending]
    sizes: Annotated[list[Annotated[int, Field(ge=5, le=224)]], Levels, Ascending]
