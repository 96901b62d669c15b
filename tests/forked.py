"""Run Snakemake in a fork of a process that has imported it, which takes longer than most runs.

Only Snakemake is imported beforehand, so each run still loads its own project's code.
"""

import gc
import multiprocessing
import os
import sys
import tempfile
from typing import NamedTuple

PRELOADED = ["snakemake.cli", "snakemake.report", "smart_open", "yte", "pydantic.main"]
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(PRELOADED)


class Done(NamedTuple):
    returncode: int
    stdout: str  # and standard error


def snakemake(arguments, cwd, **variables):
    environment = os.environ | variables
    with tempfile.NamedTemporaryFile("r", errors="replace") as output:
        process = FORKS.Process(target=_main, args=(arguments, cwd, environment, output.name))
        process.start()
        process.join()
        return Done(process.exitcode, output.read())


def _main(arguments, cwd, environment, output):
    from snakemake import cli

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream.fileno())
    sys.argv = ["snakemake", *arguments]
    sys.dont_write_bytecode = "PYTHONDONTWRITEBYTECODE" in environment
    gc.freeze()
    cli.main()
