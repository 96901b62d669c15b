"""What a rule declares to the planner, and how that is read back from Snakemake's rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from convbook.errors import UserError
from convbook.pipeline.places import STORE
from convbook.pipeline.widths import NARROW

JOB = "{job,[^/]+}"  # the wildcard of every rule: its step, and the digest of its recipe
FIGURE_KINDS = (".png", ".svg", NARROW)  # for a user's own slides, the page, and a phone


@dataclass(frozen=True)
class Each:
    """A setting that makes a job for each of its values, such as the blocks of seeds.

    In the results folder, the value stands for the # in the name of each output.
    """

    values: range


@dataclass(frozen=True)
class Earlier:
    """The stored results of this rule that differ only in some respects, to be drawn on.

    They are no part of the recipe, so the script's result must be the same without them.
    """

    but_for: str = ""  # a setting or an input
    but_for_files: tuple[str, ...] = ()  # the suffixes of files of the project
    most: int | None = None  # take only so many, the last used first


@dataclass(frozen=True)
class Script:
    """A rule's script and settings. As a param, it gives the command that starts the job."""

    name: str
    settings: dict[str, object]  # one that is a function is called only if the rule is needed
    sources: Sequence[str]  # the project's files that it reads, beyond those that it imports

    def __call__(self, wildcards: Any, output: Sequence[str]) -> str:
        return str(launcher(entry_of(output[0])))


@dataclass(frozen=True)
class Needs:
    """A rule's input: the results of other rules, whose paths only the planner knows."""

    choose: Callable[["Step", list["Step"]], list["Step"]]  # given this step and all others
    files: Callable[["Needs", str], list[str]]

    def __call__(self, wildcards: Any) -> list[str]:
        return self.files(self, wildcards.job)


@dataclass(frozen=True, eq=False)
class Step:
    rule: str
    stage: str  # the name of its rule file
    shelf: str
    script: Script
    inputs: dict[str, Needs]
    outputs: dict[str, list[str]]

    @property
    def repeats(self) -> bool:
        return any(isinstance(value, Each) for value in self.script.settings.values())

    @property
    def renders(self) -> bool:
        return self.script.name == "render_page"

    @property
    def draws(self) -> bool:
        return all(path.endswith(FIGURE_KINDS) for paths in self.outputs.values() for path in paths)


def shelf(name: str) -> str:
    """The value of the path variable <stored>."""
    return f"{STORE}/{name}/{JOB}"


def entry_of(path: str) -> str:
    """The entry, as shelf/job, in which a stored file lies."""
    return "/".join(Path(path).relative_to(STORE).parts[:2])


def launcher(entry: str) -> Path:
    return STORE / entry / "job.sh"


def read_step(rule: Any) -> Step | None:
    """None for a rule that runs no script, such as a target."""
    script = next((param for param in rule.params if isinstance(param, Script)), None)
    if script is None:
        return None
    inputs = {name: given for name, given in rule.input.items() if isinstance(given, Needs)}
    for name in sorted(inputs.keys() & script.settings.keys()):
        raise UserError(f"the rule {rule.name} has both an input and a setting called {name}")
    if len(dict(rule.input.items())) > len(inputs):
        raise UserError(f"the rule {rule.name} must name its inputs with made_by(...)")
    if not all(JOB in path for path in rule.output):
        raise UserError(f"the outputs of the rule {rule.name} must lie in <stored> or <tables>")
    outputs = {
        name: [
            path.partition(f"{JOB}/")[2] for path in ([paths] if isinstance(paths, str) else paths)
        ]
        for name, paths in rule.output.items()
    }
    name_of_shelf = Path(rule.output[0]).relative_to(STORE).parts[0]
    return Step(rule.name, Path(rule.snakefile).stem, name_of_shelf, script, inputs, outputs)
