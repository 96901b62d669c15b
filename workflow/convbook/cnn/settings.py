"""The section `cnn` of the config, in the parts that different rules use."""

from typing import Annotated

from pydantic import Field

from convbook.pipeline.section import Epochs, Section, Seed
from convbook.training.settings import Optimiser


class Layers(Section):
    widths: list[Annotated[int, Field(ge=1, le=128)]] = Field(min_length=1, max_length=8)
    dropout: float = Field(ge=0, le=0.95)


class Training(Optimiser, Layers):
    """For runs of a given number of steps."""


class InEpochs(Training):
    epochs: Epochs


class Cnn(InEpochs):
    seed: Seed
