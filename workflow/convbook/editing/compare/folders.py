"""A results folder, read without the store."""

from dataclasses import dataclass
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline import disk, view
from convbook.pipeline.recipe import Recipe, step_of

OWN_DATA = {"picture": "a picture", "study": "a study"}  # by shelf


@dataclass(frozen=True)
class Folder:
    path: Path
    recipes: dict[str, Recipe]  # by step
    files: dict[str, Path]  # those that its jobs made and that are still there
    edited: list[str]  # those that have changed since

    @classmethod
    def read(cls, path: Path) -> "Folder":
        if not path.is_dir():
            raise UserError(f"there is no folder {path}; name two results folders")
        records = view.records(path)
        if not records:
            raise UserError(f"{path} is not a results folder: {_advice(path)}")
        digests = {}
        for _, record in sorted(records.items()):
            digests.update(view.files_shown(record))
        files = {name: path / name for name in digests if _lies_in(path, name)}
        edited = [name for name, file in files.items() if disk.file_digest(file) != digests[name]]
        recipes = {step: record.recipe for step, record in sorted(records.items())}
        return cls(path, recipes, files, edited)

    @property
    def kind(self) -> str:
        shelf = next(iter(self.recipes.values())).shelf
        return OWN_DATA.get(shelf, "the chapters")

    @property
    def rules(self) -> set[str]:
        return {recipe.rule for recipe in self.recipes.values()}

    def behind(self) -> set[str]:
        """The steps that were made from other results than those now beside them."""
        behind: set[str] = set()

        def is_replaced(entry: str) -> bool:
            shown = self.recipes.get(step_of(entry))
            return shown is not None and (shown.entry != entry or shown.step in behind)

        while True:
            found = {step for step, one in self.recipes.items() if any(map(is_replaced, one.reads))}
            if found == behind:
                return behind
            behind = found


def _lies_in(folder: Path, name: str) -> bool:
    """A folder may come from anyone, and must not put another of your files on the page."""
    file = folder / name
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())


def _advice(path: Path) -> str:
    if any(path.glob("recipes/*.json")):
        return "its recipes/ cannot be read; build it again"
    below = [*path.glob("*/recipes"), *path.glob("*/*/recipes")]
    return f"did you mean {min(below).parent}?" if below else "it has no recipes/"
