"""Label images with an exported model. Format 2 needs ONNX Runtime, and no torch."""

import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

import numpy as np
from PIL import Image
from pydantic import TypeAdapter

from convbook.depth import Scales
from convbook.errors import UserError
from convbook.images import Unreadable, from_memory, read_image, square
from convbook.pipeline.userfiles import visible_files
from convbook.study.model.card import FORMAT_VERSION, Card
from convbook.study.model.runtime import session
from convbook.study.threads import in_order

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = str | os.PathLike | Image.Image | np.ndarray
FILES_AT_ONCE = 16  # for one thread


class Prediction(NamedTuple):
    path: str  # empty for an image that was given in memory
    label: str
    confidence: float
    familiar: bool  # false if it is unlike all the training images
    fault: str  # what kept the file from being read, if anything did


class Answer(NamedTuple):
    probabilities: np.ndarray
    familiar: bool


class Format(Protocol):
    classes: list[str]
    size: int
    scales: Scales

    def read(self, path: Path) -> Image.Image: ...

    def answer(self, pixels: list[np.ndarray]) -> list[Answer]: ...


class Format2:
    def __init__(self, card: Card, graph: bytes) -> None:
        self.classes = card.classes
        self.size = card.preprocessing.size
        self.scales = card.preprocessing.scales
        self.session = session(graph)

    def read(self, path: Path) -> Image.Image:
        return read_image(path, self.scales)

    def answer(self, pixels: list[np.ndarray]) -> list[Answer]:
        """One at a time, which keeps within a core's cache."""
        wanted = ["probabilities", "familiar"]
        found = (self.session.run(wanted, {"pixels": one[None]}) for one in pixels)
        return [Answer(probabilities[0], bool(familiar[0])) for probabilities, familiar in found]


class Model:
    def __init__(self, stored: Format, threads: int | None = None) -> None:
        self.stored = stored
        self.classes = stored.classes
        self.threads = threads or os.cpu_count() or 1

    def predict(self, images: Source | Iterable[Source]) -> "pd.DataFrame":
        """A row for each image: path, label, confidence, familiar, fault.

        Takes files, folders, Pillow images or arrays; one, or several.
        """
        import pandas as pd  # the command does without it

        is_one = isinstance(images, Source) and getattr(images, "ndim", 0) < 4
        sources = [images] if is_one else list(images)  # type: ignore[arg-type]
        return pd.DataFrame(self.each(sources), columns=Prediction._fields)  # type: ignore[arg-type]

    def each(self, sources: Sequence[Source]) -> Iterator[Prediction]:
        images = [image for source in sources for image in _files_of(source)]
        step = max(1, min(FILES_AT_ONCE, math.ceil(len(images) / self.threads)))
        batches = (images[start : start + step] for start in range(0, len(images), step))
        for predictions in in_order(self._label, batches, self.threads):
            yield from predictions

    def _label(self, images: list[Path | Image.Image | np.ndarray]) -> list[Prediction]:
        pixels = {}
        found = []
        for place, image in enumerate(images):
            fault = ""
            try:
                pixels[place] = square(self._read(image), self.stored.size)
            except (Unreadable, UserError) as reason:
                fault = str(reason)
            path = str(image) if isinstance(image, Path) else ""
            found.append(Prediction(path, "", math.nan, False, fault))
        answers = self.stored.answer(list(pixels.values())) if pixels else []
        for place, (probabilities, familiar) in zip(pixels, answers, strict=True):
            label = self.classes[probabilities.argmax()]
            sure = float(probabilities.max())
            found[place] = found[place]._replace(label=label, confidence=sure, familiar=familiar)
        return found

    def _read(self, image: Path | Image.Image | np.ndarray) -> Image.Image:
        if isinstance(image, Path):
            return self.stored.read(image)
        return from_memory(image, self.stored.scales)


def _files_of(source: Source) -> list[Path | Image.Image | np.ndarray]:
    if isinstance(source, Image.Image):
        source.load()  # here, since a file must not be read by two threads at once
    if isinstance(source, Image.Image | np.ndarray):
        return [source]
    path = Path(source)
    if not path.exists():
        raise UserError(f"there is no file or folder {path}")
    return [path / name for name in visible_files(path)] if path.is_dir() else [path]


def load_model(folder: str | os.PathLike) -> Model:
    """The model in a study's model/ folder."""
    folder = Path(folder)
    try:
        written = json.loads((folder / "model.json").read_bytes())
        version = written["format_version"]
        if version == FORMAT_VERSION:
            card = TypeAdapter(Card).validate_python(written)
            return Model(Format2(card, (folder / "model.onnx").read_bytes()))
        if version == 1:
            from convbook.study.model.format_1 import Format1  # which waits for torch

            return Model(Format1(written, folder))
    except Exception as error:  # ONNX Runtime, torch and safetensors each raise their own
        cause = str(error).partition("\n")[0]
        raise UserError(f"{folder} is not the model/ folder of a study ({cause})") from None
    raise UserError(f"{folder} has model format {version}; upgrade convbook to read it")
