"""The section `study` of the config, in the parts that different rules use."""

from enum import IntEnum
from typing import Annotated

from pydantic import Field

from convbook.pipeline.section import Blank, Device, Epochs, OptionalPath, Rate, Section

HeldOutShare = Annotated[Annotated[float, Field(ge=0.05, le=0.45)] | None, Blank]
Side = Annotated[int, Field(ge=32, le=512)]


class Detail(IntEnum):
    """How large a folder's images are: up to so many pixels along their longer side."""

    TINY = 32
    SMALL = 112
    LARGE = 224  # or any more


class Fetching(Section):
    backbone: Annotated[str | None, Blank]
    image_size: Annotated[Side | None, Blank]


class Placed(Section):
    device: Device


class Encoding(Placed):
    tuning_size: Annotated[Side | None, Blank] = None
    scratch_size: int = Field(ge=16, le=128)


class Splitting(Section):
    group_by_subfolder: Annotated[bool | None, Blank]
    test_share: HeldOutShare
    val_share: HeldOutShare


class Curves(Section):
    sizes: int = Field(ge=1, le=12)
    repeats: int = Field(ge=1, le=100)


class Freezing(Curves):
    head_penalty: Annotated[Rate | None, Blank]


class Tuning(Placed):
    tuned_blocks: Annotated[Annotated[int, Field(ge=1, le=100)] | None, Blank]
    tuning_rate: Rate
    tuning_epochs: Epochs


class Scratching(Placed):
    scratch_epochs: Epochs
    mirror: bool


class Training(Scratching, Tuning):
    """For either kind of net."""


class Study(Training, Freezing, Splitting, Encoding, Fetching):
    weights: OptionalPath
