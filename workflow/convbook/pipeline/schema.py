"""The type and range of every setting. The defaults are in config/config.yaml."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _blank_is_none(value: Any) -> Any:
    return None if value in ("", "~", "null") else value


def _ascending(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("a value is listed twice; remove it (decimals take a point, not a comma)")
    return sorted(values)


def _plain_folder(path: str) -> str:
    if not path or set(path) & set("{}<>"):
        raise ValueError("name a folder without { } < or >, which Snakemake reads as patterns")
    return path


Levels = (Field(min_length=1, max_length=24), AfterValidator(_ascending))
Rate = Annotated[float, Field(gt=0, le=1e6)]
Rates = Annotated[list[Rate], *Levels]
Share = Annotated[float, Field(ge=0, le=1)]
SplitShare = Annotated[float, Field(ge=0.05, le=0.45)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Steps = Annotated[int, Field(ge=1, le=1_000_000)]
Epochs = Annotated[int, Field(ge=1, le=10_000)]
Device = Literal["cpu", "cuda", "auto"]
OptionalPath = Annotated[str | None, BeforeValidator(_blank_is_none)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Statistics(Section):
    confidence: float = Field(ge=0.5, le=0.999)
    resamples: int = Field(ge=100, le=100_000)


class Digits(Section):
    test_share: float = Field(ge=0.01, le=0.99)
    split_seed: Seed


class Kernels(Section):
    image: int = Field(ge=0, le=1796)


class Cnn(Section):
    widths: list[Annotated[int, Field(ge=1, le=128)]] = Field(min_length=2, max_length=2)
    dropout: float = Field(ge=0, le=0.95)
    learning_rate: Rate
    epochs: Epochs
    batch_size: int = Field(ge=1, le=2048)
    seed: Seed


class Transfer(Section):
    sizes: Annotated[list[Annotated[int, Field(ge=5, le=448)]], *Levels]
    steps: Steps
    head_steps: int = Field(ge=0, le=1_000_000)
    tuning_rate: Rate
    curve_size: int = Field(ge=5, le=448)


class Fading(Section):
    shuffled: Annotated[list[Share], *Levels]
    sizes: Annotated[list[Annotated[int, Field(ge=5, le=224)]], *Levels]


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
    step_sizes: Rates
    cutoff_shares: Rates
    steps: Steps
    loss_goal: Rate
    weight_goal: Rate
    seed: Seed


class Marking(Section):
    step_sizes: Rates
    usual_step_size: Rate
    starts: int = Field(ge=1, le=1000)
    steps: Steps
    learned_share: float = Field(gt=0, le=1)

    @model_validator(mode="after")
    def _usual_is_run(self) -> Self:
        self.step_sizes = sorted({*self.step_sizes, self.usual_step_size})
        return self


class OwnPicture(Section):
    size: int = Field(ge=8, le=128)
    cutoff_shares: Rates


class Study(Section):
    backbone: str = Field(min_length=1)
    weights: OptionalPath
    image_size: int = Field(ge=32, le=512)
    device: Device
    group_by_subfolder: bool
    test_share: SplitShare
    val_share: SplitShare
    sizes: int = Field(ge=1, le=12)
    repeats: int = Field(ge=1, le=100)
    head_penalty: Rate
    tuned_blocks: int = Field(ge=1, le=100)
    tuning_rate: Rate
    tuning_epochs: Epochs
    scratch_size: int = Field(ge=16, le=128)
    scratch_epochs: Epochs
    mirror: bool


class Config(Section):
    results: Annotated[str, AfterValidator(_plain_folder)]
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
    bit_depth: Annotated[Annotated[int, Field(ge=8, le=16)] | None, BeforeValidator(_blank_is_none)]
    picture: OptionalPath
    mask: OptionalPath
    own_picture: OwnPicture
    images: OptionalPath
    study: Study
