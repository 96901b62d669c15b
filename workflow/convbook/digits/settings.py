"""The section `digits` of the config."""

from pydantic import Field

from convbook.pipeline.section import Section, Seed


class Digits(Section):
    test_share: float = Field(ge=0.01, le=0.99)
    split_seed: Seed
