"""What the rules share: how a job is started, and how a user's mistake stops the run."""

import json
import os
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from convbook.basics import Settings, UserError
from convbook.pipeline import fingerprint
from convbook.pipeline.places import CACHE, LIBRARY, PROJECT, SCRIPTS

# By default glibc returns each step's tensors to the kernel and faults them back in at the next.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": "33000000", "MALLOC_TRIM_THRESHOLD_": "500000000"}

# Snakemake's `script:` fails when the interpreter's path has a space.
RUN = "{sys.executable:q} -P -u -m convbook.pipeline.job {params.call:q} 2>&1 | tee {log:q}"


def script(name: str, also: Sequence[Path] = (), /, **settings: Any) -> dict[str, Callable]:
    """The params of a rule that RUNs workflow/scripts/<name>.py with these settings.

    A setting that is a Path counts by its content, as do the further sources in `also`. One that
    is a function is called only when the rule is needed.
    """
    path = SCRIPTS / f"{name}.py"

    @cache
    def values() -> dict[str, Any]:
        with refusing():
            return {key: value() if callable(value) else value for key, value in settings.items()}

    @cache
    def code() -> dict[str, Any]:
        own = fingerprint.with_library([path, *(f for f in also if f.suffix == ".qmd")])
        runner = fingerprint.with_library([LIBRARY / "pipeline" / "job.py"])
        sources = fingerprint.digest([*own, *runner, *also])
        return {"sources": sources, "packages": fingerprint.packages(own)}

    def recipe(wildcards: Any) -> dict[str, Any]:
        files = {k: fingerprint.digest([v]) for k, v in values().items() if isinstance(v, Path)}
        return values() | files | code()

    # Snakemake compares `recipe` between runs, and ignores `call`, which is derived from files.
    def call(wildcards: Any, input: Any, output: Any, threads: int) -> str:
        given = {**values(), **dict(wildcards.items()), "threads": threads, "code": code()}
        job = dict(inputs=dict(input.items()), values=given, outputs=dict(output.items()))
        return json.dumps(dict(script=path, **job), default=str)

    return {"recipe": recipe, "call": call}


def page(source: str, settings: Settings, **context: Any) -> dict[str, Callable]:
    """The params of a rule that renders report/<source>."""
    kinds = (".qmd", ".yml", ".css", ".js")
    sources = sorted(f for f in (PROJECT / "report").rglob("[!.]*") if f.suffix in kinds)
    packages = sorted({"snakemake"}.union(*fingerprint.PACKAGES.values()))
    context = {
        "settings": settings,
        "versions": {p: fingerprint.version(p) for p in packages},
        **context,
    }
    return script("render_page", sources, source=source, context=context)


def prepare_jobs() -> None:
    """Set the environment that every job inherits."""
    os.environ.update(KEEP_MEMORY, MPLBACKEND="agg", NUMBA_CACHE_DIR=str(CACHE / "numba"))
    if LIBRARY.parent.name == "workflow":  # a checkout runs its own library, whatever is installed
        paths = [str(LIBRARY.parent), os.environ.get("PYTHONPATH", "")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def records_began() -> str:
    """An input for the rules that have no other, dated when Snakemake's records began.

    Snakemake takes results that it has no record of for current. This makes them outdated.
    """
    path = Path(".snakemake/records-began")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.touch()
    return str(path)


def existing_file(key: str, path: str) -> Path:
    if not Path(path).is_file():
        raise UserError(f"setting {key}: there is no file {path}; check the path")
    return Path(path)


def check_apart(images: str, results: str) -> None:
    if Path(results).resolve().is_relative_to(Path(images).resolve()):
        raise UserError(
            f"the results would lie inside {images}, which is only read; run from another folder"
        )


def needs(target: str, option: str) -> Callable:
    """The input of a target that was asked for without its setting."""

    def refuse(wildcards: Any) -> None:
        with refusing():
            raise UserError(f"the target {target} needs {option}")

    return refuse


def invocation(files: Sequence[Path], arguments: Sequence[str]) -> list[str]:
    """The words before and after the target in a command that repeats this run."""
    options = ["--cores", "4"]
    options += ["--configfile", *map(os.path.relpath, files)] if files else []
    options += ["--config", *arguments] if arguments else []
    return ["snakemake" if PROJECT.samefile(".") else "convbook run", shlex.join(options)]


@contextmanager
def refusing() -> Iterator[None]:
    """Stop before any job, with one line. Snakemake would wrap an exception in a traceback."""
    try:
        yield
    except (UserError, OSError) as error:
        print(f"convbook: {error}", file=sys.stderr, flush=True)
        os._exit(1)


def gpu(device: str) -> dict[str, int]:
    """A training rule's resources. A cluster gives a job a GPU only if it asks."""
    return {"gpu": 1} if device == "cuda" else {}


def figures(*names: str) -> dict[str, list[str]]:
    """A rule's outputs for these figures: SVG for the page, PNG for slides."""
    return {name: [f"<results>/figures/{name}.{kind}" for kind in ("png", "svg")] for name in names}


def products(*rules: Any) -> list[str]:
    """Every output of these rules. A deleted file is rebuilt only if a target lists it."""
    return [path for rule in rules for path in rule.output]
