"""A folder's tables or figures, by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import pandas as pd
from PIL import Image

from convbook.errors import UserError

Item = TypeVar("Item")

NAMES = ("path", "label", "predicted", "suggested")  # columns in which a study's 007 is not 7
DENSITY = 2  # a figure is saved with about this many pixels for each of a page's


class Missing(UserError, KeyError):
    """A KeyError, as a mapping must raise, that does not put its message in quotes."""

    __str__ = UserError.__str__


class Catalogue(Mapping[str, Item]):
    """A file is read each time that it is asked for, so changing a data frame spoils nothing."""

    def __init__(self, kind: str, paths: Iterable[Path], read: Callable[[Path], Item]) -> None:
        self._kind = kind
        self._paths = {path.stem: path for path in sorted(paths)}
        self._read = read

    def __getitem__(self, name: str) -> Item:
        if name in self._paths:
            return self._read(self._paths[name])
        near = get_close_matches(str(name), self._paths, n=1)
        advice = f"did you mean {near[0]!r}?" if near else f"the folder has {self}"
        raise Missing(f"there is no {self._kind} {name!r}; {advice}")

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return f"{self._kind}s: {', '.join(self)}" if self else f"no {self._kind}s"

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)


def read_table(path: Path) -> pd.DataFrame:
    """Only an empty cell is missing: a class may be called NA."""
    of_a_study = path.parent.name != "tables"
    as_text = dict.fromkeys(NAMES, str) if of_a_study else None
    try:
        return pd.read_csv(path, dtype=as_text, keep_default_na=False, na_values=[""])
    except ValueError as error:
        raise UserError(f"{path} is not a table ({str(error).strip()})") from None


@dataclass(frozen=True)
class Figure:
    """It shows itself in a notebook: as PNG, since Jupyter hides an untrusted notebook's SVG."""

    png: Path

    @property
    def svg(self) -> Path:
        return self.png.with_suffix(".svg")

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        with Image.open(self.png) as image:
            return self.png.read_bytes(), {"width": image.width // DENSITY}
