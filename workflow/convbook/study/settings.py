"""The section `study` of the config, in the parts that different rules use."""

from typing import Annotated

from pydantic import Field

from convbook.pipeline.section import Device, Epochs, OptionalPath, Rate, Section

HeldOutShare = Annotated[float, Field(ge=0.05, le=0.45)]


class Fetching(Section):
    backbone: str = Field(min_length=1)
    image_size: int = Field(ge=32, le=512)


class Placed(Section):
    device: Device


class Cut(Placed):
    tuned_blocks: int = Field(ge=1, le=100)


class Encoding(Cut):
    scratch_size: int = Field(ge=16, le=128)


class Splitting(Section):
    group_by_subfolder: bool
    test_share: HeldOutShare
    val_share: HeldOutShare


class Pretraining(Cut):
    head_penalty: Rate
    tuning_rate: Rate
    tuning_epochs: Epochs


class Scratching(Placed):
    scratch_epochs: Epochs
    mirror: bool


class Training(Scratching, Pretraining):
    """For any regime."""


class Study(Training, Splitting, Encoding, Fetching):
    weights: OptionalPath
    sizes: int = Field(ge=1, le=12)
    repeats: int = Field(ge=1, le=100)
