"""What the rule files call: it joins Snakemake's rules to the plan and the store."""

import os
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import snakemake
from pydantic import BaseModel
from snakemake.io import ancient

from convbook.errors import UserError, refusing
from convbook.pipeline import changes, config, quarto, sources, store, view
from convbook.pipeline.commandline import read_command_line
from convbook.pipeline.plan import Job, Plan, python_command, write_order
from convbook.pipeline.steps import FIGURE_KINDS, Earlier, Needs, Script, Step, read_step
from convbook.pipeline.targets import Targets

RUN = "bash {params.job:q} {threads} 2>&1 | tee {log:q}"
LOG = f"<stored>/{view.LOG}"
WHY = "{params.why}"
DONE = "{rule}, the target"  # in place of a list of all its files
# Snakemake gives every job these, or derives them from the others.
USUAL = {"_cores", "_nodes", "tmpdir", "mem", "mem_mib", "disk", "disk_mb", "disk_mib"}
HELPERS = [f"workflow/convbook/pipeline/{module}.py" for module in ("publishing", "install_quarto")]


def figures(*names: str) -> dict[str, list[str]]:
    """A rule's outputs for these figures."""
    return {name: [f"<stored>/figures/{name}{kind}" for kind in FIGURE_KINDS] for name in names}


def gpu(device: str) -> dict[str, int]:
    """A training rule's resources. A cluster gives a job a GPU only if it asks."""
    return {"gpu": 1} if device == "cuda" else {}


class Pipeline:
    def __init__(self, workflow: Any) -> None:
        self.workflow = workflow
        with refusing():
            self.command = read_command_line(workflow)
            self.settings = config.load(self.command.files, self.command.arguments)
        self.sources = store.SOURCES / f"{time.time_ns()}-{os.getpid()}"
        self.targets = Targets(self)

    @cached_property
    def plan(self) -> Plan:
        return Plan(filter(None, map(read_step, self.workflow.rules)))

    @property
    def forcing(self) -> bool:
        asked = self.workflow.dag_settings
        return bool(asked.forceall or asked.forcerun)

    def script(
        self, name: str, reads: Sequence[str] = (), /, **settings: object
    ) -> dict[str, Callable]:
        """The params of a rule that RUNs workflow/scripts/<name>.py with these settings."""
        return {"job": Script(name, settings, reads), "why": self._why}

    def page(
        self,
        source: str,
        shown: BaseModel | dict[str, BaseModel],
        target: str = "",
        quoted: Sequence[str] = (),
        form: str = "html",
        **names: str | Callable[[], str],
    ) -> dict[str, Callable]:
        """The params of a rule that renders report/<source>, and may read the settings `shown`.

        It may also quote some modules, comments and all. `form` is one of Quarto's formats.
        """

        def context() -> dict[str, object]:
            chapters = (step.stage for step in self.plan.steps if step.shelf == "chapters")
            stages = [target] if target else chapters
            return {
                "settings": dict(shown),
                "builder": self.command.builder,
                "commands": {stage: self.command.repeating(stage) for stage in stages},
                "tools": {"quarto": quarto.chosen().version, "snakemake": snakemake.__version__},
                "code": {name: self.plan.sources.text(name) for name in quoted},
                **{key: name() if callable(name) else name for key, name in names.items()},
            }

        earlier = Earlier(but_for_files=sources.PROSE, most=1)
        files = sources.below("report")
        return self.script(
            "render_page", files, source=source, form=form, context=context, earlier=earlier
        )

    def quarto(self, wildcards: Any) -> list[str]:
        """An input for a rule that runs Quarto: its installation, if that is still to be done."""
        if self.workflow.remote_exec or store.holds(self.plan.by_name[wildcards.job].recipe):
            return []
        return quarto.to_install()

    def command_for(self, module: str, *arguments: Path) -> str:
        """The command of a job that runs one of the pipeline's own modules."""
        return python_command(module, self.sources, *arguments)

    def made_by(self, rule: str) -> Needs:
        """An input: the result of another rule, or a list of them if that rule repeats."""

        def choose(step: Step, steps: list[Step]) -> list[Step]:
            if found := [other for other in steps if other.rule == rule]:
                return found
            raise UserError(f"the rule {step.rule} reads {rule}, but there is no such rule")

        return Needs(choose, self._files)

    def after(self, rule: str) -> Callable:
        """An input that is not read: if this build has that rule, it must pass first."""

        def files(wildcards: Any) -> list[str]:
            if self.workflow.remote_exec or store.holds(self.plan.by_name[wildcards.job].recipe):
                return []
            checks = self.plan.by_rule.get(rule, [])
            return [ancient(path) for check in checks for path in store.files_of(check.recipe)]

        return files

    def all_above(self, figures: bool, shelf: str = "") -> Needs:
        """An input: the results of all the earlier rules on a shelf, by default this one's own,
        but for their blocks and pages."""

        def choose(step: Step, steps: list[Step]) -> list[Step]:
            return [
                other
                for other in steps[: steps.index(step)]
                if other.shelf == (shelf or step.shelf)
                and not (other.repeats or other.renders)
                and (figures or not other.draws)
            ]

        return Needs(choose, self._files)

    def _files(self, needs: Needs, name: str) -> list[str]:
        if self.workflow.remote_exec:  # a cluster's node only carries out the order in the entry
            return []
        job = self.plan.by_name[name]
        steps = needs.choose(job.step, self.plan.steps)
        recipes = [other.recipe for step in steps for other in self.plan.jobs(step)]
        if self.forcing:
            return [path for recipe in recipes for path in store.files_of(recipe)]
        # A missing file is the only reason to run: neither a date nor a remade input is one.
        if store.holds(job.recipe):
            recipes = list(filter(store.holds, recipes))
        return [ancient(path) for recipe in recipes for path in store.files_of(recipe)]

    def _why(self, wildcards: Any, resources: Any) -> str:
        if self.workflow.remote_exec:
            return wildcards.job
        job = self.plan.by_name[wildcards.job]
        why = f"{job.recipe.step}, because {self._reason(job)}"
        asked = [f"{name}={value}" for name, value in resources.items() if name not in USUAL]
        return f"{why}\n    resources: {', '.join(asked)}" if asked else why

    def _reason(self, job: Job) -> str:
        if store.holds(job.recipe):
            return "it is forced, or was interrupted"
        shown = view.record(self.targets.folder_of(job), job.recipe.step)
        if shown and shown.recipe.entry == job.recipe.entry:
            return "the store no longer holds its result"
        known = shown.recipe if shown else next(store.earlier(job.recipe), None)
        return changes.in_words(known, job.recipe) if known else "it has not run yet"

    def begin(self) -> None:
        """Once the build holds its lock: copy the code, and leave each job its order."""
        self.plan.sources.code(HELPERS)
        self.plan.sources.copy_to(self.sources)
        self.targets.keep_edits()
        self.targets.write_orders()
        store.hold(self.sources)
        for planned in self.plan.by_name.values():
            store.mark_used(planned.recipe)
        for running in self.workflow.dag.needrun_jobs():
            if job := self.plan.by_name.get(running.wildcards_dict.get("job")):
                log = view.log_path(self.targets.folder_of(job), job.recipe.step)
                write_order(job, self.sources, log)

    def end(self) -> None:
        store.prune(self.settings.store_limit_gb * 10**9)
        # Only now: the lock in it has kept the store from dropping this build's work.
        shutil.rmtree(self.sources, ignore_errors=True)
        # The scheduler leaves timers for its next look, and Python would wait a second for them.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
