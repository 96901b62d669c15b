"""The section `digits` of the config."""

from pydantic import Field

from convbook.pipeline.section import OptionalPath, Section, Seed

SMALLEST_SIDE = 8  # the digits' own; two poolings leave 2×2 of it
MOST_EXAMPLES = 100_000


class Digits(Section):
    dataset: OptionalPath = None
    examples: int = Field(default=2000, ge=8, le=MOST_EXAMPLES)
    side: int = Field(default=28, ge=SMALLEST_SIDE, le=64)
    test_share: float = Field(ge=0.01, le=0.99)
    split_seed: Seed
