"""A Python started ahead of need. Importing takes most of a short job's time, and this saves it."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from convbook.pipeline.plan import JOB_VARIABLES, PYTHON_VARIABLE

HERE = Path(__file__).parent
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
CUDA_UNTOUCHED = {"PYTORCH_NVML_BASED_CUDA_CHECK": "1"}  # once it is started, no fork can use it


class WarmPython:
    def __init__(self) -> None:
        self.scratch = TemporaryDirectory(prefix="convbook-")  # only this user can enter it
        self.address = Path(self.scratch.name, "python")
        self.server: subprocess.Popen | None = None
        client = [sys.executable, "-IS", HERE / "client.py", self.address]
        self.variables = {PYTHON_VARIABLE: shlex.join(map(str, client))}  # that lead a job here

    def prepare(self) -> None:
        """Start the server, or another if it has ended for an upgrade, and not for a fault."""
        can_fork = sys.platform == "linux"  # on macOS, a fork of these libraries may crash
        if can_fork and (self.server is None or self.server.poll() == 0):
            self.address.unlink(missing_ok=True)
            self.server = subprocess.Popen(
                [sys.executable, "-Pu", HERE / "server.py", self.address],
                env=os.environ | JOB_VARIABLES | ONE_THREAD | CUDA_UNTOUCHED,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )

    def close(self) -> None:
        if self.server:
            self.server.kill()
            self.server.wait()
        self.scratch.cleanup()
