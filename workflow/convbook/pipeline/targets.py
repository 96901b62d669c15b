"""Targets: each names some steps, and a results folder that is to show them."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snakemake.io import ancient, report

from convbook.errors import UserError, refusing
from convbook.pipeline import disk, publishing, store, view
from convbook.pipeline.places import CACHE, HOME
from convbook.pipeline.plan import Job
from convbook.pipeline.steps import Step

if TYPE_CHECKING:
    from convbook.pipeline.wiring import Pipeline

SHARING = ("chapters", "teaching")  # the shelves that the main results folder shows
TICKETS = HOME / "publishing"  # a ticket never outlives its build, so asking for one runs `publish`
# Any other path is taken for a file in a results folder, however that folder is spelt.
FILE_TARGET = f"{{request,(?!{re.escape(str(HOME))}/|{re.escape(str(CACHE))}/).+}}"


@dataclass(frozen=True)
class Request:
    """What one job of `publish` is to copy, and where."""

    folder: Path
    jobs: list[Job]
    whole: bool  # the folder is to show nothing else
    reason: str  # empty if the folder shows just that already

    @property
    def entries(self) -> list[str]:
        return [job.recipe.entry for job in self.jobs]

    @property
    def files(self) -> list[str]:
        return [path for job in self.jobs for path in store.files_of(job.recipe)]


class Targets:
    def __init__(self, pipeline: "Pipeline") -> None:
        self.pipeline = pipeline
        self.folders = dict.fromkeys(SHARING, Path(pipeline.settings.results))  # by shelf
        self.requests: dict[str, Request] = {}

    def folder_of(self, job: Job) -> Path:
        return self.folders[job.step.shelf]

    def stage(self, name: str) -> Callable:
        """The input of a target for all the rules in workflow/rules/<name>.smk."""
        return self._target(name, lambda step: step.stage == name, whole=False)

    def everything(self, shelf: str, folder: Path | None = None, lacking: str = "") -> Callable:
        """The input of a target for all the rules of a shelf. Without a folder, it is `lacking`."""

        def refuse(wildcards: Any) -> None:
            with refusing():
                raise UserError(f"the target {shelf} needs {lacking}")

        if folder:
            self.folders[shelf] = folder
        if shelf not in self.folders:
            return refuse
        return self._target(shelf, lambda step: step.shelf == shelf, whole=True)

    def _target(self, name: str, wanted: Callable[[Step], bool], whole: bool) -> Callable:
        def inputs(wildcards: Any) -> list[str]:
            with refusing():
                every = list(filter(wanted, self.pipeline.plan.steps))
                if not (steps := self._within_reach(every)):
                    return []
                # Two builds of one target into one folder ask for one ticket, which is locked.
                key = f"{name}-{disk.digest(str(self.folders[steps[0].shelf].resolve()))}"
                request = self._request(key, steps, whole and steps == every)
                (TICKETS / key).unlink(missing_ok=True)
            files = [
                _for_report(job, path)
                for job in request.jobs
                for path in store.files_of(job.recipe)
            ]
            return [*files, str(TICKETS / key)] if request.reason else files

        return inputs

    def _within_reach(self, steps: list[Step]) -> list[Step]:
        """Obey --until and --omit-from here. Snakemake would cut off `publish` as well."""
        workflow = self.pipeline.workflow
        workflow.dag.untilrules.clear()
        asked = workflow.dag_settings
        return self.pipeline.plan.cut_short(steps, asked.until, asked.omit_from)

    def _request(self, key: str, steps: list[Step], whole: bool) -> Request:
        if key not in self.requests:
            plan = self.pipeline.plan
            folder = self.folders[steps[0].shelf]
            jobs = [job for step in plan.with_ancestors(steps) for job in plan.jobs(step)]
            plan.sources.keep_notes()
            store.register(folder)
            self.requests[key] = Request(folder, jobs, whole, self._reason(folder, jobs, whole))
            if not self.requests[key].reason and not self._renews_page():
                view.warn_if_behind(folder)
        return self.requests[key]

    def _renews_page(self) -> bool:
        """Whether the report is a target beside a stage, which then need not warn of it."""
        asked = self.pipeline.workflow.dag_settings
        return bool({"report", "all"} & set(asked.targets)) and not (asked.until or asked.omit_from)

    def _reason(self, folder: Path, jobs: list[Job], whole: bool) -> str:
        if self.pipeline.forcing or not all(store.holds(job.recipe) for job in jobs):
            return f"{folder} is to show new results"
        entries = [job.recipe.entry for job in jobs]
        if paths := [path for entry in entries for path in view.outdated(folder, entry)]:
            others = f", like {len(paths) - 1:,} more," if paths[1:] else ""
            return f"{paths[0]}{others} differs from the stored result"
        if whole and view.leftovers(folder, entries):
            return f"{folder} holds results that are no longer made"
        return ""

    def to_publish(self, wildcards: Any) -> list[str]:
        """The input of `publish`."""
        return [ancient(path) for path in self.requests[wildcards.request].files]

    def to_publish_file(self, wildcards: Any) -> list[str]:
        """The input of `publish_file`: what a file that was named as a target comes from."""
        wanted = Path(wildcards.request).resolve()
        with refusing():
            step = self._maker(wanted)
            request = self._request(wildcards.request, [step], whole=False)
        if request.reason:  # Snakemake would take any file of that name for current
            self.pipeline.workflow.dag.forcefiles.add(wildcards.request)
        return self.to_publish(wildcards)

    def _maker(self, wanted: Path) -> Step:
        for step in self.pipeline.plan.steps:
            if step.shelf in self.folders:
                inside = os.path.relpath(wanted, self.folders[step.shelf].resolve())
                paths = [path for paths in step.outputs.values() for path in paths]
                if inside in paths or re.sub(r"\d+(?=\.\w+$)", "#", inside) in paths:
                    return step
        name = os.path.relpath(wanted)
        raise UserError(
            f"{name} is neither a target nor a result; --list-target-rules has the targets"
        )

    def why(self, wildcards: Any) -> str:
        return f"publish, because {self.requests[wildcards.request].reason or 'it is forced'}"

    def command(self, wildcards: Any) -> str:
        return self.pipeline.command_for("publishing", self._order(wildcards.request))

    def _order(self, key: str) -> Path:
        return self.pipeline.sources / f"{disk.digest(key)}.json"

    def keep_edits(self) -> None:
        """`publish` does so too, but by then Snakemake has deleted a file named as a target."""
        for request in self.requests.values():
            written = (request.folder / path for job in request.jobs for path in job.recipe.writes)
            publishing.keep_edits(request.folder, written)

    def write_orders(self) -> None:
        for key, request in self.requests.items():
            order = {
                "folder": str(request.folder),
                "entries": request.entries,
                "whole": request.whole,
                "warn": not self._renews_page(),
            }
            disk.write(self._order(key), json.dumps(order))


def _for_report(job: Job, path: str) -> str:
    """Flag the figures and tables for `snakemake --report`."""
    kinds = {".png": "figures", ".csv": "tables", ".json": "tables"}
    file = Path(path)
    inner = file.parent.name in ("arrays", "blocks", "model", "private")
    if file.suffix not in kinds or inner:
        return path
    labels = {"name": file.stem}
    return report(path, category=job.step.stage, subcategory=kinds[file.suffix], labels=labels)
