"""Find a Quarto that is new enough, and render a page with it."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Client
from pathlib import Path
from typing import NamedTuple

from convbook.errors import UserError
from convbook.pipeline.places import CACHE, PROJECT

PINNED = "1.9.38"
OLDEST = (1, 9)  # the pages are tested with no earlier one
LAUNCHER = CACHE / f"quarto-{PINNED}.sh"  # written last, so it marks a finished install
SOCKET_VARIABLE = "CONVBOOK_QUARTO"  # set by `convbook watch`; only this user can reach it


class Quarto(NamedTuple):
    command: list[str]
    version: str


class Render(NamedTuple):
    """A render, apart from its files."""

    command: tuple[str, ...]
    version: str
    arguments: tuple[str, ...]  # of `quarto render`


@cache
def on_path() -> Quarto | None:
    folders = [str(Path(sys.executable).parent), *os.get_exec_path()]
    if not (program := shutil.which("quarto", path=os.pathsep.join(folders))):
        return None
    answer = subprocess.run([program, "--version"], capture_output=True, text=True)
    found = re.match(r"(\d+)\.(\d+)\S*", answer.stdout)
    if found and (int(found[1]), int(found[2])) >= OLDEST:
        return Quarto([program], found[0])
    return None


def chosen() -> Quarto:
    return on_path() or Quarto(["bash", str(LAUNCHER)], PINNED)


def to_install() -> list[str]:
    """The launcher, if it is needed and not there yet."""
    return [] if LAUNCHER.exists() or on_path() else [str(LAUNCHER)]


def _command(version: str) -> list[str]:
    """Of the Quarto that the recipe names."""
    if chosen().version != version:
        raise UserError(f"this job was planned for Quarto {version}, but finds {chosen().version}")
    return chosen().command


def run(version: str, *arguments: str, folder: Path) -> str:
    """Returns what it printed."""
    done = subprocess.run(
        [*_command(version), *arguments],
        cwd=folder,
        env=os.environ | {"NO_COLOR": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        cause = re.sub(r"(?m)^( +at .*|\s*)\n", "", done.stdout)  # its call stack is no help
        cause = cause.replace(f"{folder.parent}/", "")
        raise UserError(f"Quarto could not {' '.join(arguments[:2])}:\n{cause}")
    return done.stdout


def render_of(version: str, notebook: str, form: str) -> Render:
    return Render(tuple(_command(version)), version, (notebook, "--to", form, "--no-execute"))


def render(version: str, source: str, form: str, notebook: str, figures: dict[str, Path]) -> bytes:
    """Render an executed notebook in place of report/<source>, in a scratch copy of that folder."""
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        folder = shutil.copytree(PROJECT / "report", Path(scratch) / "report")
        for name, figure in figures.items():
            if (folder / name).exists():
                raise UserError(f"report/{name} has the name of a figure; rename it")
            shutil.copyfile(figure, folder / name)
        page = (folder / source).with_suffix(".ipynb")
        (folder / source).unlink()  # or Quarto takes the notebook for a by-product of it
        page.write_text(notebook, encoding="utf-8")
        wanted = render_of(version, page.name, form)
        if not _done_by_watch(wanted, folder):
            run(version, "render", *wanted.arguments, folder=folder)
        return page.with_suffix(".pdf" if form == "typst" else ".html").read_bytes()


def _done_by_watch(wanted: Render, folder: Path) -> bool:
    """`convbook watch` may have a Quarto waiting. It is out of reach from a cluster's node."""
    if SOCKET_VARIABLE not in os.environ:
        return False
    with suppress(OSError, EOFError), Client(os.environ[SOCKET_VARIABLE]) as watch:
        watch.send((wanted, folder))
        return watch.recv()
    return False
