"""Keep no result that rests on anything but its recipe."""

import inspect
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from convbook.errors import UserError
from convbook.pipeline.places import HOME, PROJECT
from convbook.pipeline.recipe import Recipe
from convbook.pipeline.userfiles import paths_in


def check_copy(sources: str) -> None:
    """Without its build's copy of the code, Python would fall back on the installed one."""
    if not (Path(sources).exists() and PROJECT.samefile(sources)):
        raise UserError("this job's copy of the code is gone; run again")


@contextmanager
def reading_only(values: Iterable[object]) -> Iterator[None]:
    """Refuse a file that the code opens by a relative path, unless it is among these settings."""
    opened: set[str] = set()

    def note(event: str, arguments: tuple) -> None:
        if event == "open" and isinstance(arguments[0], str | Path) and "r" in (arguments[1] or ""):
            opened.add(os.fspath(arguments[0]))

    sys.addaudithook(note)
    yield
    for path in set(map(Path, opened)) - set(map(Path, paths_in(values))):
        # Numba reads the source of what it compiles, which is in the recipe already.
        known = path.is_absolute() or path.is_relative_to(HOME) or path.suffix == ".py"
        if not known and path.is_file():
            raise UserError(
                f"a change to {path} would go unseen. Put it beside the module that reads it, and "
                f'open it as Path(__file__).with_name("{path.name}")'
            )


def check_modules(recipe: Recipe) -> None:
    for module in filter(inspect.ismodule, list(sys.modules.values())):
        path = Path(vars(module).get("__file__") or "")
        if path.is_relative_to(PROJECT):
            name = path.relative_to(PROJECT).as_posix()
            if name not in recipe.code:
                raise UserError(
                    f"{recipe.script} loads {name} without an import statement; add one"
                )


def check_packages(recipe: Recipe) -> None:
    for package, planned in recipe.software.items():
        try:
            if version(package) != planned:
                raise UserError(f"{package} changed during the build; run again")
        except PackageNotFoundError:  # Python itself, or a module from no package
            continue
