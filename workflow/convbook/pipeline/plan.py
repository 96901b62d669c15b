"""Work out each job's recipe, and so its place in the store, before anything runs."""

import json
import os
import shlex
import sys
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, JsonValue
from pydantic_core import to_jsonable_python

from convbook.errors import UserError
from convbook.pipeline import disk, packages, store
from convbook.pipeline.places import HOME, STORE, locate
from convbook.pipeline.recipe import Recipe
from convbook.pipeline.sources import Sources
from convbook.pipeline.steps import Each, Earlier, Step, launcher
from convbook.pipeline.userfiles import UserFile, UserFolder

RUNNER = "workflow/convbook/pipeline/job.py"
# By default glibc returns each step's tensors to the kernel and faults them back in at the next.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": "33000000", "MALLOC_TRIM_THRESHOLD_": "500000000"}
JOB_VARIABLES = KEEP_MEMORY | {"MPLBACKEND": "agg"}
PYTHON_VARIABLE = "CONVBOOK_PYTHON"  # set by `convbook watch`, to its stand-in for Python


@dataclass(frozen=True)
class Job:
    step: Step
    recipe: Recipe
    values: dict[str, object]  # the settings as the script gets them

    @property
    def name(self) -> str:
        """The value of its rule's wildcard."""
        return Path(self.recipe.entry).name


class Plan:
    """The jobs that the targets need. Nothing is worked out for a rule that none of them needs."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps = list(steps)
        # The notes are good only for the Python, and the reader of meanings, that wrote them.
        reader = disk.file_digest(locate("workflow/convbook/pipeline/meaning.py"))
        self.sources = Sources(HOME / "notes" / f"{disk.digest(sys.version + reader)}.json")
        self.by_rule: dict[str, list[Job]] = {}
        self.by_name: dict[str, Job] = {}
        written = [
            (step.shelf, path) for step in self.steps for [path, *_] in step.outputs.values()
        ]
        for shelf, path in written:
            if written.count((shelf, path)) > 1:
                raise UserError(f"two rules make {path}; rename one")

    def jobs(self, step: Step) -> list[Job]:
        if step.rule not in self.by_rule:
            self.by_rule[step.rule] = list(self._plan(step))
            self.by_name |= {job.name: job for job in self.by_rule[step.rule]}
        return self.by_rule[step.rule]

    def with_ancestors(self, steps: Iterable[Step]) -> list[Step]:
        found = list(steps)
        for step in found:
            for needs in step.inputs.values():
                found += [other for other in needs.choose(step, self.steps) if other not in found]
        return [step for step in self.steps if step in found]

    def cut_short(self, steps: list[Step], until: Set[str], omit_from: Set[str]) -> list[Step]:
        """What Snakemake's options of these names leave of some steps and their ancestors."""
        steps = self.with_ancestors(steps)
        if until:
            steps = self.with_ancestors(step for step in steps if step.rule in until)
        return [
            step
            for step in steps
            if not any(ancestor.rule in omit_from for ancestor in self.with_ancestors([step]))
        ]

    def _plan(self, step: Step) -> Iterator[Job]:
        script = f"workflow/scripts/{step.script.name}.py"
        code = self.sources.code([script, RUNNER, *step.script.sources])
        software = packages.software(code.modules)
        inputs = {
            name: [job.recipe.entry for s in needs.choose(step, self.steps) for job in self.jobs(s)]
            for name, needs in step.inputs.items()
        }
        given = {name: v() if callable(v) else v for name, v in step.script.settings.items()}
        parts = next((value.values for value in given.values() if isinstance(value, Each)), [None])
        for part in parts:
            values = {
                name: part if isinstance(value, Each) else value
                for name, value in given.items()
                if not isinstance(value, Earlier)
            }
            recipe = Recipe(
                shelf=step.shelf,
                rule=step.rule,
                part=part,
                script=script,
                code=code.files,
                software=software.imported,
                beneath=software.beneath,
                settings=dict(_flat(values)),
                inputs=inputs,
                outputs=step.outputs,
            )
            yield Job(step, recipe, values)


def _flat(values: dict[str, object], prefix: str = "") -> Iterator[tuple[str, JsonValue]]:
    """Settings under dotted names, and users' files by their content alone."""
    for name, value in values.items():
        if isinstance(value, BaseModel | dict):
            yield from _flat(dict(value), f"{prefix}{name}.")
        elif isinstance(value, UserFile):
            yield prefix + name, f"a file with the digest {value.seen.digest}"
        elif isinstance(value, UserFolder):
            yield prefix + name, f"files with the digest {value.digest}"
        else:
            yield prefix + name, to_jsonable_python(value)


def write_order(job: Job, sources: Path, log: Path) -> None:
    """Leave all that a job needs in its entry, so that no command line grows with the work."""
    earlier = {
        name: _entries_like(job.recipe, value)
        for name, value in job.step.script.settings.items()
        if isinstance(value, Earlier)
    }
    order = STORE / job.recipe.entry / "job.json"
    content = {
        "recipe": job.recipe.model_dump(),
        "values": job.values,
        "earlier": earlier,
        "sources": sources,
    }
    disk.write(order, json.dumps(content, default=_plain))
    command = python_command("job", sources, order)
    log.parent.mkdir(parents=True, exist_ok=True)
    script = f'set -o pipefail\n{command} "$@" 2>&1 | tee {shlex.quote(str(log))}\n'
    disk.write(launcher(job.recipe.entry), script)


def _plain(value: object) -> object:
    """pydantic's own encoder refuses file names that are not valid UTF-8."""
    if isinstance(value, BaseModel):
        return value.model_dump()
    return str(value) if isinstance(value, Path) else vars(value)


def _entries_like(recipe: Recipe, earlier: Earlier) -> list[str]:
    def the_rest(one: Recipe) -> dict[str, object]:
        files = {name for name in one.code if name.endswith(earlier.but_for_files)}
        ignored = {earlier.but_for}
        return one.model_dump(exclude={"settings": ignored, "inputs": ignored, "code": files})

    wanted = the_rest(recipe)
    alike = (other.entry for other in store.earlier(recipe) if the_rest(other) == wanted)
    return list(islice(alike, earlier.most))


def python_command(module: str, sources: Path, *arguments: Path) -> str:
    """Run one of the pipeline's modules from a build's copy of the code."""
    words = [f"{name}={value}" for name, value in JOB_VARIABLES.items()]
    words += [f'PYTHONPATH="{sources}/workflow${{PYTHONPATH:+:$PYTHONPATH}}"']
    words += [os.environ.get(PYTHON_VARIABLE, shlex.quote(sys.executable))]
    words += ["-Pum", f"convbook.pipeline.{module}"]
    words += [shlex.quote(str(argument)) for argument in arguments]
    return " ".join(words)
