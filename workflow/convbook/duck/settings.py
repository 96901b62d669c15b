"""The sections `duck`, `kernel_learning`, `marking` and `own_picture` of the config."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from convbook.pipeline.section import (
    MOST_LEVELS,
    Ascending,
    OptionalPath,
    Rate,
    Rates,
    Section,
    Seed,
    Share,
    Steps,
)

SHORTEST, LONGEST = 8, 128  # sides of a picture: room for a 7×7 field, and minutes of training


class Shades(Section):
    sky: Share
    water: Share
    body: Share
    beak: Share
    eye: Share


class Duck(Section):
    drawing: OptionalPath
    shades: Shades


class KernelLearning(Section):
    step_sizes: Annotated[list[Rate], Field(max_length=MOST_LEVELS), Ascending]
    cutoff_shares: Rates
    steps: Steps
    loss_goal: Rate
    weight_goal: Rate
    seed: Seed


class Marking(Section):
    step_sizes: Annotated[list[Rate], Field(min_length=1, max_length=MOST_LEVELS + 1), Ascending]
    usual_step_size: Rate
    starts: int = Field(ge=1, le=1000)
    steps: Steps
    learned_share: float = Field(gt=0, le=1)

    @model_validator(mode="after")
    def _usual_is_run(self) -> Self:
        self.step_sizes = sorted({*self.step_sizes, self.usual_step_size})
        if len(self.step_sizes) > MOST_LEVELS + 1:
            raise ValueError(f"list at most {MOST_LEVELS} step sizes besides the usual one")
        return self


class OwnPicture(Section):
    size: int = Field(ge=SHORTEST, le=LONGEST)
    cutoff_shares: Rates
