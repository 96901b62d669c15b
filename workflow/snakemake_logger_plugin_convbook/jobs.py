"""A job, as Snakemake announces it and as its log tells it."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# "seed 3 done" and "100 images in 2 s" are of no interest once the job has ended.
PASSING = re.compile(r".* (done|in \d+ s)")
MOST_REMARKS = 12  # lines; a study's account of its images takes about half of them


@dataclass(frozen=True)
class Job:
    rule: str
    message: str  # such as "sweep_transfer_0, because ..."
    log: Path | None
    is_target: bool  # it only gathers others

    @classmethod
    def announced_by(cls, record: logging.LogRecord) -> "Job":
        given = vars(record)
        message = given["rule_msg"] or given["rule_name"]
        return cls(
            rule=given["rule_name"],
            message=message.partition("\n")[0],
            log=Path(given["log"][0]) if given["log"] else None,
            is_target=not given["output"],
        )

    @property
    def step(self) -> str:
        return self.message.partition(",")[0]

    def printed(self) -> list[str]:
        """The lines of its log so far."""
        with suppress(OSError):
            if self.log:
                return self.log.read_text(errors="replace").splitlines()
        return []

    def _lasting(self) -> list[str]:
        return [line for line in self.printed() if line.strip() and not PASSING.fullmatch(line)]

    def remarks(self) -> list[str]:
        """What it had to say, apart from its progress."""
        lines = self._lasting()
        if len(lines) > MOST_REMARKS:
            lines[MOST_REMARKS:] = [f"{len(lines) - MOST_REMARKS:,} more lines are in {self.log}"]
        return lines

    def cause(self, note: str | None, logs: list[str]) -> str:
        """Why it failed. A cluster adds a note, such as of a time limit, and a log of its own."""
        from_cluster = [note, *logs] if note else []
        return "\n".join([*from_cluster, *self._lasting()])
