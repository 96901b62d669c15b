"""Run one rule's script: load its inputs, call its `main`, and save what that returns.

`main` takes the rule's inputs and settings by name, each as the type that it is annotated with.
It returns a dataclass with a field for each of the rule's outputs, or a dict of figures.
"""

import gc
import inspect
import json
import os
import runpy
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter

from convbook.errors import UserError
from convbook.pipeline import disk, files, guards
from convbook.pipeline.places import PROJECT, STORE
from convbook.pipeline.recipe import RECORD, Recipe, Record
from convbook.pipeline.results import Made, Results, name_of
from convbook.pipeline.userfiles import unchanged
from convbook.pipeline.widths import NARROW, drawing_narrow

# Importing torch makes a million objects that are never garbage. Searching them at Python's usual
# pace, after every 700 new ones, takes a third of a job's start.
SELDOM = 200_000


def run(
    recipe: Recipe, values: dict[str, Any], earlier: dict[str, list[str]], threads: int
) -> None:
    main = runpy.run_path(str(PROJECT / recipe.script))["main"]
    arguments = _arguments(main, recipe, values, recipe.inputs | earlier, threads)
    with unchanged(arguments.values()), guards.reading_only(arguments.values()):
        result = main(**arguments)
        narrow = _drawn_narrow(main, arguments) if _draws(recipe) else {}
    guards.check_modules(recipe)
    guards.check_packages(recipe)
    _save(result, narrow, recipe)


def _draws(recipe: Recipe) -> bool:
    return any(path.endswith(NARROW) for path in recipe.writes)


def _drawn_narrow(main: Callable, arguments: dict[str, Any]) -> dict[str, object]:
    drawing_narrow.set(True)
    return _parts(main(**arguments))


def _parts(result: object) -> dict[str, object]:
    return result if isinstance(result, dict) else vars(result)


def _arguments(
    main: Callable,
    recipe: Recipe,
    values: dict[str, Any],
    inputs: dict[str, list[str]],
    threads: int,
) -> dict[str, Any]:
    kinds = {name: given.annotation for name, given in inspect.signature(main).parameters.items()}
    if "threads" in kinds:
        values = values | {"threads": threads}
    for name in sorted((values.keys() | inputs.keys()) ^ kinds.keys()):
        fault = "needs" if name in kinds else "does not take"
        remedy = "give it" if name in kinds else "remove it"
        raise UserError(f"{recipe.script} {fault} {name}; {remedy} in the rule {recipe.rule}")
    arguments = {name: TypeAdapter(kinds[name]).validate_python(v) for name, v in values.items()}
    return arguments | {name: _load(entries, kinds[name]) for name, entries in inputs.items()}


def _load(entries: list[str], kind: Any) -> Any:
    made = [Made.stored_in(STORE / entry) for entry in entries]
    if kind is Results:
        return Results(made)
    if get_origin(kind) is list:
        return [one.load(*get_args(kind)) for one in made]
    [one] = made
    return one.load(kind)


def _save(result: object, narrow: dict[str, object], recipe: Recipe) -> None:
    """Write every file aside first. Once all are in place, Snakemake takes the job for done."""
    parts = _parts(result)
    for name in sorted(parts.keys() ^ recipe.outputs.keys()):
        raise UserError(
            f"{name} must be both an output of {recipe.rule} and in what its script returns"
        )
    folder = STORE / recipe.entry
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as aside:
        for name, paths in recipe.outputs.items():
            for path in paths:
                Path(aside, path).parent.mkdir(parents=True, exist_ok=True)
                content = narrow[name] if path.endswith(NARROW) else parts[name]
                try:
                    files.save(content, Path(aside, path))
                except OSError as error:
                    raise OSError(error.errno, error.strerror, str(folder / path)) from error
        digests = {path: disk.file_digest(Path(aside, path)) for path in recipe.writes}
        record = Record(recipe=recipe, kind=name_of(type(result)), digests=digests)
        disk.write(folder / RECORD, record.model_dump_json(indent=1))
        for path in recipe.writes:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            Path(aside, path).replace(folder / path)


def _as_in_the_project(message: str) -> str:
    """A job runs from a copy of the code, and nobody should be sent to edit that."""
    return message.replace(f"{PROJECT}/", "").rstrip()


if __name__ == "__main__":
    gc.set_threshold(SELDOM)
    order = json.loads(Path(sys.argv[1]).read_bytes())
    try:
        guards.check_copy(order["sources"])
        run(Recipe(**order["recipe"]), order["values"], order["earlier"], int(sys.argv[2]))
    except (UserError, OSError) as error:
        sys.exit(_as_in_the_project(f"convbook: {error}"))
    except KeyboardInterrupt:
        os._exit(130)  # the shell's code for Ctrl-C; sys.exit would wait for every thread
    except Exception:
        sys.exit(_as_in_the_project(traceback.format_exc()))
    gc.freeze()  # or Python would search them all once more, on its way out
