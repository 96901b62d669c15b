"""A results folder, read without the store."""

from dataclasses import dataclass
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline import disk, view
from convbook.pipeline.recipe import Recipe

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
        records = view.records_or_refuse(path)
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


def _lies_in(folder: Path, name: str) -> bool:
    """A folder may come from anyone, and must not put another of your files on the page."""
    file = folder / name
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())
