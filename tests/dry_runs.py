"""Dry-run each Snakemake command that is given, and print what each printed, as a JSON list.

Each runs in a fork of this process, since importing Snakemake takes longer than a dry run.
"""

import io
import json
import shlex
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from multiprocessing import get_context

from snakemake import cli


def dry_run(command):
    sys.argv = [*shlex.split(command), "--dry-run"]
    assert sys.argv[0] == "snakemake"
    with redirect_stdout(io.StringIO()) as printed:
        parser, arguments = cli.parse_args(sys.argv[1:])
        assert cli.args_to_api(arguments, parser), command
    return printed.getvalue()


if __name__ == "__main__":
    cli.get_argument_parser()  # imports the plugins
    outputs = []
    for command in sys.argv[1:]:
        with ProcessPoolExecutor(1, get_context("fork")) as fork:
            outputs.append(fork.submit(dry_run, command).result())
    print(json.dumps(outputs))
