"""What every subject's settings are made of. Their defaults are in config/config.yaml.

A setting that came after the first release repeats its default in its type, because a user may
have kept their own config.yaml from before it.
"""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

Part = TypeVar("Part", bound="Section")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    def only(self, part: type[Part]) -> Part:
        """Just the settings that a rule uses, so that a change to another leaves it alone."""
        return part.model_construct(**{name: getattr(self, name) for name in part.model_fields})


def _blank_is_none(value: object) -> object:
    return None if value in ("", "~", "null") else value


def _ascending(values: list[float]) -> list[float]:
    if len(set(values)) < len(values):
        raise ValueError("a value is listed twice; remove it (decimals take a point, not a comma)")
    return sorted(values)


def _from_home(path: str | None) -> str | None:
    """The shell leaves a ~ alone in a config file, and in most settings."""
    return str(Path(path).expanduser()) if path and path.startswith("~/") else path


FromHome = AfterValidator(_from_home)
AnyCase = BeforeValidator(lambda name: name.lower() if isinstance(name, str) else name)
Blank = BeforeValidator(_blank_is_none)
Ascending = AfterValidator(_ascending)
MOST_LEVELS = 24  # of a setting that is swept; a figure can hold no more
Levels = Field(min_length=1, max_length=MOST_LEVELS)

Rate = Annotated[float, Field(gt=0, le=1e6)]
Rates = Annotated[list[Rate], Levels, Ascending]
Share = Annotated[float, Field(ge=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Steps = Annotated[int, Field(ge=1, le=1_000_000)]
Epochs = Annotated[int, Field(ge=1, le=10_000)]
Device = Annotated[Literal["cpu", "cuda", "auto"], AnyCase]
OptionalPath = Annotated[str | None, Blank, FromHome]
