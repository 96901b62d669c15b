"""Read a results folder, and nothing outside it."""

import os
import textwrap
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pydantic import BaseModel

from convbook.browsing.catalogue import Catalogue, Figure, read_table
from convbook.cnn.results import SingleRun
from convbook.cnn.settings import Cnn
from convbook.digits.results import Dataset, Split
from convbook.errors import UserError
from convbook.pipeline import disk, view
from convbook.pipeline.recipe import Record
from convbook.pipeline.results import Made, name_of
from convbook.training.task import Labelled, Task

if TYPE_CHECKING:  # torch takes seconds to import, and the tables and figures do without it
    from torch import Tensor, nn

MADE: dict[type, str] = {SingleRun: "trained net", Split: "test images", Dataset: "images"}
LISTED = textwrap.TextWrapper(initial_indent="  ", subsequent_indent="    ")

Result = TypeVar("Result")
Settings = TypeVar("Settings", bound=BaseModel)


class Images(NamedTuple):
    images: "Tensor"  # (image, 1, row, column), from 0 to 1
    labels: "Tensor"  # places in `classes`

    @classmethod
    def of(cls, examples: Labelled) -> "Images":
        import torch

        return cls(torch.tensor(examples.inputs), torch.tensor(examples.labels))

    def __repr__(self) -> str:
        return f"Images(images: {tuple(self.images.shape)}, labels: {tuple(self.labels.shape)})"


class ResultsFolder:
    """What a build left: `tables`, `figures`, `net`, `train`, `test` and `classes`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._records = view.records_or_refuse(folder)
        self._behind = view.behind([record.recipe for record in self._records.values()])
        tables = [*folder.glob("tables/*.csv"), *folder.glob("*.csv")]  # a study's lie on top
        figures = folder.glob("figures/*.png")
        self.tables = Catalogue("table", tables, lambda path: read_table(self._current(path)))
        self.figures = Catalogue("figure", figures, lambda path: Figure(self._current(path)))

    @cached_property
    def net(self) -> "nn.Sequential":
        """The CNN of the chapter's single run, in eval mode."""
        from convbook.browsing.net import trained_net

        run = self.load(SingleRun)
        return trained_net(run, self.settings(SingleRun, "cnn", Cnn), self._task.test)

    @cached_property
    def train(self) -> Images:
        return Images.of(self._task.train)

    @cached_property
    def test(self) -> Images:
        return Images.of(self._task.test)

    @cached_property
    def classes(self) -> list[str]:
        return self.load(Dataset).examples.classes.tolist()

    @cached_property
    def _task(self) -> Task:
        rows = self.load(Split).rows
        return self.load(Dataset).examples.task(rows.train, rows.test)

    def load(self, kind: type[Result]) -> Result:
        """One rule's result, as the type that its script returned."""
        record = self._record(kind)
        for path, digest in record.digests.items():
            if disk.file_digest(self.folder / path) != digest:
                raise UserError(
                    f"{self.folder / path} is missing or changed; build, and load again"
                )
        return Made(self.folder, record).load(kind)

    def settings(self, made: type, section: str, kind: type[Settings]) -> Settings:
        """A section of the config, as the rule that made some result was given it."""
        given = self._record(made).recipe.settings
        return kind(**{name: given[f"{section}.{name}"] for name in kind.model_fields})

    def _record(self, kind: type) -> Record:
        record = self._maker_of(kind)
        if record is None:
            raise self._lacking(kind)
        self._check(record)
        return record

    def _current(self, path: Path) -> Path:
        for record in self._records.values():
            if path.relative_to(self.folder).as_posix() in view.files_shown(record):
                self._check(record)
        return path

    def _check(self, record: Record) -> None:
        """Building one stage can replace the images, and leave a net that never saw them."""
        if record.recipe.step in self._behind:
            raise UserError(
                f"in {self.folder}, the result of {record.recipe.step} was made from other results "
                f"than those now beside it; build everything again"
            )

    def _maker_of(self, kind: type) -> Record | None:
        return next((one for one in self._records.values() if one.kind == name_of(kind)), None)

    def _lacking(self, kind: type) -> UserError:
        if self._is_study:
            return UserError(f"{self.folder} is a study, and has only a model: {self._model_call}")
        return UserError(
            f"{self.folder} holds no {MADE.get(kind, kind.__name__)}; "
            f"a build of the target report makes all the chapters' results"
        )

    @property
    def _is_study(self) -> bool:
        return (self.folder / "model" / "model.json").exists()

    @property
    def _model_call(self) -> str:
        return f"convbook.load_model({str(self.folder / 'model')!r})"

    def __repr__(self) -> str:
        parts = [repr(self.tables), repr(self.figures)]
        if self._maker_of(SingleRun):
            parts.append("net: the trained CNN")
        if self._maker_of(Split):
            parts.append("train, test: its images and labels; classes: their names")
        lines = list(map(LISTED.fill, parts))
        if self._is_study:
            lines.append(f"  for its model: {self._model_call}")
        return "\n".join([f"Results in {self.folder}", *lines])


def load_results(folder: str | os.PathLike = "results") -> ResultsFolder:
    """The tables, figures, trained net and images in a results folder, or in a copy of one."""
    path = Path(folder).expanduser().resolve()
    if not path.is_dir():
        raise UserError(f"there is no folder {path}")
    return ResultsFolder(path)
