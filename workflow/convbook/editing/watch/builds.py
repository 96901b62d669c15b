"""One run of Snakemake, and what the page needs to know of it."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from convbook.editing.summary import OPEN

PROGRESS = re.compile(r"Job \d+ of \d+: |Using .*profile ")  # lines that tell nothing of the end


class Ending(NamedTuple):
    failed: bool
    text: str  # the cause of the failure, or else the summary

    @property
    def page(self) -> Path | None:
        """The last page that the summary names."""
        named = re.findall(rf"(?m)^{OPEN}(.*\.html)$", self.text)
        return Path(named[-1]) if named and not self.failed else None


class Build:
    """It starts at once, but reads nothing of the project except Python modules until `run`."""

    def __init__(self, arguments: list[str], variables: dict[str, str]) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-Pum", "convbook.editing.watch.standby", *arguments],
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    def run(self, saved: Collection[str]) -> Ending:
        assert self.process.stdin and self.process.stdout
        # If it could not even start, its output says why.
        with suppress(BrokenPipeError), self.process.stdin as signal:
            print(json.dumps(list(saved)), file=signal)
        lines = []
        for line in self.process.stdout:
            print(line, end="", flush=True)
            lines += [] if PROGRESS.match(line) else [line]
        return Ending(failed=self.process.wait() != 0, text="".join(lines))

    def wait(self) -> None:
        """Until it ends. One that has not been run ends without building."""
        if self.process.stdin:
            self.process.stdin.close()
        for _ in self.process.stdout or ():  # it would stall on a full pipe
            pass
        self.process.wait()
