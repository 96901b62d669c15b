"""The section `kernels` of the config."""

from pydantic import Field

from convbook.pipeline.section import Section


class Kernels(Section):
    image: int = Field(ge=0)
