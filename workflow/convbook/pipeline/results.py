"""Read what jobs made, as the types that their scripts returned."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

from convbook.errors import UserError
from convbook.pipeline import files
from convbook.pipeline.recipe import RECORD, Record

Result = TypeVar("Result")


def name_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


class Made(NamedTuple):
    """One job's files."""

    folder: Path
    record: Record

    @classmethod
    def stored_in(cls, folder: Path) -> "Made":
        return cls(folder, Record.model_validate_json((folder / RECORD).read_bytes()))

    def load(self, kind: type[Result]) -> Result:
        recipe = self.record.recipe
        if self.record.kind != name_of(kind):
            raise UserError(f"{recipe.rule} makes {self.record.kind}, not {name_of(kind)}")
        fields = get_type_hints(kind, include_extras=True).items()
        paths = {name: self.folder / paths[0] for name, paths in recipe.outputs.items()}
        return kind(**{name: files.load(paths[name], field) for name, field in fields})


class Results:
    """Several jobs' results, found by type and loaded once: `results[Marking]`."""

    def __init__(self, made: Iterable[Made]) -> None:
        self.made = list(made)
        self._loaded: dict[type, Any] = {}
        kinds = [one.record.kind for one in self.made if one.record.kind != name_of(dict)]
        stems = [stem for one in self.made for stem in {Path(p).stem for p in one.record.digests}]
        for name, count in Counter(kinds + stems).items():
            if count > 1:
                raise UserError(f"two rules make something called {name}; rename one")

    def __contains__(self, kind: type) -> bool:
        return any(one.record.kind == name_of(kind) for one in self.made)

    def __getitem__(self, kind: type[Result]) -> Result:
        if kind not in self:
            raise UserError(f"no rule before this one makes {name_of(kind)}")
        if kind not in self._loaded:
            [one] = (one for one in self.made if one.record.kind == name_of(kind))
            self._loaded[kind] = one.load(kind)
        return self._loaded[kind]

    @property
    def paths(self) -> list[Path]:
        return [one.folder / path for one in self.made for path in one.record.digests]

    def file(self, stem: str) -> Any:
        """A table or a JSON file by its name alone, as config/published.yaml refers to it."""
        for path in self.paths:
            if path.stem == stem:
                return files.load(path, Any)
        raise UserError(f"no rule before this one makes a file called {stem}")
