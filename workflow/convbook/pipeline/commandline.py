"""The config files and settings that the user typed, all of them."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any, NamedTuple

from convbook.pipeline import config
from convbook.pipeline.places import PROJECT


class CommandLine(NamedTuple):
    files: list[Path]
    arguments: list[str]  # each is key=value

    @property
    def builder(self) -> str:
        return "snakemake" if PROJECT.samefile(".") else "convbook run"

    def repeating(self, target: str) -> str:
        """A command that builds this target with the same settings."""
        words = [*self.builder.split(), target, "--cores", "4"]
        if self.files:
            words += ["--configfile", *map(os.path.relpath, self.files)]
        if self.arguments:
            words += ["--config", *self.arguments]
        return shlex.join(words)


class Typed(NamedTuple):
    """What Snakemake's arguments say of the user's files, for someone who has not started it."""

    files: list[Path]
    arguments: list[str]
    directory: Path  # where the paths in the settings start from

    @classmethod
    def among(cls, words: list[str]) -> "Typed":
        typed = _options(words)
        return cls(
            files=[Path(name) for names in typed.configfile for name in names],
            arguments=[argument for arguments in typed.config for argument in arguments],
            directory=Path(typed.directory or "."),
        )


def _options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--config", "-C", nargs="*", action="append", default=[])
    parser.add_argument("--configfile", "--configfiles", nargs="*", action="append", default=[])
    parser.add_argument("--directory", "-d", nargs="?")
    return parser.parse_known_args(words)[0]


def read_command_line(workflow: Any) -> CommandLine:
    """Of an option that is given twice Snakemake keeps the last, so look for the others."""
    typed = _options(sys.argv[1:])
    given = workflow.config_settings
    started_in = Path(os.environ.get("PWD", ".")) if workflow.overwrite_workdir else Path.cwd()
    dropped_files = [started_in / name for names in typed.configfile[:-1] for name in names]
    dropped_arguments = [argument for arguments in typed.config[:-1] for argument in arguments]
    files = [file for file in [*dropped_files, *given.configfiles] if config.read_file(file)]
    command = CommandLine(files, [*dropped_arguments, *(given.config_args or [])])
    # A cluster's jobs are started with these two.
    given.configfiles = command.files
    given.config_args = [_in_braces(argument) for argument in command.arguments]
    return command


def _in_braces(argument: str) -> str:
    """On a cluster's node Snakemake reads no profile, and so refuses a key with a dot."""
    if "." not in argument.partition("=")[0]:
        return argument
    [(section, settings)] = config.read_argument(argument).items()
    return f"{section}={json.dumps(settings, ensure_ascii=False)}"
