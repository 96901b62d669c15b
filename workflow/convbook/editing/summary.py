"""How a build ends: with its main numbers, what they were before, and the file to open."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake.shell import shell

from convbook.editing.headlines import headlines
from convbook.pipeline.plan import Job
from convbook.pipeline.view import PRIVATE
from convbook.pipeline.wiring import Pipeline

OPEN = "Open "  # `convbook watch` shows the page that is named after this
PAGES = (".html", ".pdf", ".ipynb")
WORTH_OPENING = (PAGES, (".png",), (".csv", ".json"), (".npz",))  # the most first


class Summary(logging.Handler):
    """Snakemake calls no hook when there is nothing to do, so this listens for it to say so."""

    def __init__(self, pipeline: Pipeline) -> None:
        super().__init__()
        self.workflow = pipeline.workflow
        self.requests = pipeline.targets.requests
        self.before: dict[Path, dict[str, str]] = {}  # headlines, by results folder
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == NOTHING_TO_BE_DONE_MSG and not self.workflow.dryrun:
            self.end()

    def begin(self, log_files: list[str]) -> None:
        """Note the numbers that the build may replace, and keep its jobs from talking over it."""
        for folder, jobs in self._jobs().items():
            self.before[folder] = headlines(_files(folder, jobs))
        plugins = self.workflow.logger_manager.get_log_handlers()
        if log_files and any(plugin.writes_to_stream for plugin in plugins):
            shell.prefix("set -euo pipefail; exec >>{log_files[0]:q};")

    def end(self) -> None:
        for folder, jobs in self._jobs().items():
            logger.info("\n".join(self._lines(folder, jobs)), extra={"summary": True})

    def _jobs(self) -> dict[Path, list[Job]]:
        found: dict[Path, list[Job]] = defaultdict(list)
        for _, request in sorted(self.requests.items()):
            found[request.folder] += request.jobs
        return found

    def _lines(self, folder: Path, jobs: list[Job]) -> Iterator[str]:
        everything = _files(folder, jobs)
        asked = self._asked(folder, jobs) or everything
        before = self.before.get(folder, {})
        now = headlines(everything)
        main = headlines(asked) or now
        moved = [label for label in now if before.get(label, now[label]) != now[label]]
        shown = {label: value for label, value in now.items() if label in main or label in moved}
        yield from table(shown, before)
        yield _what_to_open(asked)

    def _asked(self, folder: Path, jobs: list[Job]) -> list[Path]:
        """The files of the stages, and the pages and other files, that were named as targets."""
        targets = set(map(str, self.workflow.dag_settings.targets))
        named = {Path(target).resolve() for target in targets}
        stages = _files(folder, [job for job in jobs if job.step.stage in targets - {"report"}])
        return [
            file
            for file in _files(folder, jobs)
            if file in stages
            or file.resolve() in named
            or (file.suffix in PAGES and file.stem in targets)
        ]


def _files(folder: Path, jobs: list[Job]) -> list[Path]:
    paths = (job.recipe.shown_as(path) for job in jobs for path in job.recipe.writes)
    return [folder / path for path in dict.fromkeys(paths) if not path.startswith(PRIVATE)]


def table(now: dict[str, str], before: dict[str, str]) -> Iterator[str]:
    """A line for each headline."""
    width = max(map(len, now), default=0)
    for label, value in now.items():
        line = f"  {label:{width}}  {value}"
        if label in before:
            line += ", as before" if before[label] == value else f", was {before[label]}"
        yield line


def _what_to_open(files: list[Path]) -> str:
    for kinds in WORTH_OPENING:
        if found := [file for kind in kinds for file in files if file.suffix == kind]:
            first, *others = found
            beside = [file.name for file in others if file.parent == first.parent]
            return f"{OPEN}{first}" + (f"\n  beside it: {', '.join(beside)}" if beside else "")
    return "\n".join(f"Made {file}" for file in files)
