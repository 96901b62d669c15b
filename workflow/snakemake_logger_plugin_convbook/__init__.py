"""A Snakemake logger plugin that tells a build in a few lines. The log file still gets it all.

Snakemake finds a plugin by its package's name, and imports it before it reads the Snakefile. So
this one imports nothing from convbook: the Snakefile chooses which copy of that is used.
"""

import logging
import sys
from functools import cached_property

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.settings.enums import Quietness
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from snakemake_logger_plugin_convbook.jobs import Job
from snakemake_logger_plugin_convbook.progress import Bar, Lines, Silent

# Snakemake gives these messages no event, so they are known by how they begin.
NEEDLESS = "Assuming unrestricted shared filesystem usage"
INTERRUPTED = ("Terminating processes on user request", "Will exit after finishing")
LOG_FILE = "Complete log(s): "


class LogHandler(LogHandlerBase):
    writes_to_file = False
    has_filter = True  # with --quiet, Snakemake's would hide the jobs that fail
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        self.progress = Silent()
        self.quiet = set(self.common_settings.quiet or ())
        self.building = False  # --lint, --report and the like never are
        self.interrupted = False
        self.log_file = ""
        self.jobs: dict[int, Job] = {}
        self.failures: dict[int, str] = {}  # their causes, by job
        self.errors: list[str] = []  # in Snakemake's words

    @cached_property
    def writes_to_stream(self) -> bool:
        """Whoever asks for more output, or for none, gets Snakemake's own."""
        asked = self.common_settings
        more = asked.dryrun or asked.verbose or asked.printshellcmds or asked.debug_dag
        return not (more or Quietness.ALL in self.quiet)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            if self.writes_to_stream:
                self._follow(record)
        except Exception:  # it would end Snakemake's logging thread, and all later messages
            self.handleError(record)

    def _follow(self, record: logging.LogRecord) -> None:
        match vars(record):
            case {"event": LogEvent.WORKFLOW_STARTED}:
                self.building = True
            case {"event": LogEvent.RUN_INFO, "stats": {"total": total}}:
                if not self.quiet & {Quietness.PROGRESS, Quietness.RULES}:
                    self.progress = Bar(total) if sys.stderr.isatty() else Lines(total)
            case {"event": LogEvent.JOB_INFO, "jobid": number}:
                self.jobs[number] = Job.announced_by(record)
                self.progress.start(self.jobs[number])
            case {"event": LogEvent.JOB_FINISHED, "job_id": number}:
                self.failures.pop(number, None)  # a retry has passed
                self.progress.finish(self.jobs[number])
            case {"event": LogEvent.JOB_ERROR, "jobid": number, "rule_msg": note, "log": logs}:
                self.failures[number] = self.jobs[number].cause(note, logs)
                self.progress.fail(self.jobs[number])
            case {"summary": True}:
                self.progress.close()
                self.progress.say(record.getMessage())
            case _:
                self._message(record.levelno, self.format(record))

    def _message(self, level: int, text: str) -> None:
        if text.startswith(INTERRUPTED):
            self.interrupted = True
            self.progress.say("Stopping. Finished jobs are kept; run again for the others.")
        elif text.startswith(LOG_FILE):
            self.log_file = text.removeprefix(LOG_FILE)
        elif text == NOTHING_TO_BE_DONE_MSG:
            self.progress.say("Nothing to be done.")
        elif self.building and level >= logging.ERROR:
            self.errors.append(text)
        elif level >= logging.WARNING or not (self.building or text.startswith(NEEDLESS)):
            self.progress.say(text)

    def close(self) -> None:
        """The causes of a failure come last, after the jobs that were still running."""
        self.progress.close()
        if self.errors and not self.interrupted:
            for text in self._ending():
                self.progress.say(text)
        self.errors.clear()  # Python closes every handler once more, on its way out
        super().close()

    def _ending(self) -> list[str]:
        failed = [self.jobs[number] for number in self.failures]
        if failed and not any(job.log for job in failed):
            return []  # a job without a log has printed its own cause
        first_with: dict[str, str] = {}  # blocks of seeds tend to fail alike
        for number, cause in self.failures.items():
            first_with.setdefault(cause, self.jobs[number].step)
        causes = [f"{step} failed:\n{cause}" for cause, step in first_with.items() if cause]
        pointer = [f"Snakemake's full output is in {self.log_file}"] if self.log_file else []
        return [*pointer, *(causes or self.errors)]
