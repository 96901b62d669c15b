"""The settings of training and of its statistics."""

from pydantic import Field

from convbook.pipeline.section import Rate, Section


class Optimiser(Section):
    learning_rate: Rate
    batch_size: int = Field(ge=1, le=2048)


class Statistics(Section):
    confidence: float = Field(ge=0.5, le=0.999)
    resamples: int = Field(ge=100, le=100_000)
