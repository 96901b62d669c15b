"""The whole config. Each subject's settings.py has the types and ranges of its sections."""

from typing import Annotated

from pydantic import AfterValidator, Field

from convbook.cnn.settings import Cnn
from convbook.digits.settings import Digits
from convbook.duck.settings import Duck, KernelLearning, Marking, OwnPicture
from convbook.kernels.settings import Kernels
from convbook.pipeline.section import Blank, Device, FromHome, OptionalPath, Section
from convbook.study.settings import Study
from convbook.training.settings import Statistics
from convbook.transfer.settings import Fading, Transfer


def _plain_folder(path: str) -> str:
    if not path or set(path) & set("{}<>"):
        raise ValueError("name a folder without { } < or >, which Snakemake reads as patterns")
    return path


class Chapters(Section):
    """The settings that the chapters' report rests on."""

    seeds: int = Field(ge=1, le=10_000)
    seeds_per_job: int = Field(ge=1, le=1000)
    device: Device
    statistics: Statistics
    digits: Digits
    kernels: Kernels
    cnn: Cnn
    transfer: Transfer
    fading: Fading
    duck: Duck
    kernel_learning: KernelLearning
    marking: Marking


class Config(Chapters):
    results: Annotated[str, FromHome, AfterValidator(_plain_folder)]
    store_limit_gb: float = Field(default=2, ge=0)
    bit_depth: Annotated[Annotated[int, Field(ge=8, le=16)] | None, Blank]
    picture: OptionalPath
    mask: OptionalPath
    own_picture: OwnPicture
    images: OptionalPath
    labels: OptionalPath = None
    label_column: Annotated[str | None, Blank] = None
    study: Study
