"""The settings of training and of its statistics."""

import math
from typing import Annotated, Literal

from pydantic import Field

from convbook.pipeline.section import AnyCase, Rate, Section

# torch's defaults
ADAM_MEMORY, ADAM_EPSILON, ADAMW_DECAY = 0.999, 1e-8, 0.01


class Optimiser(Section):
    optimiser: Annotated[Literal["adam", "adamw", "sgd"], AnyCase] = "adam"
    learning_rate: Rate
    momentum: float = Field(default=0.9, ge=0, le=0.999)
    batch_size: int = Field(ge=1, le=2048)

    @property
    def decay(self) -> float:
        return ADAMW_DECAY if self.optimiser == "adamw" else 0.0

    def steps_in(self, epochs: int, examples: int) -> int:
        return epochs * math.ceil(examples / self.batch_size)


class Statistics(Section):
    confidence: float = Field(ge=0.5, le=0.999)
    resamples: int = Field(ge=100, le=100_000)
